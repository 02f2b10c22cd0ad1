from dataclasses import replace
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from formcenter.api.paging import numbered_page
from formcenter.api.serializers import NoBodySerializer, parse
from forms_app.actions.drafting import FormOptions, change_form, copy_form, create_form
from forms_app.actions.publishing import delete_form, disable_form, enable_form, publish_form, restore_form
from forms_app.api.base import PolicyView
from forms_app.api.filters import FormFilter
from forms_app.api.serializers import (
    DraftSerializer,
    FormChangeSerializer,
    FormCopySerializer,
    FormListSerializer,
    FormQuerySerializer,
    FormSerializer,
    NewFormSerializer,
    PageSchemaSerializer,
    PublishSerializer,
    RestoreSerializer,
)
from forms_app.models import DEFAULT_APP_CODE, Form
from forms_app.permissions import AUTHORING, left_without_manager, rights_on, rights_on_each
from forms_app.schema.drafts import Definition, checked_groups
from forms_app.schema.versions import Schema, ServedSchema, prefetch_schemas
from forms_app.selectors.authoring import listed_forms, visible_form


class AuthorView(PolicyView):
    needs = AUTHORING

    def reply(self, form: Form) -> Response:
        return Response(FormSerializer(rights_on(self.viewer, form)).data)


class FormsView(AuthorView):
    @extend_schema(operation_id="list_forms", parameters=[FormQuerySerializer], responses=FormListSerializer)
    def get(self, request: Request) -> Response:
        """List the school's forms and the platform's, or the bin."""
        query = parse(FormQuerySerializer, request.query_params)
        forms = FormFilter(query, listed_forms(self.viewer, deleted=query["deleted"])).qs  # type: ignore[no-untyped-call]
        if query["needs_manager"]:
            forms = forms.filter(left_without_manager(self.viewer.school_id))
        page = numbered_page(forms, query["page"], query["page_size"])
        prefetch_schemas(form for form in page.items if form.version)
        return Response(FormListSerializer(replace(page, items=rights_on_each(self.viewer, page.items))).data)

    @extend_schema(request=NewFormSerializer, responses=FormSerializer)
    def post(self, request: Request) -> Response:
        """Make a form, as a draft."""
        sent = parse(NewFormSerializer, request.data)
        options = FormOptions.pop_from(sent)
        return self.reply(create_form(self.viewer, Definition(**sent), options))


class FormView(AuthorView):
    @extend_schema(responses=FormSerializer)
    def get(self, request: Request, uuid: UUID) -> Response:
        """Read a form with its draft."""
        return self.reply(visible_form(self.viewer, uuid))

    @extend_schema(request=FormChangeSerializer, responses=FormSerializer)
    def patch(self, request: Request, uuid: UUID) -> Response:
        """Replace parts of the draft, or the settings."""
        return self.reply(change_form(self.viewer, uuid, **parse(FormChangeSerializer, request.data)))

    @extend_schema(responses={200: None})
    def delete(self, request: Request, uuid: UUID) -> Response:
        """Move a form to the bin. Its answers are kept."""
        delete_form(self.viewer, uuid)
        return Response(None)


class PublishView(AuthorView):
    @extend_schema(request=PublishSerializer, responses=FormSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Freeze the draft as the next version, if it has changed, and open the form."""
        return self.reply(publish_form(self.viewer, uuid, **parse(PublishSerializer, request.data)))


class DisableView(AuthorView):
    @extend_schema(request=None, responses=FormSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Stop taking answers. Those given stay readable."""
        parse(NoBodySerializer, request.data)
        return self.reply(disable_form(self.viewer, uuid))


class EnableView(AuthorView):
    @extend_schema(request=None, responses=FormSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Take answers again, on the current version."""
        parse(NoBodySerializer, request.data)
        return self.reply(enable_form(self.viewer, uuid))


class RestoreView(AuthorView):
    @extend_schema(request=RestoreSerializer, responses=FormSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Take a form out of the bin."""
        return self.reply(restore_form(self.viewer, uuid, **parse(RestoreSerializer, request.data)))


class CopyView(AuthorView):
    @extend_schema(request=FormCopySerializer, responses=FormSerializer)
    def post(self, request: Request, uuid: UUID) -> Response:
        """Make a new draft from this form's draft."""
        sent = parse(FormCopySerializer, request.data)
        return self.reply(
            copy_form(self.viewer, uuid, sent["code"], sent["name"], FormOptions.pop_from(sent))
        )


class ValidateView(AuthorView):
    @extend_schema(request=DraftSerializer, responses=PageSchemaSerializer)
    def post(self, request: Request) -> Response:
        """Check groups without saving them, and show how they would be served."""
        groups = checked_groups(self.viewer.school_id, parse(DraftSerializer, request.data)["groups"])
        served = ServedSchema.of(Schema.of_groups(groups), None, DEFAULT_APP_CODE, "")
        return Response(PageSchemaSerializer(served).data)

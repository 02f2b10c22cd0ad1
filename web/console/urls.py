from django.urls import include, path

from web.console import designing, form_files
from web.console.guide import GuidePage
from web.console.schools import SchoolsPage
from web.console.waiting import waiting
from web.importing.views import ImportPage

urlpatterns = [
    path("admin/school", SchoolsPage.as_view()),
    path("admin/waiting", waiting),
    path("admin/forms", designing.FormsPage.as_view()),
    path("admin/forms/preview", designing.PreviewPage.as_view()),
    path("admin/forms/<hex:uuid>", designing.DesignerPage.as_view()),
    path("admin/forms/<hex:uuid>/sharing", designing.SharingPage.as_view()),
    path("admin/dicts", designing.DictionariesPage.as_view()),
    path("admin/import", ImportPage.as_view()),
    path("admin/apps", designing.QuickAppsPage.as_view()),
    path("admin/guide", GuidePage.as_view()),
    path("api/form/admin/forms/<hex:uuid>/definition/file", form_files.DefinitionFileView.as_view()),
    path("api/form/admin/forms/<hex:uuid>/qr", form_files.QrCodeView.as_view()),
    path("", include("web.results.urls")),
]

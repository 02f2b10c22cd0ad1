from django.apps import AppConfig


class AnswersConfig(AppConfig):
    name = "answers"

    def ready(self) -> None:
        from answers.permissions.widening import require_no_widening, require_same_targets
        from answers.submission.anonymity import require_nobody_leaves
        from answers.tasks import follow_form, follow_people, index_new_version
        from forms_app.signals import form_access_changed, form_changing, form_published
        from identity.signals import people_changed

        form_changing.connect(require_no_widening)
        form_changing.connect(require_same_targets)
        form_changing.connect(require_nobody_leaves)
        form_published.connect(index_new_version)
        form_access_changed.connect(follow_form)
        people_changed.connect(follow_people)

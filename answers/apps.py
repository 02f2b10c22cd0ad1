from django.apps import AppConfig


class AnswersConfig(AppConfig):
    name = "answers"

    def ready(self) -> None:
        from answers.permissions.widening import require_no_widening
        from answers.submission.anonymity import require_nobody_leaves
        from answers.tasks import index_new_version
        from forms_app.signals import form_changing, form_published

        form_changing.connect(require_no_widening)
        form_changing.connect(require_nobody_leaves)
        form_published.connect(index_new_version)

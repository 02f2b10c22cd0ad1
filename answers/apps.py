from django.apps import AppConfig


class AnswersConfig(AppConfig):
    name = "answers"

    def ready(self) -> None:
        from answers.tasks import index_new_version
        from forms_app.signals import form_published

        form_published.connect(index_new_version)

from django.apps import AppConfig


class FormsConfig(AppConfig):
    name = "forms_app"

    def ready(self) -> None:
        from forms_app.actions.sharing import end_lapsed_shares
        from identity.signals import people_changed

        people_changed.connect(end_lapsed_shares)

from django.apps import AppConfig

from formcenter.names import register_hex_converter


class KernelConfig(AppConfig):
    name = "formcenter"

    def ready(self) -> None:
        from formcenter.operating.background import follow_tasks
        from formcenter.serving.worker import queue

        register_hex_converter()
        follow_tasks(queue)

"""The real URLs and tasks, and some that go wrong with what they were given in hand."""

import threading
import warnings

from django.http import HttpResponse, StreamingHttpResponse
from django.urls import path
from huey.contrib.djhuey import db_task

from formcenter.urls import *  # noqa: F403
from formcenter.urls import urlpatterns as real_patterns
from identity.models import RegisteredApp


def store_twice(request):
    for _ in range(2):
        RegisteredApp.objects.create(key=request.GET["value"], name="示例")


def break_off(request):
    def rows():
        yield "a first row"
        int(request.GET["value"])

    return StreamingHttpResponse(rows())


@db_task()
def count(text):
    int(text)


def start_work(request):
    count(request.GET["value"])
    warnings.warn(f"Odd cell {request.GET['value']}", stacklevel=1)
    threading.Thread(target=int, args=[request.GET["value"]]).start()
    return HttpResponse()


urlpatterns = [*(path(view.__name__, view) for view in (store_twice, break_off, start_work)), *real_patterns]

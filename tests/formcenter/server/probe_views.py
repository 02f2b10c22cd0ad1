"""The real URLs, and some that show what the web server does with a request or a reply."""

import hashlib
import io
import time
from itertools import count
from pathlib import Path

from django.http import FileResponse, HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from formcenter.urls import *  # noqa: F403
from formcenter.urls import urlpatterns as real_patterns
from spreadsheets.writing.book import Book, Sheet
from spreadsheets.writing.downloads import SheetFormat, sheet_download

FILE = bytes(range(256)) * 16_384


@csrf_exempt
def echo(request, rest):
    texts = {key: value for key, value in request.META.items() if isinstance(value, str)}
    return JsonResponse(texts | {"path": request.path, "body": hashlib.sha256(request.read()).hexdigest()})


@csrf_exempt
def hold(request):
    """Keeps its thread for as long as the file that it makes exists."""
    (flag := Path(request.GET["flag"])).touch()
    while flag.exists():
        time.sleep(0.02)
    return HttpResponse("released")


@csrf_exempt
def touch(request):
    Path(request.GET["flag"]).touch()
    return HttpResponse()


def file(request):
    return FileResponse(io.BytesIO(FILE))


@csrf_exempt
def endless_export(request):
    def batches():
        for number in count():
            Path(request.GET["progress"]).write_text(str(number))
            yield [[[number, "示例" * 100]] * 500]

    return sheet_download("表", Book([Sheet("表", ["a", "b"])], batches()), SheetFormat.CSV).response()


urlpatterns = [
    path("api/echo/<path:rest>", echo),
    path("api/hold", hold),
    path("api/touch", touch),
    path("api/file", file),
    path("api/form/admin/data/export/endless", endless_export),
    *real_patterns,
]

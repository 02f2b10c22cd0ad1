"""The server's memory while it streams a large zip of attachments."""

import random
import time
from collections.abc import Iterator
from tempfile import TemporaryFile
from zipfile import ZipFile

from django.core.files.uploadedfile import SimpleUploadedFile

from answers.actions.files import store_upload
from benchmarks.bench import Bench
from benchmarks.figures import Figure
from identity.permissions import viewer_for

SIZES = {"zip_megabytes": 2200}
"""Past 2 GiB, so that the zip needs zip64."""
MB = 1_000_000
FILES = 50


def run(bench: Bench, zip_megabytes: int) -> Iterator[Figure]:
    form = bench.publish([{"key": "video", "type": "upload", "label": "视频"}])
    [student] = bench.students(1)
    uploader = viewer_for(student.user_id)
    assert uploader is not None
    # Every answer holds the same upload: the zip is no smaller for it, and the disk is spared.
    content = random.randbytes(zip_megabytes * MB // FILES)
    upload = store_upload(uploader, SimpleUploadedFile("视频.mp4", content))
    video = {"id": upload.uuid.hex, "key": upload.key, "fileName": upload.file_name}
    for _ in range(FILES):
        student.post("answer/submit", formUuid=form, values={"video": [video]})

    bench.restart()
    before = peak = bench.largest_process()
    start = time.perf_counter()
    reply = bench.admin.send("POST", "admin/data/export/attachments", {"formUuid": form}, stream=True)
    with TemporaryFile() as file:
        while chunk := reply.read(32 * MB):
            file.write(chunk)
            peak = max(peak, bench.largest_process())
        size, took = file.tell() / MB, time.perf_counter() - start
        with ZipFile(file) as archive:
            if len(archive.namelist()) != FILES + 1 or archive.testzip():
                raise RuntimeError("The zip does not hold the files that the figures claim.")

    yield Figure(f"a zip of {size:,.0f} MB", size / took, "MB/s")
    yield Figure("the server's largest process, before", before, "MB")
    yield Figure("the server's largest process, at its peak", peak, "MB", at_most=150)

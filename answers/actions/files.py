"""Files that people upload, from arrival until they are attached or swept."""

from datetime import UTC, datetime, timedelta
from typing import IO
from uuid import uuid4

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Q, QuerySet
from django.utils import timezone
from PIL import Image

from answers.models import Upload
from formcenter.db.transactions import lone_write, retried_on_deadlock, writing
from identity.permissions import Viewer

KEPT_UNATTACHED = timedelta(days=30)
LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)
IMAGE_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP")


def store_upload(viewer: Viewer, file: UploadedFile) -> Upload:
    image_type = _image_type(file)
    key = default_storage.save(f"{viewer.school_id}/{timezone.localdate():%Y%m}/{uuid4().hex}", file)
    with lone_write():
        return Upload.objects.create(
            school_id=viewer.school_id,
            uploader_id=viewer.user_id,
            key=key,
            file_name=file.name or "",
            size=file.size or 0,
            image_type=image_type,
        )


def _image_type(file: IO[bytes]) -> str:
    try:
        with Image.open(file, formats=IMAGE_FORMATS) as image:
            image.verify()
            # Phones write JPEGs with a depth map, which Pillow calls MPO.
            return Image.MIME["JPEG" if image.format == "MPO" else str(image.format)]
    except Exception:  # a decoder may raise anything at a broken file
        return ""


def attachable(viewer: Viewer) -> QuerySet[Upload]:
    alive = Q(uploaded_at__gt=timezone.now() - KEPT_UNATTACHED) | Q(uses__isnull=False)
    return Upload.objects.filter(alive, uploader=viewer.user_id, school_id=viewer.school_id)


def give_up(uploads: QuerySet[Upload]) -> None:
    """Those in no answer expire now. The next sweep removes them, even if this process dies first."""
    unused = list(uploads.filter(uses=None).values_list("id", flat=True))
    Upload.objects.filter(id__in=unused).update(uploaded_at=LONG_AGO)


def sweep_unattached() -> None:
    # A day after it stopped being attachable, so that no submit can be holding it.
    cutoff = timezone.now() - KEPT_UNATTACHED - timedelta(days=1)
    for upload_id in list(
        Upload.objects.filter(uploaded_at__lt=cutoff, uses=None).values_list("id", flat=True)
    ):
        if stub := _swap_for_stub(upload_id):
            default_storage.delete(stub.key)
            with writing():
                stub.delete()


@retried_on_deadlock
@writing()
def _swap_for_stub(upload_id: int) -> Upload | None:
    """One that was given up has had no such day, so a submit may have attached it, or be about to.

    No submit knows the stub. It keeps the file's key for the next sweep, in case removing the file fails.
    """
    upload = Upload.objects.select_for_update().filter(id=upload_id).first()
    if upload is None or upload.uses.exists():
        return None
    upload.delete()
    return Upload.objects.create(school_id=upload.school_id, key=upload.key, size=0, uploaded_at=LONG_AGO)

from typing import IO

from PIL import Image

IMAGE_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP")


def image_type_of(file: IO[bytes]) -> str:
    try:
        with Image.open(file, formats=IMAGE_FORMATS) as image:
            image.verify()
            # Phones write JPEGs with a depth map, which Pillow calls MPO.
            return Image.MIME["JPEG" if image.format == "MPO" else str(image.format)]
    except Exception:  # a decoder may raise anything at a broken file
        return ""

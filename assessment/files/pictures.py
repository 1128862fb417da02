"""Photographs and scans, drawn again so that nothing but their pixels is passed on."""

import io
import struct
from typing import IO

from PIL import ExifTags, Image, ImageOps

FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF", "AVIF")
MAX_PIXELS = 50_000_000
MAX_FRAMES = 50
SHOWN_PIXELS = 6_000_000
LONGEST_SIDE = 16_000
# Pillow's readers have no one error for a malformed file.
DAMAGE = (
    *(OSError, ValueError, EOFError, SyntaxError, TypeError, LookupError, struct.error),
    Image.DecompressionBombError,
)


def picture_sizes(content: IO[bytes]) -> list[tuple[int, int]]:
    """The size at which each page is shown. Only a scanner's TIFF has more than one."""
    with Image.open(content, formats=FORMATS) as image:
        frames = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    if frames > MAX_FRAMES:
        raise ValueError("too many pages")
    return [draw_picture(content, index).size for index in range(frames)]


def draw_picture(content: IO[bytes], index: int = 0, pixels: int = SHOWN_PIXELS) -> Image.Image:
    """One page, upright and on white."""
    with Image.open(content, formats=FORMATS) as image:
        image.seek(index)
        # A JPEG can be decoded at a fraction of its size, however many pixels a camera gave it.
        image.draft(None, fitted(*image.size, pixels))
        _check_pixels(image)
        # Turning writes the other tags back, which fails on some cameras' malformed ones.
        tags = image.getexif()
        for tag in set(tags) - {ExifTags.Base.Orientation}:
            del tags[tag]
        upright = ImageOps.exif_transpose(image)
    if upright.mode.startswith("I;16"):
        upright = upright.convert("I").point(lambda level: level / 256)
    upright = upright.convert("RGBA" if upright.has_transparency_data else "RGB")
    upright = upright.resize(fitted(*upright.size, pixels))
    # A new image has none of the old one's metadata.
    page = Image.new("RGB", upright.size, "white")
    page.paste(upright, mask=upright if upright.mode == "RGBA" else None)
    return page


def without_metadata(content: bytes) -> bytes:
    """A picture in its own format and orientation, as a document that holds it expects."""
    output = io.BytesIO()
    with Image.open(io.BytesIO(content), formats=FORMATS) as image:
        _check_pixels(image)
        bare = image.copy()
        bare.info = {name: image.info[name] for name in {"transparency"} & image.info.keys()}
        bare.save(output, image.format, quality=90)
    return output.getvalue()


def _check_pixels(image: Image.Image) -> None:
    if image.width * image.height > MAX_PIXELS:
        raise ValueError("too many pixels")


def fitted(width: float, height: float, pixels: int) -> tuple[int, int]:
    """The size, made smaller if it has more than so many pixels."""
    scale = min(1, (pixels / (width * height)) ** 0.5, LONGEST_SIDE / max(width, height))
    return max(1, round(width * scale)), max(1, round(height * scale))


def jpeg(page: Image.Image) -> bytes:
    output = io.BytesIO()
    page.save(output, "JPEG", quality=85, subsampling=0)
    return output.getvalue()

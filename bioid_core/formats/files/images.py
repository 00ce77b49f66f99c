"""Figures' images: bounded, and copied in a form that any browser shows."""

import io
import warnings
from typing import TYPE_CHECKING

from bioid_core.formats import limits
from bioid_core.support.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

LONGEST_SIDE = 2000
"""In pixels: enough to read a blot's labels when the figure is enlarged."""
SMALL_SIDE = 640
MEDIA_TYPE = "image/jpeg"

SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp", ".bmp", ".gif")
"""Best first: a GIF beside another file is its thumbnail."""

# Pillow knows more, and would start Ghostscript for EPS.
_KINDS = ("JPEG", "PNG", "TIFF", "GIF", "WEBP", "BMP")


def screen_copy(*contents: bytes) -> bytes:
    """Image files as one JPEG for the screen, each below the last.

    An InputError gives the cause as "it is ...".
    """
    from PIL import Image

    parts = [_decoded(content) for content in contents]
    page = Image.new("RGB", (max(p.width for p in parts), sum(p.height for p in parts)), "white")
    top = 0
    for part in parts:
        page.paste(part, (0, top))
        top += part.height
    return encoded(page)


def small_copy(jpeg: bytes) -> bytes:
    """For beside a caption, where decoding and shrinking the whole image would delay a key."""
    image = _decoded(jpeg, SMALL_SIDE)
    image.thumbnail((SMALL_SIDE, SMALL_SIDE))
    return encoded(image)


def _decoded(content: bytes, side: int = LONGEST_SIDE) -> "Image":
    from PIL import Image, ImageOps

    limits.check_size(len(content), limits.MAX_IMAGE_SIZE, "an image")
    too_large = InputError(f"it has more than {limits.MAX_IMAGE_PIXELS:,} pixels, the limit.")
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(content), formats=_KINDS) as image,
        ):
            if image.width * image.height > limits.MAX_IMAGE_PIXELS:
                raise too_large
            image.draft(None, (side, side))
            ImageOps.exif_transpose(image, in_place=True)
            return _fitted(image)
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise too_large from None
    except Image.UnidentifiedImageError:
        raise InputError("it is no JPEG, PNG, TIFF, GIF, WebP or BMP image.") from None
    except Exception as error:  # Pillow's decoders let built-in errors of every kind through.
        raise InputError(f"it is damaged or cut off ({error}).") from error


def encoded(image: "Image") -> bytes:
    """A JPEG of at most `LONGEST_SIDE` pixels a side, from a picture that we drew in RGB."""
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    stream = io.BytesIO()
    # Without subsampling, thin coloured lines and lettering stay sharp.
    image.save(stream, "JPEG", quality=85, subsampling=0)
    return stream.getvalue()


def _fitted(image: "Image") -> "Image":
    """On white, and without the source's metadata."""
    from PIL import Image

    if image.mode.startswith("I;16"):
        # Converting directly would clip a microscope's 16 bits to white.
        image = image.convert("I").point(lambda value: value / 257)
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    page = Image.new("RGB", image.size, "white")
    page.paste(image, mask=image if image.mode == "RGBA" else None)
    return page

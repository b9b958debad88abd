"""Reads a poster or another still picture."""

import struct
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, JpegImagePlugin, UnidentifiedImageError

from ml.video.bars import without_bars
from ml.video.decoding import Pixels
from ml.video.limits import (
    LIMITS,
    Limits,
    UnreadableMediaError,
    require_sane_picture,
    require_sane_size,
)
from storage.records import MediaProblem

# Pillow knows many more, and runs another program for some.
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF")


def read_picture(path: Path, *, side: int, limits: Limits = LIMITS) -> Pixels:
    """RGB, upright, on white, without black bars, and at most `side` pixels a side."""
    require_sane_size(path, limits)
    try:
        with Image.open(path, formats=FORMATS) as stored:
            is_jpeg = isinstance(stored, JpegImagePlugin.JpegImageFile)
            most_pixels = limits.jpeg_pixel_count if is_jpeg else limits.pixel_count
            require_sane_picture(path, stored.width, stored.height, most_pixels)
            stored.draft("RGB", (side, side))
            picture = _small_on_white(ImageOps.exif_transpose(stored), side)
    except Image.DecompressionBombError:
        reason = f"has over {limits.jpeg_pixel_count:,} pixels: scale it down."
        raise UnreadableMediaError(path, MediaProblem.TOO_LARGE, reason) from None
    except UnidentifiedImageError:
        reason = "is not a known kind of picture: use JPEG or PNG."
        raise UnreadableMediaError(path, MediaProblem.UNREADABLE, reason) from None
    # Each of Pillow's decoders has its own way to fail.
    except (OSError, SyntaxError, ValueError, RuntimeError, LookupError, TypeError, struct.error):
        reason = "is cut short or damaged: copy it again."
        raise UnreadableMediaError(path, MediaProblem.TRUNCATED, reason) from None
    pixels: Pixels = without_bars(np.asarray(picture)[None])[0]
    return pixels


def _small_on_white(picture: Image.Image, side: int) -> Image.Image:
    if picture.mode.startswith("I;16"):  # Converting would clip it to white.
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    scale = min(1, side / max(picture.size))
    size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    picture = picture.convert("RGBA").resize(size, reducing_gap=2)
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")

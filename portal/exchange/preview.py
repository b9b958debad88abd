"""What every member may see of a work: its opening, small, silent and stamped."""

import io
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from portal.exchange.transcoding import Footage, encode

_SIDE = 320
_RATE = 12
_QUALITY = 32
_MOST_SECONDS = 15


class Preview(NamedTuple):
    mp4: bytes
    jpeg: bytes


def preview_of(original: Path, duration_seconds: float) -> Preview:
    frame_count = round(min(duration_seconds / 2, _MOST_SECONDS) * _RATE)
    with Footage(original) as clip:
        pictures = list(map(Image.fromarray, islice(clip.frames(_RATE, _SIDE), frame_count)))
    stamp = _stamp(*pictures[0].size)
    for picture in pictures:
        picture.paste(stamp, mask=stamp)
    with av.open(mp4 := io.BytesIO(), "w", format="mp4") as output:
        encode(output, map(np.asarray, pictures), Fraction(_RATE), _QUALITY)
    # The first frame is often black.
    pictures[len(pictures) // 2].save(jpeg := io.BytesIO(), "JPEG", quality=70)
    return Preview(mp4.getvalue(), jpeg.getvalue())


def _stamp(width: int, height: int) -> Image.Image:
    stamp = Image.new("RGBA", (width, height))
    font = ImageFont.load_default(max(min(width / 8, height / 4), 8))
    for across, down in ((0.33, 0.17), (0.5, 0.5), (0.67, 0.83)):
        ImageDraw.Draw(stamp).text(
            (across * width, down * height),
            "PREVIEW",
            "#ffffff90",
            font,
            anchor="mm",
            stroke_width=1,
            stroke_fill="#00000070",
        )
    return stamp

"""What re-uploaders do to a picture. Each edit draws its settings once, for a whole clip."""

from collections.abc import Callable
from functools import cache

import font_roboto
import numpy as np
from numpy.random import Generator
from PIL import ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps
from PIL.Image import Image, Resampling, new

# From a frame and its second.
Edit = Callable[[Image, float], Image]


def crop(random: Generator, least: float = 0.7, most: float = 0.9) -> Edit:
    """Keeps a share of each side, anywhere in the frame."""
    kept = random.uniform(least, most)
    shares = np.clip(kept * random.uniform(0.95, 1.05, 2), 0, 1)
    corner = random.uniform(0, 1 - shares)
    box = np.concatenate([corner, corner + shares])
    return lambda frame, _: frame.resize(
        frame.size, Resampling.BILINEAR, box=tuple((box * (frame.size * 2)).tolist())
    )


def mirror(random: Generator) -> Edit:
    return lambda frame, _: ImageOps.mirror(frame)


def logo(random: Generator) -> Edit:
    """An opaque badge, up to a third of the frame a side, towards a corner."""
    shares = random.uniform(0.15, 0.33, 2)
    corner = np.abs(random.integers(0, 2, 2) - random.uniform(0, 0.25, 2)) * (1 - shares)
    colour, name = tuple(random.integers(0, 256, 3).tolist()), _words(random, 1)[:3].upper()

    def edit(frame: Image, second: float) -> Image:
        frame = frame.copy()
        start, size = corner * frame.size, shares * frame.size
        pen = ImageDraw.Draw(frame)
        pen.rounded_rectangle([*start, *(start + size)], min(size) / 5, colour)
        pen.text(tuple(start + size / 2), name, "white", _font(int(min(size) / 2)), "mm")
        return frame

    return edit


def subtitles(random: Generator) -> Edit:
    """One or two outlined lines, which change every second or two."""
    lines = ["\n".join(_words(random, 5) for _ in range(random.integers(1, 3))) for _ in range(8)]
    pace, height = random.uniform(1, 2), random.uniform(0.75, 0.88)

    def edit(frame: Image, second: float) -> Image:
        frame = frame.copy()
        ImageDraw.Draw(frame).text(
            (frame.width / 2, frame.height * height),
            lines[int(second / pace) % len(lines)],
            "white",
            _font(min(frame.size) // 11),
            "mm",
            stroke_width=max(1, min(frame.size) // 120),
            stroke_fill="black",
        )
        return frame

    return edit


def blurred_frame(random: Generator) -> Edit:
    """Sets a wide picture in a portrait frame, or a tall one in a wide frame, on its own blur."""
    radius, dimming = random.uniform(0.7, 1.6), random.choice([1, 1, 0.7])

    def edit(frame: Image, second: float) -> Image:
        side = max(frame.size)
        size = (side * 9 // 16, side) if frame.width >= frame.height else (side, side * 9 // 16)
        small = ImageOps.fit(frame, (size[0] // 6, size[1] // 6), Resampling.BILINEAR)
        small = small.filter(ImageFilter.GaussianBlur(radius))
        canvas = ImageEnhance.Brightness(small).enhance(dimming).resize(size, Resampling.BILINEAR)
        inner = ImageOps.contain(frame, size, Resampling.BILINEAR)
        canvas.paste(inner, ((size[0] - inner.width) // 2, (size[1] - inner.height) // 2))
        return canvas

    return edit


def titled_frame(random: Generator) -> Edit:
    """Shrinks the picture onto a coloured card, under a headline."""
    share, colour = random.uniform(0.6, 0.8), tuple(random.integers(0, 256, 3).tolist())
    corner, title = np.array([0.5, random.uniform(0.5, 0.9)]) * (1 - share), _words(random, 3)

    def edit(frame: Image, second: float) -> Image:
        card = new("RGB", frame.size, colour)
        inner = ImageOps.scale(frame, share, Resampling.BILINEAR)
        card.paste(inner, tuple((corner * frame.size).astype(int).tolist()))
        ImageDraw.Draw(card).text(
            (frame.width / 2, 0), title, "white", _font(frame.height // 12), "ma"
        )
        return card

    return edit


def portrait_crop(random: Generator) -> Edit:
    """Fills a phone's screen with the middle of a wide picture, or squares a tall one."""

    def edit(frame: Image, second: float) -> Image:
        width, height = frame.size
        return ImageOps.fit(frame, (height * 9 // 16, height) if width > height else (width, width))

    return edit


def recolour(random: Generator) -> Edit:
    """A filter: grey or saturated, then a tint and a tone curve."""
    saturation = random.choice([0, random.uniform(0.5, 1.6)])
    gammas = random.uniform(0.65, 1.5) * random.uniform(0.85, 1.15, (3, 1))
    curves = np.linspace(0, 1, 256) ** gammas * random.uniform(0.8, 1.2) * 255
    table = np.clip(curves, 0, 255).astype(int).ravel().tolist()
    return lambda frame, _: ImageEnhance.Color(frame).enhance(saturation).point(table)


def tilt(random: Generator) -> Edit:
    degrees = random.uniform(2, 6) * random.choice([-1, 1])
    return lambda frame, _: frame.rotate(degrees, Resampling.BILINEAR)


def quarter_turn(random: Generator) -> Edit:
    degrees = random.choice([-90, 90])
    return lambda frame, _: frame.rotate(degrees, expand=True)


def soften(random: Generator) -> Edit:
    radius = random.uniform(0.002, 0.012)
    return lambda frame, _: frame.filter(ImageFilter.GaussianBlur(radius * max(frame.size)))


def _words(random: Generator, count: int) -> str:
    letters = list("etaoinshrdlcumwfg")
    return " ".join("".join(random.choice(letters, random.integers(3, 7))) for _ in range(count))


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_roboto.font_files["RobotoBold"], max(size, 4))

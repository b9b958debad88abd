"""Draws an invented poster: hills under a sun, in colours of its own."""

import io
from random import Random

from PIL import Image, ImageDraw

_WIDTH, _HEIGHT = 480, 270


def poster_of(aid: int) -> bytes:
    random = Random(aid)
    hue = random.randrange(360)
    poster = Image.new("RGB", (_WIDTH, _HEIGHT), f"hsl({hue}, 70%, 82%)")
    pen = ImageDraw.Draw(poster)
    sun = random.uniform(60, _WIDTH - 60), random.uniform(50, 100)
    pen.circle(sun, random.uniform(24, 44), f"hsl({(hue + 150) % 360}, 90%, 60%)")
    for depth, lightness in enumerate((62, 46, 30)):
        ridge = [(x, 130 + 40 * depth + random.uniform(-30, 30)) for x in range(0, _WIDTH + 1, 80)]
        pen.polygon([*ridge, (_WIDTH, _HEIGHT), (0, _HEIGHT)], f"hsl({hue}, 45%, {lightness}%)")
    file = io.BytesIO()
    poster.save(file, "JPEG", quality=85)
    return file.getvalue()

"""Invented pictures."""

import numpy as np
from PIL import Image, ImageDraw

SIZE = (320, 180)


def night_sky(seed):
    random = np.random.default_rng(seed)
    picture = Image.new("RGB", SIZE, (10, 20, 70))
    pen = ImageDraw.Draw(picture)
    for x, y in random.uniform(0, SIZE, (150, 2)):
        pen.circle((x, y), 1, "white")
    pen.circle(tuple(random.uniform(50, 130, 2)), 30, "lightyellow")
    return picture


def bar_chart(seed):
    picture = Image.new("RGB", SIZE, "white")
    pen = ImageDraw.Draw(picture)
    pen.line([(20, 10), (20, 160), (310, 160)], "black", 2)
    for place, height in enumerate(np.random.default_rng(seed).integers(20, 140, 7)):
        pen.rectangle([30 + 40 * place, 160 - height, 55 + 40 * place, 158], "steelblue")
        pen.text((32 + 40 * place, 164), str(2018 + place), "black")
    return picture


def ripples():
    """Of the encoder's own size, and made by whole numbers alone."""
    rows, columns, channels = np.ogrid[:224, :224, 1:4]
    return ((rows * rows // 50 + columns * channels * 2) % 256).astype(np.uint8)


def saved(picture, path, **options):
    picture.save(path, **options)
    return path

"""What can be measured of one frame: cell by cell on a 4 x 4 grid, and as a whole."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter

from ml.arrays import Floats
from ml.video.decoding import Pixels

# Sharpness is measured at up to this size, and all else as small as a feed shows a cover.
DETAIL_SIDE = 640
FEED_SIDE = 320
_COLOUR_SIDE = 160
_GRID = 4
_DARK_WINDOW = 5
_HUE_STEPS = 100
# Moon and Spencer: hues that are alike, similar or in contrast agree. Those between do not.
_GAPS = np.minimum(np.arange(_HUE_STEPS), _HUE_STEPS - np.arange(_HUE_STEPS))
_IS_AMBIGUOUS = ((_GAPS > 2) & (_GAPS < 7)) | ((_GAPS > 12) & (_GAPS < 28))


class Craft(NamedTuple):
    """Each runs from 0 to about 1."""

    # How much of their strength the edges of the sharpest cells would lose to a slight blur.
    sharpness: float
    # The dark channel, averaged over the cells: high in mist and in washed-out pictures.
    haze: float
    # The share of the fine detail that lies in the four central cells. Even detail gives 0.25.
    depth_of_field: float
    brightness: float
    # The brightness of the brightest hundredth.
    highlights: float
    contrast: float
    colourfulness: float
    # The share of the picture that is not in a colour at odds with the dominant one.
    harmony: float


def measure(pixels: Pixels) -> Craft:
    picture = Image.fromarray(pixels)
    grey = _scaled(picture.convert("L"), min(max(*picture.size, FEED_SIDE), DETAIL_SIDE))
    small = _scaled(picture, _COLOUR_SIDE)
    red, green, blue = (np.asarray(band, np.float32) / 255 for band in small.split())
    # By the brightest channel, since a vivid blue is no dark picture.
    value = np.maximum(np.maximum(red, green), blue)
    shadows, highlights = np.quantile(value, [0.01, 0.99])
    sharpness, depth_of_field = _focus(grey)
    return Craft(
        sharpness,
        _dark_channel(np.minimum(np.minimum(red, green), blue)),
        depth_of_field,
        float(value.mean()),
        float(highlights),
        float(highlights - shadows),
        _colourfulness(red - green, (red + green) / 2 - blue),
        _harmony(small),
    )


def _scaled(picture: Image.Image, side: int) -> Image.Image:
    scale = side / max(picture.size)
    width, height = (max(round(length * scale), 8 * _GRID) for length in picture.size)
    return picture.resize((width, height), Image.Resampling.BICUBIC, reducing_gap=1)


def _cells(values: Floats) -> Floats:
    """The mean of each cell."""
    height, width = (length // _GRID for length in values.shape)
    tiles = values[: height * _GRID, : width * _GRID].reshape(_GRID, height, _GRID, width)
    means: Floats = tiles.mean(axis=(1, 3))
    return means


def _focus(grey: Image.Image) -> tuple[float, float]:
    """Blurring what is already blurred changes little (Crete et al. 2007), in any light."""
    as_shot, softened = (
        np.asarray(picture, np.float32) for picture in (grey, grey.filter(ImageFilter.BoxBlur(2)))
    )
    losses, detail = [], np.zeros((_GRID, _GRID))
    for axis in (0, 1):
        before, after = (_cells(np.diff(plane, axis=axis) ** 2) for plane in (as_shot, softened))
        # A soft background is no fault, so the quarter of the cells with most detail decides.
        telling = before >= np.quantile(before, 0.75)
        # Rounding to 8 bits makes small steps in the smoothest picture: they count as no detail.
        losses.append(1 - (after[telling].sum() + 1) / (before[telling].sum() + 1))
        detail += (before - after).clip(0) + 1e-3
    return max(float(np.mean(losses)), 0), float(detail[1:3, 1:3].sum() / detail.sum())


def _dark_channel(darkest: Floats) -> float:
    for axis in (0, 1):
        windows = np.lib.stride_tricks.sliding_window_view(darkest, _DARK_WINDOW, axis)
        darkest = np.minimum.reduce([windows[..., step] for step in range(_DARK_WINDOW)])
    return float(_cells(darkest).mean())


def _colourfulness(red_green: Floats, yellow_blue: Floats) -> float:
    """Hasler and Süsstrunk's measure."""
    spread = np.hypot(red_green.std(), yellow_blue.std())
    return float(spread + 0.3 * np.hypot(red_green.mean(), yellow_blue.mean()))


def _harmony(picture: Image.Image) -> float:
    hue, saturation, value = (np.asarray(band).ravel() for band in picture.convert("HSV").split())
    chroma = (saturation / 255) * (value / 255)
    shares = np.bincount(hue.astype(int) * _HUE_STEPS // 256, chroma, _HUE_STEPS) / len(hue)
    return float(1 - shares[np.roll(_IS_AMBIGUOUS, shares.argmax())].sum())

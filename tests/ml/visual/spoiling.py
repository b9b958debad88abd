"""Makes footage worse, in one way at a time. Sizes are shares of the frame's longer side."""

import numpy as np
from PIL import Image, ImageFilter

MARGIN = 0.02


def blurred(frames, radius):
    blur = ImageFilter.GaussianBlur(radius * max(frames[0].shape))
    return [np.asarray(Image.fromarray(frame).filter(blur)) for frame in frames]


def darkened(frames, factor):
    return [(frame * np.float32(factor)).astype(np.uint8) for frame in frames]


def shaken(frames, reach):
    """Each frame less a margin, moved at random by up to `reach`."""
    height, width, _ = frames[0].shape
    side = max(height, width)
    margin = int(np.ceil(MARGIN * side))
    offsets = np.random.default_rng(0).uniform(-reach * side, reach * side, (len(frames), 2))
    rows, columns = ((length - 2 * margin) // 2 * 2 for length in (height, width))
    return [
        frame[top : top + rows, left : left + columns]
        for frame, (top, left) in zip(frames, margin + offsets.round().astype(int), strict=True)
    ]

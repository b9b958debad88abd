"""Finds the black bars around a picture."""

import numpy as np

from ml.video.decoding import Pixels

_BLACK = 24
# A logo or a subtitle may stand in a bar.
_LIT_SHARE = 0.02
_FRAMES_LOOKED_AT = 48


def without_bars(frames: Pixels) -> Pixels:
    """Crop the margins that stay black throughout. A bar has a twin on the opposite side."""
    sample = frames[:: -(-len(frames) // _FRAMES_LOOKED_AT)]
    brightest = np.maximum(np.maximum(sample[..., 0], sample[..., 1]), sample[..., 2])
    lit = (brightest > _BLACK).mean(axis=0)
    return frames[:, _between_bars(lit.mean(axis=1)), _between_bars(lit.mean(axis=0))]


def _between_bars(lit_shares: np.ndarray) -> slice:
    is_lit = lit_shares > _LIT_SHARE * lit_shares.max()
    bar = int(min(is_lit.argmax(), is_lit[::-1].argmax()))
    # Scaling blends the bar into the next line.
    bar += bar > 0
    # What is left of a night sky is no picture between bars.
    return slice(bar, len(is_lit) - bar) if bar < 0.4 * len(is_lit) else slice(None)

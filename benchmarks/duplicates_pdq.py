"""The baseline: a PDQ hash for each second, matched by the rule of Meta's vPDQ."""

from pathlib import Path

import av
import numpy as np
import pdqhash

LEAST_QUALITY = 50
RADIUS = 31
LEAST_SHARE = 0.8


def hashes_of(path: Path) -> np.ndarray:
    found, second = [], 0
    with av.open(str(path)) as container:
        stream = container.streams.video[0]
        stream.codec_context.thread_type = "AUTO"
        for frame in container.decode(stream):
            if frame.time >= second:
                second += 1
                bits, quality = pdqhash.compute(frame.to_ndarray(format="rgb24"))
                found += [np.packbits(bits)] if quality >= LEAST_QUALITY else []
    return np.array(found, np.uint8).reshape(-1, 32)


def score(a: np.ndarray, b: np.ndarray) -> tuple[float, float]:
    """The share of frames matched, with either clip as the query; then closeness, to break ties."""
    if not len(a) or not len(b):
        return 0, -256
    distances = np.bitwise_count(a[:, None] ^ b).sum(axis=2, dtype=int)
    closest = distances.min(axis=0), distances.min(axis=1)
    return max(((one <= RADIUS).mean(), -one.mean()) for one in closest)


def is_match(a: np.ndarray, b: np.ndarray) -> bool:
    return score(a, b)[0] >= LEAST_SHARE

"""Danmaku with labels on some of them. The rest serve as context."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ml.danmaku.pools import Mask, Pools

CLASSES = ("keep", "advert", "meaningless", "irrelevant")
# The classes that each label allows. `noise` does not say which kind.
LABELS = {
    "": (False, False, False, False),
    **{label: tuple(label == each for each in CLASSES) for label in CLASSES},
    "noise": (False, True, True, True),
}


class Examples(NamedTuple):
    pools: Pools
    allowed: Mask
    """One row a danmaku, one column a class. An unlabelled row allows none."""

    @classmethod
    def of(cls, pools: Pools, labels: Iterable[str]) -> "Examples":
        allowed = np.array([LABELS[label] for label in labels], bool)
        return cls(pools, allowed.reshape(-1, len(CLASSES)))

    @property
    def is_labelled(self) -> Mask:
        return np.asarray(self.allowed.any(axis=1))

    @property
    def is_noise(self) -> Mask:
        return self.is_labelled & ~self.allowed[:, 0]

    def labelled_only_at(self, rows: Mask) -> "Examples":
        return Examples(self.pools, self.allowed & rows[:, None])

"""Danmaku with labels on some of them. The rest serve as context."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ml.arrays import Mask
from ml.danmaku.pools import Pools
from storage.errors import ReelpulseError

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

    def require_labels(self, least_good: int, least_noise: int) -> None:
        good_count, noise_count = self.allowed[:, 0].sum(), self.is_noise.sum()
        if good_count < least_good or noise_count < least_noise:
            raise ReelpulseError(
                f"This needs {least_good} danmaku labelled keep and {least_noise} as noise, "
                f"and there are {good_count} and {noise_count}: fill in a label column for more."
            )

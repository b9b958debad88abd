"""Turns a model's chances into a verdict on each danmaku. Noise is flagged, never deleted."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from ml.arrays import Arrays, Floats, Integers
from ml.danmaku.examples import CLASSES
from ml.danmaku.pools import Pools
from storage.records import FIRST_SCRIPT_MODE

# Bounds memory. A pool is never split, whatever its size.
_ROWS_A_STEP = 50_000


class Model(Protocol):
    def predict(self, pools: Pools) -> Floats:
        """One row a danmaku: the chance of each class."""

    def arrays(self) -> Arrays: ...


class Remark(NamedTuple):
    """A danmaku, as far as it matters here."""

    text: str
    pool: Hashable = None
    """Anything that is equal for the danmaku of one part of one video."""
    offset_ms: int | None = None
    mode: int | None = None

    @property
    def is_script(self) -> bool:
        return (self.mode or 0) >= FIRST_SCRIPT_MODE


class Verdict(NamedTuple):
    noise_probability: float
    noise_reason: str | None
    """None for a danmaku that is kept."""

    @property
    def is_noise(self) -> bool:
        return self.noise_reason is not None


SCRIPT = Verdict(1.0, "script")


@dataclass(frozen=True)
class Denoiser:
    model: Model
    threshold: float
    """A danmaku is noise when its probability is above this."""

    def judge(self, remarks: Sequence[Remark]) -> list[Verdict]:
        """One verdict a danmaku, in order. Give each pool whole: its danmaku are the context."""
        pools = pools_of([remark for remark in remarks if not remark.is_script])
        chances = self.chances(pools)
        probabilities = (1 - chances[:, 0]).round(3).tolist()
        likeliest = (chances[:, 1:].argmax(axis=1) + 1).tolist()
        verdicts = (
            Verdict(probability, CLASSES[kind] if probability > self.threshold else None)
            for probability, kind in zip(probabilities, likeliest, strict=True)
        )
        return [SCRIPT if remark.is_script else next(verdicts) for remark in remarks]

    def chances(self, pools: Pools) -> Floats:
        """The chance of each class. A blank danmaku is meaningless, whatever the model."""
        chances = np.empty((len(pools), len(CLASSES)))
        for rows in _steps(pools):
            chances[rows] = self.model.predict(pools.take(rows))
        is_blank = np.array([not wording for wording in pools.wordings], bool)[pools.wording_of]
        chances[is_blank] = [name == "meaningless" for name in CLASSES]
        return chances


def pools_of(remarks: Sequence[Remark]) -> Pools:
    return Pools.of(
        (remark.text for remark in remarks),
        (remark.pool for remark in remarks),
        (remark.offset_ms for remark in remarks),
    )


def _steps(pools: Pools) -> Iterator[Integers]:
    step_of = (np.bincount(pools.pool_of).cumsum() // _ROWS_A_STEP)[pools.pool_of]
    return (np.flatnonzero(step_of == step) for step in np.unique(step_of))

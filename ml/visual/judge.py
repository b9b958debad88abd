"""From a sighting to what people read. It needs no encoder, and takes a millisecond a frame."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ml.arrays import Floats
from ml.visual import faults
from ml.visual.arrays import rounded
from ml.visual.bank import PairBank
from ml.visual.heads import apply, features, shipped_heads
from ml.visual.motion import Motion
from ml.visual.ontology import EMOTIONS, Pair
from ml.visual.sightings import Sighting

# Below this share, the strongest emotion is only the least faint.
_LEAST_EMOTION = 0.2
_CLEAR_SENTIMENT = 0.15
_SIGNS = {"joy": 1, "trust": 1, "surprise": 0, "anticipation": 0}
_EMOTION_SIGNS = np.array([_SIGNS.get(emotion, -1) for emotion in EMOTIONS])
# Faults take a share of the score, so there has to be some of it.
_LEAST_BEAUTY = 0.02


@dataclass(frozen=True)
class Verdict:
    sentiment_score: float
    aesthetic_score: float
    pairs: list[Pair]
    emotion: str | None
    faults: list[str]
    # What the reaction model and the fusion with a title start from.
    concepts: Floats
    polarity: Floats

    @property
    def names(self) -> list[str]:
        return [pair.name for pair in self.pairs]

    @property
    def chinese_names(self) -> list[str]:
        return [pair.chinese for pair in self.pairs]


class Cover(NamedTuple):
    frame: int
    seconds: float | None
    verdict: Verdict


class Judge:
    def __init__(self) -> None:
        self.bank, self._heads = PairBank(), shipped_heads()

    def verdict(self, sighting: Sighting) -> Verdict:
        """Of a picture, or of a whole clip: its keyframes stand for equal stretches of it."""
        return self._judge(sighting, slice(None), sighting.motions)

    def covers(self, sighting: Sighting) -> list[Cover]:
        """Each frame as a still, the best first."""
        covers = [
            Cover(frame, seconds, self._judge(sighting, slice(frame, frame + 1), [Motion()]))
            for frame, seconds in enumerate(sighting.seconds)
        ]
        return sorted(covers, key=lambda cover: -cover.verdict.aesthetic_score)

    def _judge(self, sighting: Sighting, frames: slice, motions: Sequence[Motion]) -> Verdict:
        crafts, heads = sighting.crafts[frames], self._heads
        blocks, frame_chances = features(self.bank, sighting.embeddings[frames], crafts)
        chances = frame_chances.mean(axis=0)
        beauty = apply(heads.beauty, *blocks).clip(_LEAST_BEAUTY, 1)
        soundness = list(map(faults.soundness, crafts, motions))
        by_frame = list(map(faults.severities, crafts, motions))
        severities = {
            name: float(np.mean([found[name] for found in by_frame])) for name in faults.FAULTS
        }
        sentiment = rounded(apply(heads.valence, *blocks).mean().clip(-1, 1))
        return Verdict(
            sentiment_score=sentiment,
            aesthetic_score=rounded((beauty * soundness).mean()),
            pairs=self.bank.likeliest(chances),
            emotion=_strongest(self.bank.emotions(chances), sentiment),
            faults=faults.named(severities),
            concepts=self.bank.concepts(chances[None])[0],
            polarity=apply(heads.polarity, *blocks).mean(axis=0),
        )


def _strongest(emotions: Floats, sentiment: float) -> str | None:
    """The learned sentiment is the surer of the two, so no emotion may contradict it."""
    fitting = np.where(_EMOTION_SIGNS * sentiment > -_CLEAR_SENTIMENT, emotions, 0)
    return EMOTIONS[fitting.argmax()] if fitting.max() >= _LEAST_EMOTION else None

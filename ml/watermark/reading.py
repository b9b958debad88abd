"""Says whose pattern a video carries, and how sure that is."""

import math
from collections.abc import Sequence

import numpy as np

from ml.video.decoding import Pixels
from ml.watermark.alignment import Suspect, energy_near, unexplained
from ml.watermark.marking import detail_of, signs_of

# The chance, at most, that one reading names anyone whose copy it is not.
FALSE_ALARM = 1e-6


def scores(suspect: Suspect, reference: Pixels, secrets: Sequence[bytes]) -> list[float]:
    """Each secret's score, in standard deviations. `reference` holds the original's thumbnails."""
    if (views := suspect.aligned_with(reference)) is None:
        return [0.0] * len(secrets)
    rest = unexplained(detail_of(views), detail_of(reference))
    # A logo, a subtitle or a frame that was paired wrongly leaves much, and so counts for little.
    evidence = (rest / energy_near(rest)).sum(axis=0)
    size = float(np.linalg.norm(evidence)) or 1
    return [float(np.vdot(evidence, signs_of(secret))) / size for secret in secrets]


def least_score(secret_count: int) -> float:
    """The score that names a secret, among so many that were tried.

    For a secret that is not in the video, the score is a sum of fair coins whose weights have unit
    length. By Hoeffding's inequality it passes z with a chance under exp(-z²/2), on any video.
    """
    return math.sqrt(2 * math.log(secret_count / FALSE_ALARM))

"""Ranks candidates as central or off, and knows the threshold that each precision needs."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from ml.arrays import Floats, Integers
from ml.topics import MODELS
from ml.topics.candidates import Measures
from ml.topics.examples import Record, features
from ml.topics.versions import shipped_version
from storage.drafts import write_private
from storage.errors import ReelpulseError

SHIPPED_FILE = MODELS / "filter.json"
TREE_DEPTH = 4


class Forest(msgspec.Struct):
    """Boosted trees, each complete: node n leads to 2n + 1 if the feature is within the limit."""

    features: list[list[int]]
    limits: list[list[float]]
    leaves: list[list[float]]

    def probabilities(self, rows: Floats) -> Floats:
        # Node by node, each step runs along whole columns.
        columns, log_odds = rows.T.copy(), np.zeros(len(rows))
        for tested, limits, leaves in zip(self.features, self.limits, self.leaves, strict=True):
            is_over = columns[tested] > np.array(limits)[:, None]
            log_odds += np.take(leaves, _leaf_numbers(is_over))
        return 1 / (1 + np.exp(-log_odds))


def _leaf_numbers(is_over: NDArray[np.bool_], node: int = 0, depth: int = TREE_DEPTH) -> Integers:
    """Which of the leaves under a node each row reaches, counted from the left."""
    turns: Integers = is_over[node].view(np.uint8)
    if depth == 1:
        return turns
    left, right = (_leaf_numbers(is_over, 2 * node + side, depth - 1) for side in (1, 2))
    return left * (1 - turns) + (right + (1 << (depth - 1))) * turns


class TopicFilter(msgspec.Struct):
    forest: Forest
    record: Record
    # Falling thresholds, each with the precision that the validation examples vouch for.
    curve: list[tuple[float, float]]
    # For a home's own filter: the Reelpulse that trained it, and what it was trained on.
    trained_by: str = ""
    basis: str = ""

    def scores(self, candidates: Sequence[tuple[str, Measures]]) -> Floats:
        return self.forest.probabilities(features(candidates, self.record))

    def threshold(self, precision: float) -> float:
        """The lowest that meets the precision."""
        if meeting := [threshold for threshold, vouched in self.curve if vouched >= precision]:
            return meeting[-1]
        most = int(100 * max(vouched for _, vouched in self.curve)) / 100
        raise ReelpulseError(
            f"The topic filter cannot vouch for a precision of {precision}: ask for {most} or less."
        )

    def save(self, path: Path) -> None:
        write_private(path, msgspec.json.encode(self))


def own_filter_file(folder: Path) -> Path:
    return folder / "filter.json"


def load_filter(folder: Path) -> TopicFilter:
    """The home's own filter, unless another Reelpulse trained it; or else the shipped one."""
    if (path := own_filter_file(folder)).exists():
        content = path.read_bytes()
        if msgspec.json.decode(content, type=_Stamp).trained_by == shipped_version():
            return msgspec.json.decode(content, type=TopicFilter)
    return msgspec.json.decode(SHIPPED_FILE.read_bytes(), type=TopicFilter)


class _Stamp(msgspec.Struct):
    trained_by: str = ""

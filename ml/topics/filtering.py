"""Ranks candidates as central or off, and knows the threshold that each precision needs."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np

from ml.topics import MODELS
from ml.topics.candidates import Measures
from ml.topics.examples import Record, features
from ml.topics.relatedness import Floats
from ml.topics.versions import shipped_version
from storage.errors import ReelpulseError

SHIPPED_FILE = MODELS / "filter.json"
TREE_DEPTH = 4

_ROWS_AT_ONCE = 512


class Forest(msgspec.Struct):
    """Boosted trees, each complete: node n leads to 2n + 1 if the feature is within the limit."""

    features: list[list[int]]
    limits: list[list[float]]
    leaves: list[list[float]]

    def probabilities(self, rows: Floats) -> Floats:
        columns, limits, leaves = map(np.array, (self.features, self.limits, self.leaves))
        roots = np.arange(len(leaves)) * columns.shape[1]
        log_odds = np.zeros(len(rows))
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            block = rows[first : first + _ROWS_AT_ONCE]
            row_starts = np.arange(len(block))[:, None] * block.shape[1]
            nodes = np.zeros((len(block), len(roots)), int)
            for _ in range(TREE_DEPTH):
                places = roots + nodes
                values = block.take(row_starts + columns.take(places))
                nodes = 2 * nodes + 1 + (values > limits.take(places))
            reached = leaves[np.arange(len(leaves)), nodes - columns.shape[1]]
            log_odds[first : first + len(block)] = reached.sum(axis=1)
        return 1 / (1 + np.exp(-log_odds))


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
        (draft := path.with_suffix(".part")).write_bytes(msgspec.json.encode(self))
        draft.replace(path)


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

"""Judged candidates, as numbers: what the filter learns from."""

import gzip
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import astuple

from ml.arrays import Floats
from ml.topics import MODELS
from ml.topics.candidates import Measures

EXAMPLES_FILE = MODELS / "examples.json.gz"

# For each entity, the weight of its examples that were central, and of all of them.
Record = dict[str, tuple[float, float]]

# The share of all candidates that are central, which an entity has until it is judged.
_USUAL_SHARE = 0.15


class Example(NamedTuple):
    entity: str
    measures: Measures
    is_central: bool
    # Examples of one group are alike, so they stay on one side of every split.
    group: str
    weight: float = 1


class Shipped(msgspec.Struct):
    training: list[Example]
    validation: list[Example]


def shipped_examples() -> Shipped:
    return msgspec.json.decode(gzip.decompress(EXAMPLES_FILE.read_bytes()), type=Shipped)


def record_of(examples: Iterable[Example]) -> Record:
    record: Record = {}
    for entity, _, is_central, _, weight in examples:
        central, total = record.get(entity, (0, 0))
        record[entity] = central + weight * is_central, total + weight
    return record


def features(candidates: Iterable[tuple[str, Measures]], record: Record) -> Floats:
    """The measures, and how each entity has been judged on other videos."""
    rows = [
        (*astuple(measures), _share(*record.get(entity, (0, 0)))) for entity, measures in candidates
    ]
    values = np.fromiter(chain.from_iterable(rows), np.float32)
    return values.reshape(len(rows), len(Measures.__struct_fields__) + 1)


def training_features(examples: Sequence[Example]) -> Floats:
    """As `features`, but no example sees the verdicts of its own group."""
    groups = defaultdict(list)
    for example in examples:
        groups[example.group].append(example)
    record, own = record_of(examples), {name: record_of(of) for name, of in groups.items()}
    shares = [
        _share(*np.subtract(record[each.entity], own[each.group][each.entity])) for each in examples
    ]
    rows = [astuple(each.measures) for each in examples]
    return np.column_stack([rows, shares]).astype(np.float32)


def _share(central: float, total: float) -> float:
    return (central + _USUAL_SHARE) / (total + 1)

"""Gives a home a model that knows some texts' words, without the cost of a contest."""

from datetime import UTC, datetime

import numpy as np

from ml.sentiment.features import features
from ml.sentiment.linear import LinearModel
from ml.sentiment.registry import Entry


def promote(registry, *texts, domain=None):
    vocabulary = sorted({feature for text in texts for feature in features(text)})
    model = LinearModel(vocabulary, np.zeros((len(vocabulary), 3)), np.zeros(3), False)
    with registry.editing() as state:
        model.save(registry.file_of(name := state.next_name()))
        state.entries.append(Entry(name, state.champion, datetime.now(UTC), name, "", domain))
        state.install(name, domain)

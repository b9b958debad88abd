"""GCCED's graph and context encoder, and its training where torch is installed."""

import numpy as np
import pytest
from scipy import sparse

from ml.danmaku.examples import Examples
from ml.danmaku.gcced.encoding import encode
from ml.danmaku.gcced.graph import WordGraph, learn_graph
from ml.danmaku.pools import Pools


def test_the_graph_joins_words_that_keep_the_same_company():
    texts = [f"{pet} {act}" for pet in ("cat", "dog") for act in ("sleeps", "eats", "plays")]
    texts += [f"{car} {act}" for car in ("bus", "van") for act in ("stops", "turns", "brakes")]

    graph, _ = learn_graph([*texts * 2, "rare"])

    neighbours = graph.edges[[graph.words.index("cat")]].indices
    assert {graph.words[number] for number in neighbours} == {"cat", "dog"}
    assert (graph.edges != graph.edges.T).nnz == 0
    assert "rare" not in graph.words


def test_context_is_the_known_words_of_the_seconds_around_in_the_same_pool():
    edges = np.eye(5, dtype=np.float32)
    edges[1, 2] = edges[2, 1] = 1
    graph = WordGraph(["", "cat", "dog", "bus", "van"], sparse.csr_array(edges))
    texts = ["cat", "dog unheard", "bus", "van", "van", "van"]
    pools = Pools.of(texts, [0, 0, 0, 0, 1, 0], [0, 1000, 2500, 4000, 0, None])

    found = encode(pools, graph)

    assert found.context[found.slot_of[[0, 5]]].toarray().tolist() == [[0, 1, 1, 1, 0], [0] * 5]
    assert found.distances[0].tolist() == [1, 1, 1]


@pytest.mark.parametrize("has_context", [True, False])
def test_only_with_context_does_it_learn_that_a_word_is_out_of_place(has_context):
    pytest.importorskip("torch")
    from ml.danmaku.gcced.training import train_gcced

    topics = ["cat purrs", "bus stops"]
    rows = [(topics[(pool + (n == 0)) % 2], pool, n * 100) for pool in range(20) for n in range(2)]
    rows += [(f"about {topics[pool % 2].split()[0]}s", pool, 500) for pool in range(20)]
    pools = Pools.of(*zip(*rows, strict=True))
    examples = Examples.of(pools, ["noise", "keep"] * 20 + [""] * 20)

    model = train_gcced(examples, *learn_graph(pools.wordings * 3), has_context=has_context)

    is_right = (model.predict(pools)[:40, 0] < 0.5) == examples.is_noise[:40]
    assert is_right.mean() == (1 if has_context else 0.5)

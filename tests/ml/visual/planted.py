"""Invented pictures and comments, in which ten concepts each draw a word of their own."""

import numpy as np

CONCEPTS, WORDS, LINKS = 200, 40, 10


def planted_reactions(picture_count, seed):
    """The words, what a noisy detector saw, the words' counts, and the cause of the first ten."""
    random = np.random.default_rng(seed)
    causes = random.choice(CONCEPTS, LINKS, replace=False)
    popularity = np.ones(CONCEPTS)
    popularity[causes] = 20
    shown = random.choice(CONCEPTS, picture_count, p=popularity / popularity.sum())
    is_shown = np.eye(CONCEPTS)[shown]
    detected = 0.6 * is_shown + 0.4 * random.dirichlet(np.full(CONCEPTS, 0.02), picture_count)
    odds = np.tile(random.permutation(1 / np.arange(3, WORDS + 3)), (picture_count, 1))
    odds[:, :LINKS] *= 1 + 9 * is_shown[:, causes]
    counts = random.multinomial(20, odds / odds.sum(axis=1, keepdims=True))
    return [f"word {number}" for number in range(WORDS)], detected, counts.astype(float), causes

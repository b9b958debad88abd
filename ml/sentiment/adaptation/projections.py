"""Two more ways to give each feature a short vector that means the same in both domains."""

import numpy as np
from sklearn.utils.extmath import randomized_svd

from ml.arrays import Floats
from ml.sentiment.adaptation.domains import Domains

SIZE = 50
MAX_CORRESPONDENCE_TEXTS = 4_000


def themes(domains: Domains) -> Floats:
    """Latent semantic analysis. Its first axis only says how common a text's words are."""
    _, _, axes = randomized_svd(domains.weighted, SIZE + 1, n_iter=4, random_state=0)
    return np.asarray(axes[1:].T)


def correspondences(domains: Domains) -> Floats:
    """Structural correspondence learning (Blitzer et al., 2007), with ridge pivot predictors."""
    some = np.random.default_rng(0).permutation(domains.both.shape[0])[:MAX_CORRESPONDENCE_TEXTS]
    has_pivot = domains.both[some][:, domains.pivots].toarray()
    others = domains.weighted[some]
    others.data[np.isin(others.indices, domains.pivots)] = 0
    likeness = (others @ others.T).toarray() + np.eye(len(some), dtype=np.float32)
    predictors = others.T @ np.linalg.solve(likeness, has_pivot - has_pivot.mean(axis=0))
    axes, _, _ = randomized_svd(predictors.clip(0), SIZE, n_iter=4, random_state=0)
    return np.asarray(axes)

"""Sentiment of comments: `load_model().score(texts)`."""

from ml.sentiment.loading import load_model
from ml.sentiment.scorer import Score, Scorer

__all__ = ["Score", "Scorer", "load_model"]

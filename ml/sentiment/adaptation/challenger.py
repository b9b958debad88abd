"""A challenger for one domain, which is taught by none of that domain's labels."""

from collections.abc import Sequence

from ml.sentiment.adaptation.domains import Domains
from ml.sentiment.adaptation.estimator import Adapter
from ml.sentiment.amending import amend
from ml.sentiment.linear import AmendedModel
from ml.sentiment.model import Model, class_numbers


def adapt_champion(champion: Model, source: dict[str, str], target: Sequence[str]) -> AmendedModel:
    """Amend the champion toward what it and an adapted model together make of the target.

    `source` has other domains' folded texts, with their labels.
    """
    adapted = Adapter().fit(Domains.of(list(source), class_numbers(list(source.values())), target))
    together = champion.predict(target).polarity + adapted.predict(target).polarity
    return amend(champion, target, together.argmax(axis=1))

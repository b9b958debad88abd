"""Learns from a user's labels without torch, and promotes the result only if it is better."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from scipy.stats import binomtest

from ml.sentiment.amending import amend
from ml.sentiment.behaviour import check_behaviour
from ml.sentiment.examples import MIN_LABELS, split, usable_labels
from ml.sentiment.linear import AmendedModel
from ml.sentiment.loading import load_model
from ml.sentiment.metrics import macro_f1
from ml.sentiment.model import Model, class_numbers
from ml.sentiment.registry import SHIPPED_NAME, Entry, Registry
from ml.sentiment.scorer import Scorer

# The greatest chance that luck alone explains a win.
SIGNIFICANCE = 0.05
# Of each kind, against the shipped model, so that small losses cannot add up over promotions.
BEHAVIOUR_SLACK = 1

# From the champion and the labels that are not held out.
Trainer = Callable[[Model, dict[str, str]], AmendedModel]


@dataclass(frozen=True)
class Verdict:
    is_promoted: bool
    summary: str


@dataclass(frozen=True)
class Domain:
    """A category or a platform, in a contest for a model of its own."""

    name: str
    holders: dict[str, str]
    """Each labelled text that a winner would take over, with the name of its model today."""


def challenge(texts: Sequence[str], labels: Sequence[str], models_dir: Path) -> Verdict:
    """Train a challenger on three quarters of the labels, and judge it on the rest.

    Where a text has several labels the last counts, so pass corrections after files.
    """

    def train(champion: Model, training: dict[str, str]) -> AmendedModel:
        return amend(champion, list(training), class_numbers(list(training.values())))

    return contest(train, usable_labels(texts, labels), models_dir)


def contest(
    train: Trainer, labelled: dict[str, str], models_dir: Path, domain: Domain | None = None
) -> Verdict:
    """The rule of promotion, for all comments or for one domain's."""
    at_stake = {text: labelled[text] for text in domain.holders} if domain else labelled
    training, held_out = split(at_stake)
    if len(at_stake) < MIN_LABELS or not training or not held_out:
        return Verdict(
            False,
            f"The champion stays: training needs {MIN_LABELS} distinct labelled Chinese texts, "
            f"and there are {len(at_stake)}.",
        )
    registry = Registry(models_dir)
    with registry.editing() as state:
        grounds = [*sorted(labelled.items()), *([(domain.name, state.champion)] if domain else [])]
        digest = hashlib.sha256(msgspec.json.encode(grounds)).hexdigest()
        # These also keep a model that was rolled back from returning the next night.
        if made := [entry.name for entry in state.entries if entry.labels_digest == digest]:
            return Verdict(False, f"The champion stays: these very labels made {made[0]}.")
        if digest in state.retired_digests:
            return Verdict(False, "The champion stays: these very labels made a retired model.")

        champion = load_model(state.champion, models_dir)
        model = train(champion.chinese, training)
        challenger = Scorer("challenger", model, champion.english)
        holders = domain.holders if domain else dict.fromkeys(held_out, state.champion)
        today = _sentiments({text: holders[text] for text in held_out}, models_dir)
        verdict = _judge(challenger, today, held_out)
        if not verdict.is_promoted:
            return verdict

        name = state.next_name()
        model.amendment.save(registry.file_of(name))
        now, place = datetime.now(UTC), domain.name if domain else None
        state.entries.append(Entry(name, state.champion, now, digest, verdict.summary, place))
        state.install(name, place)
    return Verdict(True, f"Promoted {name}: {verdict.summary}")


def _sentiments(holders: dict[str, str], models_dir: Path) -> list[str | None]:
    """What its own model makes of each text."""
    texts = list(holders)
    scores = {name: load_model(name, models_dir).score(texts) for name in set(holders.values())}
    return [scores[name][row].sentiment for row, name in enumerate(holders.values())]


def _judge(challenger: Scorer, old: list[str | None], held_out: dict[str, str]) -> Verdict:
    truth = list(held_out.values())
    new = [score.sentiment for score in challenger.score(list(held_out))]
    mended = sum(a == label != b for a, label, b in zip(new, truth, old, strict=True))
    broken = sum(a != label == b for a, label, b in zip(new, truth, old, strict=True))
    new_f1, old_f1 = macro_f1(truth, new), macro_f1(truth, old)
    figures = (
        f"on {len(truth)} held-out labels the challenger mended {mended} and broke {broken} "
        f"(macro-F1 {new_f1:.3f} against {old_f1:.3f})"
    )
    luck = binomtest(mended, mended + broken, alternative="greater").pvalue if mended else 1
    if new_f1 <= old_f1 or luck > SIGNIFICANCE:
        return Verdict(False, f"The champion stays: {figures}, which is no clear win.")

    losses = check_behaviour(load_model(SHIPPED_NAME)) - check_behaviour(challenger)
    failed = [kind for kind, lost in losses.items() if lost > BEHAVIOUR_SLACK]
    if failed:
        kinds = ", ".join(failed)
        return Verdict(False, f"The champion stays: {figures}, but failed the checks of {kinds}.")
    return Verdict(True, f"{figures}, and passed the behaviour checks.")

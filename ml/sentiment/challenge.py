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


def challenge(texts: Sequence[str], labels: Sequence[str], models_dir: Path) -> Verdict:
    """Train a challenger on three quarters of the labels, and judge it on the rest.

    Where a text has several labels the last counts, so pass corrections after files.
    """

    def train(champion: Model, training: dict[str, str]) -> AmendedModel:
        return amend(champion, list(training), class_numbers(list(training.values())))

    return contest(train, usable_labels(texts, labels), models_dir)


def contest(
    train: Trainer, labelled: dict[str, str], models_dir: Path, domain: str | None = None
) -> Verdict:
    """The rule of promotion, for all comments or for one domain's."""
    training, held_out = split(labelled)
    if len(labelled) < MIN_LABELS or not training or not held_out:
        return Verdict(
            False,
            f"The champion stays: training needs {MIN_LABELS} distinct labelled Chinese texts, "
            f"and there are {len(labelled)}.",
        )
    registry = Registry(models_dir)
    with registry.editing() as state:
        grounds = [*sorted(labelled.items()), *([(domain, state.champion)] if domain else [])]
        digest = hashlib.sha256(msgspec.json.encode(grounds)).hexdigest()
        # This is also what keeps a model that was rolled back from returning the next night.
        if made := [entry.name for entry in state.entries if entry.labels_digest == digest]:
            return Verdict(False, f"The champion stays: these very labels made {made[0]}.")

        champion = load_model(state.champion, models_dir)
        model = train(champion.chinese, training)
        holder = state.domains.get(domain or "", state.champion)
        challenger = Scorer("challenger", model, champion.english)
        verdict = _judge(challenger, load_model(holder, models_dir), held_out)
        if not verdict.is_promoted:
            return verdict

        name = f"v{len(state.entries) + 1}"
        model.amendment.save(registry.file_of(name))
        now = datetime.now(UTC)
        state.entries.append(Entry(name, holder, now, digest, verdict.summary, domain))
        state.install(name, domain)
    return Verdict(True, f"Promoted {name}: {verdict.summary}")


def _judge(challenger: Scorer, champion: Scorer, held_out: dict[str, str]) -> Verdict:
    texts, truth = list(held_out), list(held_out.values())
    new, old = ([each.sentiment for each in model.score(texts)] for model in (challenger, champion))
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

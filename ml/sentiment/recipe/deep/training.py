"""The resumable training loop that teachers and the student share."""

import logging
import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch.nn import functional

from storage.drafts import private_draft

log = logging.getLogger(__name__)

SEED = 0
CHECKPOINT_SECONDS = 180
WARM_UP_SHARE = 0.06

Batch = list[int]


def batches_by_length(lengths: Sequence[int], size: int, epochs: int) -> list[Batch]:
    """Row numbers in shuffled batches of like length, so that little work goes on padding."""
    chance = random.Random(SEED)
    batches: list[Batch] = []
    for _ in range(epochs):
        order = sorted(range(len(lengths)), key=lambda row: (lengths[row], chance.random()))
        epoch = [order[start : start + size] for start in range(0, len(order), size)]
        chance.shuffle(epoch)
        batches += epoch
    return batches


def fit(
    network: torch.nn.Module,
    optimizers: Sequence[torch.optim.Optimizer],
    batches: Sequence[Batch],
    loss_of: Callable[[Batch], torch.Tensor],
    checkpoint: Path,
    stop_at: int | None = None,
) -> None:
    """Take one step a batch, going on from the checkpoint if there is one."""
    last = stop_at or len(batches)
    peak_rates = [group["lr"] for optimizer in optimizers for group in optimizer.param_groups]
    done = 0
    if checkpoint.exists():
        state = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(state["network"])
        for optimizer, saved in zip(optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(saved)
        done = state["done"]

    groups = [group for optimizer in optimizers for group in optimizer.param_groups]
    network.train()
    saved_at, losses = time.monotonic(), []
    for step in range(done + 1, last + 1):
        torch.manual_seed(SEED + step)  # A resumed run drops out the same units.
        for group, peak in zip(groups, peak_rates, strict=True):
            group["lr"] = peak * _rate_share(step / (len(batches) + 1))
        loss = loss_of(batches[step - 1])
        torch.autograd.backward(loss)
        dense = [p for p in network.parameters() if p.grad is not None and not p.grad.is_sparse]
        torch.nn.utils.clip_grad_norm_(dense, 1.0)
        for optimizer in optimizers:
            optimizer.step()
            optimizer.zero_grad()
        losses.append(loss.item())
        if step == last or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            state = {"network": network.state_dict(), "done": step}
            state["optimizers"] = [optimizer.state_dict() for optimizer in optimizers]
            with private_draft(checkpoint) as draft:
                torch.save(state, draft)
            mean_loss = sum(losses) / len(losses)
            log.info("%s: step %d of %d, loss %.3f", checkpoint.stem, step, last, mean_loss)
            saved_at, losses = time.monotonic(), []
    network.eval()


def flag_loss(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """Binary cross-entropy in which a NaN target, a flag that nobody judged, costs nothing."""
    is_judged = (~targets.isnan()).float()
    return functional.binary_cross_entropy_with_logits(logits, targets.nan_to_num(), is_judged)


def _rate_share(progress: float) -> float:
    return min(progress / WARM_UP_SHARE, (1 - progress) / (1 - WARM_UP_SHARE))

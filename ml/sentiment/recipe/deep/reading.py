"""Has a teacher read texts, and keeps what it made of each so that none is read twice."""

import logging
from collections.abc import Sequence
from pathlib import Path

import torch
from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic

from ml.sentiment.recipe.deep.teacher import Teacher
from ml.sentiment.recipe.deep.training import batches_by_length
from storage.drafts import private_draft

log = logging.getLogger(__name__)

TEXTS_PER_FILE = 2_000
BATCH_SIZE = 32


class Reader:
    """A teacher in int8, which takes half the time, and a folder of its readings."""

    def __init__(self, teacher: Teacher, folder: Path) -> None:
        layers = {"encoder.encoder": per_channel_dynamic_qconfig}
        self._teacher = quantize_dynamic(teacher, layers, inplace=True)
        self._folder = folder
        self._rows: dict[str, torch.Tensor] = {}
        folder.mkdir(exist_ok=True)
        for path in folder.glob("*.pt"):
            self._rows.update(zip(*torch.load(path, weights_only=True), strict=True))

    def read(self, folded: Sequence[str]) -> torch.Tensor:
        """A vector for each text."""
        unread = [text for text in dict.fromkeys(folded) if text not in self._rows]
        for start in range(0, len(unread), TEXTS_PER_FILE):
            texts = unread[start : start + TEXTS_PER_FILE]
            rows = self._outputs(texts)
            with private_draft(self._folder / f"{len(self._rows)}.pt") as draft:
                torch.save((texts, rows), draft)
            self._rows.update(zip(texts, rows, strict=True))
            log.info("%s: read %d of %d", self._folder.name, start + len(texts), len(unread))
        return torch.stack([self._rows[text] for text in folded]).float()

    @torch.inference_mode()
    def _outputs(self, folded: Sequence[str]) -> torch.Tensor:
        tokens = self._teacher.tokenize(folded)
        batches = batches_by_length([len(ids) for ids in tokens], BATCH_SIZE, epochs=1)
        outputs = [
            self._teacher(self._teacher.pad([tokens[row] for row in batch]))[1] for batch in batches
        ]
        order = torch.tensor([row for batch in batches for row in batch])
        return torch.cat(outputs)[order.argsort()].half()

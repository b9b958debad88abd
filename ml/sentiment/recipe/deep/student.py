"""The student: a network small enough to score a night's comments on two cores."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional

from ml.sentiment.distilled import ID_TYPE, OUTPUT_COUNT, OUTPUT_CUTS, UNKNOWN_ID, WordIds
from ml.sentiment.recipe.deep.lessons import Lessons
from ml.sentiment.recipe.deep.training import SEED, Batch, batches_by_length, fit, flag_loss

WORD_SIZE = 96
STATE_SIZE = 80
SUMMARY_SIZE = 128
DROPOUT = 0.2
WORD_DROPOUT = 0.04
EPOCHS = 3
BATCH_SIZE = 128
LEARNING_RATE = 4e-3
OWN_VECTOR_RATE = 1.5e-2
HINT_WEIGHT = 0.5
FLAG_WEIGHT = 6


class Student(nn.Module):
    """A word's vector is a map of what the teachers make of that word, plus a part of its own.

    The first lets a word that is rare in comments borrow from words that mean the same.
    """

    def __init__(self, word_meanings: torch.Tensor, hint_size: int) -> None:
        super().__init__()
        torch.manual_seed(SEED)
        self.word_meanings = functional.pad(word_meanings, (0, 0, 1, 0))  # Row 0 is UNKNOWN_ID.
        self.from_meaning = nn.Linear(word_meanings.shape[1], WORD_SIZE)
        self.own_vectors = nn.Parameter(torch.zeros(len(self.word_meanings), WORD_SIZE))
        self.lstm = nn.LSTM(WORD_SIZE, STATE_SIZE, bidirectional=True)
        self.summary = nn.Linear(4 * STATE_SIZE, SUMMARY_SIZE)
        self.head = nn.Linear(SUMMARY_SIZE, OUTPUT_COUNT)
        self.hint = nn.Linear(4 * STATE_SIZE, hint_size)
        self.dropout = nn.Dropout(DROPOUT)

    def word_vectors(self, ids: torch.Tensor) -> torch.Tensor:
        borrowed = self.from_meaning(functional.embedding(ids, self.word_meanings))
        return borrowed + functional.embedding(ids, self.own_vectors)

    def forward(self, ids: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """From ids by position and text: logits, and a guess at the teacher's sentence vector."""
        states, _ = self.lstm(self.dropout(self.word_vectors(ids)))
        pooled = torch.cat([states.max(0).values, states.mean(0)], dim=1)
        return self.head(self.summary(self.dropout(pooled)).relu()), self.hint(pooled)


def train_student(
    vocabulary: Sequence[str], word_meanings: torch.Tensor, lessons: Lessons, checkpoint: Path
) -> Student:
    """Train the student, or load it if that is done."""
    student = Student(word_meanings, lessons.hint.shape[1])
    word_ids = WordIds(vocabulary)
    encoded = [word_ids.encode(text) for text in lessons.texts]

    def loss_of(batch: Batch) -> torch.Tensor:
        width = max(len(encoded[row]) for row in batch)
        padded = bytearray().join(encoded[row].ljust(width, b"\0") for row in batch)
        ids = torch.frombuffer(padded, dtype=torch.uint16).long().view(len(batch), -1).T
        if len(ids) > 4:  # A short text may hang on any one word.
            ids = ids.masked_fill(torch.rand(ids.shape) < WORD_DROPOUT, UNKNOWN_ID)
        logits, hint = student(ids)
        polarity, emotion, flags = logits.tensor_split(OUTPUT_CUTS, dim=1)
        hint_gaps = hint - lessons.hint[batch].where(~lessons.hint[batch].isnan(), hint.detach())
        return (
            functional.cross_entropy(polarity, lessons.polarity[batch])
            + functional.cross_entropy(polarity[:, ::2], lessons.leaning[batch])
            + functional.cross_entropy(emotion, lessons.emotion[batch])
            + FLAG_WEIGHT * flag_loss(flags, lessons.flags[batch])
            + HINT_WEIGHT * hint_gaps.square().mean()
        )

    shared = [weights for weights in student.parameters() if weights is not student.own_vectors]
    groups = [
        {"params": shared, "lr": LEARNING_RATE},
        {"params": [student.own_vectors], "lr": OWN_VECTOR_RATE},
    ]
    lengths = [len(ids) // ID_TYPE.itemsize for ids in encoded]
    batches = batches_by_length(lengths, BATCH_SIZE, EPOCHS)
    fit(student, torch.optim.AdamW(groups, fused=True), batches, loss_of, checkpoint)
    return student

"""The student's deep half: a network small enough to score a night's comments on two cores."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional

from ml.sentiment.distilled import ID_TYPE, OUTPUT_COUNT, OUTPUT_CUTS, UNKNOWN_ID, WordIds
from ml.sentiment.recipe.deep.lessons import Lessons
from ml.sentiment.recipe.deep.training import SEED, Batch, batches_by_length, fit, flag_loss
from ml.text.words import segmenter

WORD_SIZE = 96
STATE_SIZE = 80
SUMMARY_SIZE = 128
SPELLING_LENGTH = 4
# At full strength, the teachers' vectors drown what the labels say of a word.
MEANING_SHARE = 0.15
SPELLING_SHARE = 0.5
DROPOUT = 0.15
WORD_DROPOUT = 0.05
EPOCHS = 3
BATCH_SIZE = 128
LEARNING_RATE = 3e-3
VECTOR_RATE = 0.2
FLAG_WEIGHT = 4


class Student(nn.Module):
    """A word's vector sums a part of its own, its characters', and what the teachers make of it.

    The last two let a word that is rare in comments borrow from words like it.
    """

    def __init__(self, vocabulary: Sequence[str], meanings: torch.Tensor) -> None:
        super().__init__()
        torch.manual_seed(SEED)
        self.meanings = functional.pad(meanings, (0, 0, 1, 0))  # Row 0 is UNKNOWN_ID.
        self.spellings = _spellings(vocabulary)
        self.from_meaning = nn.Linear(meanings.shape[1], WORD_SIZE)
        self.own_vectors = nn.Parameter(torch.zeros(len(self.meanings), WORD_SIZE))
        self.character_vectors = nn.Parameter(torch.zeros(len(self.meanings), WORD_SIZE))
        self.lstm = nn.LSTM(WORD_SIZE, STATE_SIZE, bidirectional=True)
        self.summary = nn.Linear(4 * STATE_SIZE, SUMMARY_SIZE)
        self.head = nn.Linear(SUMMARY_SIZE, OUTPUT_COUNT)
        self.dropout = nn.Dropout(DROPOUT)

    def word_vectors(self, ids: torch.Tensor) -> torch.Tensor:
        characters = functional.embedding(
            self.spellings[ids], self.character_vectors, UNKNOWN_ID, sparse=True
        )
        vectors: torch.Tensor = MEANING_SHARE * self.from_meaning(self.meanings[ids])
        own = functional.embedding(ids, self.own_vectors, sparse=True)
        return vectors + SPELLING_SHARE * characters.sum(dim=1) + own

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        """Logits, from ids by position and text."""
        distinct, places = ids.unique(return_inverse=True)
        vectors = functional.embedding(places, self.dropout(self.word_vectors(distinct)))
        states, _ = self.lstm(vectors)
        pooled = torch.cat([states.amax(0), states.mean(0)], dim=1)
        logits: torch.Tensor = self.head(self.summary(self.dropout(pooled)).relu())
        return logits


def train_student(
    vocabulary: Sequence[str], meanings: torch.Tensor, lessons: Lessons, checkpoint: Path
) -> Student:
    """Train the student, or load it if that is done."""
    student = Student(vocabulary, meanings)
    word_ids = WordIds(vocabulary)
    encoded = [word_ids.encode(segmenter().cut(text)) for text in lessons.texts]

    def loss_of(batch: Batch) -> torch.Tensor:
        width = max(len(encoded[row]) for row in batch)
        padded = bytearray().join(encoded[row].ljust(width, b"\0") for row in batch)
        ids = torch.frombuffer(padded, dtype=torch.uint16).long().view(len(batch), -1).T
        if len(ids) > 4:  # A short text may hang on any one word.
            ids = ids.masked_fill(torch.rand(ids.shape) < WORD_DROPOUT, UNKNOWN_ID)
        polarity, emotion, flags = student(ids).tensor_split(OUTPUT_CUTS, dim=1)
        return (
            functional.cross_entropy(polarity, lessons.polarity[batch])
            + functional.cross_entropy(polarity[:, ::2], lessons.leaning[batch])
            + functional.cross_entropy(emotion, lessons.emotion[batch])
            + FLAG_WEIGHT * flag_loss(flags, lessons.flags[batch])
        )

    tables = [student.own_vectors, student.character_vectors]
    layers = [weights for layer in student.children() for weights in layer.parameters()]
    optimizers = [
        torch.optim.AdamW(layers, LEARNING_RATE, fused=True),
        # It touches only the rows of a batch's words.
        torch.optim.Adagrad(tables, VECTOR_RATE, initial_accumulator_value=1e-6),
    ]
    lengths = [len(ids) // ID_TYPE.itemsize for ids in encoded]
    fit(student, optimizers, batches_by_length(lengths, BATCH_SIZE, EPOCHS), loss_of, checkpoint)
    return student


def _spellings(vocabulary: Sequence[str]) -> torch.Tensor:
    """By id, the ids of a Chinese word's first characters, padded with UNKNOWN_ID."""
    id_of = {word: number for number, word in enumerate(vocabulary, start=1)}
    spelled = (w if len(w) > 1 and not w[0].isascii() else "" for w in ("", *vocabulary))
    padded = (word.ljust(SPELLING_LENGTH)[:SPELLING_LENGTH] for word in spelled)
    return torch.tensor([[id_of.get(each, UNKNOWN_ID) for each in word] for word in padded])

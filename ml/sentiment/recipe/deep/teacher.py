"""Teachers: pretrained transformers, fine-tuned on the labelled comments."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from ml.sentiment.model import POLARITIES
from ml.sentiment.recipe.corpora import Row
from ml.sentiment.recipe.deep.training import SEED, Batch, batches_by_length, fit, flag_loss
from ml.text.folding import clip, fold

FLAGS = ("question", "junk", "advert", "abuse")
MAX_CHARACTERS = 80
BATCH_SIZE = 24
LAYER_RATE_DECAY = 0.9


@dataclass(frozen=True)
class Plan:
    """How much of a pretrained model to keep and to train. Both are cut to suit a CPU."""

    name: str
    pretrained: str
    layers: int
    frozen_layers: int
    epochs: int
    learning_rate: float
    stop_at: int | None = None
    """The step at which to stop short of the last batch."""


BERT = Plan("bert", "google-bert/bert-base-chinese", 8, 4, 1, 1.5e-4, stop_at=1229)
MINILM = Plan(
    "minilm", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 12, 2, 1, 2e-4
)


class Teacher(torch.nn.Module):
    """An encoder, averaged over its tokens, under one head for polarity and the flags."""

    def __init__(self, plan: Plan) -> None:
        super().__init__()
        torch.manual_seed(SEED)
        self.tokenizer = AutoTokenizer.from_pretrained(plan.pretrained)
        self.encoder = AutoModel.from_pretrained(
            plan.pretrained,
            num_hidden_layers=plan.layers,
            add_pooling_layer=False,
            hidden_dropout_prob=0.0,  # Too few epochs to overfit.
            attention_probs_dropout_prob=0.0,
        )
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, len(POLARITIES + FLAGS))
        self.head.bias.data[len(POLARITIES) :] = -3.5  # Flags are rare.
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[: plan.frozen_layers].requires_grad_(False)

    def tokenize(self, folded: Sequence[str]) -> list[list[int]]:
        """Token ids of folded texts."""
        return list(self.tokenizer([clip(text, MAX_CHARACTERS) for text in folded])["input_ids"])

    def pad(self, tokens: Sequence[list[int]]) -> torch.Tensor:
        """One batch of token ids as a rectangle."""
        rows = [torch.tensor(ids) for ids in tokens]
        return torch.nn.utils.rnn.pad_sequence(rows, True, self.tokenizer.pad_token_id)

    def forward(self, ids: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Logits, and the vector that they were read from."""
        mask = ids != self.tokenizer.pad_token_id
        states = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        meaning = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return self.head(meaning), meaning


def labelled_flags(rows: Sequence[Row]) -> torch.Tensor:
    """Each row's flags, with NaN for one that its data set does not judge."""
    return torch.tensor([[float(row.get(flag, "nan")) for flag in FLAGS] for row in rows])


def train_teacher(plan: Plan, rows: Sequence[Row], work: Path) -> Teacher:
    """Fine-tune a teacher, or load it if that is done."""
    teacher = Teacher(plan)
    tokens = teacher.tokenize([fold(row["text"]) for row in rows])
    polarity = torch.tensor([POLARITIES.index(row["label"]) for row in rows])
    flags = labelled_flags(rows)

    def loss_of(batch: Batch) -> torch.Tensor:
        logits, _ = teacher(teacher.pad([tokens[row] for row in batch]))
        polarity_logits, flag_logits = logits.split([len(POLARITIES), len(FLAGS)], dim=1)
        polarity_loss = functional.cross_entropy(polarity_logits, polarity[batch])
        return polarity_loss + 2 * flag_loss(flag_logits, flags[batch])

    top_down = reversed(teacher.encoder.encoder.layer[plan.frozen_layers :])
    groups = [{"params": teacher.head.parameters(), "lr": 5 * plan.learning_rate}] + [
        {"params": layer.parameters(), "lr": plan.learning_rate * LAYER_RATE_DECAY**depth}
        for depth, layer in enumerate(top_down)
    ]
    batches = batches_by_length([len(ids) for ids in tokens], BATCH_SIZE, plan.epochs)
    optimizer = torch.optim.AdamW(groups, fused=True)
    fit(teacher, [optimizer], batches, loss_of, work / f"{plan.name}.pt", plan.stop_at)
    return teacher

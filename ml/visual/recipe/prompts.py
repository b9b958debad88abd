"""Runs SigLIP's text tower over the prompts. It needs the deep extra, and sentencepiece."""

import numpy as np
import torch
from transformers import AutoTokenizer, SiglipTextModel

from ml.visual.arrays import unit
from ml.visual.bank import PLAIN_PROMPTS, PROMPTS, prompt
from ml.visual.encoder.shape import MODEL
from ml.visual.ontology import nouns, pairs

_BATCH = 16
# SigLIP reads the last position, so every prompt is padded as in its training.
_LENGTH = 64


def write_prompts() -> None:
    names = [*nouns(), *(pair.name for pair in pairs())]
    plain = [text for texts in PLAIN_PROMPTS.values() for text in texts]
    texts = [*map(prompt, names), *plain]
    tokenise, tower = AutoTokenizer.from_pretrained(MODEL), SiglipTextModel.from_pretrained(MODEL)
    ids = tokenise(texts, padding="max_length", max_length=_LENGTH, return_tensors="pt").input_ids
    with torch.inference_mode():
        vectors = torch.cat([tower(input_ids=batch).pooler_output for batch in ids.split(_BATCH)])
    np.savez_compressed(PROMPTS, texts=texts, vectors=unit(vectors.numpy()).astype(np.float16))

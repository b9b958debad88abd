"""The plain way to embed pictures: transformers in float32. benchmarks/visual.py runs this.

python benchmarks/visual_peer.py OUT.npy PICTURE...

It prints the seconds that the pictures took once the model was loaded: by the clock, then of CPU.
"""

import sys
import time

import numpy as np
import torch
from PIL import Image
from transformers import SiglipImageProcessor, SiglipVisionModel

MODEL = "google/siglip-base-patch16-224"
TAPPED_LAYER = 9
BATCH = 8

out, *files = sys.argv[1:]
prepare = SiglipImageProcessor.from_pretrained(MODEL)
tower = SiglipVisionModel.from_pretrained(MODEL, dtype=torch.float32)
started, cpu_started, embeddings = time.perf_counter(), time.process_time(), []
for first in range(0, len(files), BATCH):
    pictures = [Image.open(file).convert("RGB") for file in files[first : first + BATCH]]
    with torch.inference_mode():
        result = tower(**prepare(pictures, return_tensors="pt"), output_hidden_states=True)
        tapped = result.hidden_states[TAPPED_LAYER]
        texture = torch.nn.functional.layer_norm(tapped, tapped.shape[-1:]).mean(dim=1)
        embeddings.append(torch.stack([result.pooler_output, texture], dim=1))
print(time.perf_counter() - started, time.process_time() - cpu_started)
np.save(out, torch.cat(embeddings).numpy())

"""Trains one shipped noise model again, over its file."""

import argparse
from pathlib import Path

from ml.danmaku.loading import SHIPPED, save_denoiser
from ml.danmaku.recipe.corpus import read_lines, training_lines
from ml.danmaku.recipe.shipped import FOLDS, learn_background, train_gcced, train_linear
from ml.sentiment.recipe.corpora import Corpora

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model", choices=SHIPPED, help="gcced needs the deep extra")
parser.add_argument("data", type=Path, help="the folder of the model card's data sets")
parser.add_argument("more", type=Path, nargs="+", help="further videos, as `danmaku score` prints")
arguments = parser.parse_args()

corpora = Corpora(arguments.data)
lines = training_lines(corpora, [line for path in arguments.more for line in read_lines(path)])
if arguments.model == "gcced":
    denoiser = train_gcced(lines)
else:
    denoiser, figures = train_linear(lines, learn_background(corpora))
    for videos, measured in zip([("all",), *FOLDS], figures, strict=True):
        print(*videos, measured)
save_denoiser(denoiser, SHIPPED[arguments.model])
print(f"{sum(bool(line.label) for line in lines):,} labels; threshold {denoiser.threshold}")

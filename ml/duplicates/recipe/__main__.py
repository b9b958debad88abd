"""Trains the shipped hasher again, over its file."""

import argparse
from pathlib import Path

from ml.duplicates.hashers import SMVH
from ml.duplicates.places import SHIPPED
from ml.duplicates.recipe.corpus import training_examples

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path, help="the folder of the data sets in docs/duplicates.md")

examples = training_examples(parser.parse_args().data)
SMVH().fit(*examples).network_.save(SHIPPED)
print(f"Trained on {len(examples.features):,} pictures.")

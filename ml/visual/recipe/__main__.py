"""Makes one of the shipped files again."""

import argparse
from pathlib import Path

import numpy as np

from ml.visual.encoder.weights import RANGES
from ml.visual.recipe.ranges import measure_ranges
from ml.visual.recipe.training import fit_heads, read_mvsa, read_oasis
from ml.visual.sightings import Sightings
from storage.settings import Settings

parser = argparse.ArgumentParser(description=__doc__)
parts = parser.add_subparsers(dest="part", required=True)
parts.add_parser("prompts", help="needs the deep extra and sentencepiece")
parts.add_parser("ranges").add_argument("files", type=Path, nargs="+", help="pictures or clips")
parts.add_parser("heads").add_argument("images", type=Path, help="holds oasis.tsv and mvsa.tsv")
arguments = parser.parse_args()

if arguments.part == "prompts":
    from ml.visual.recipe.prompts import write_prompts

    write_prompts()
elif arguments.part == "ranges":
    np.savez_compressed(RANGES, allow_pickle=False, **measure_ranges(Settings(), arguments.files))
else:
    store = Sightings(Settings())
    fit_heads(read_oasis(arguments.images, store), read_mvsa(arguments.images, store)).save()

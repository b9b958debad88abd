"""How the shipped noise models are made: `python -m ml.danmaku.recipe --help`."""

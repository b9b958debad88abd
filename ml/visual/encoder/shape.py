"""What the encoder takes and gives."""

MODEL = "google/siglip-base-patch16-224"
# Built graphs and stored embeddings carry this: change it with the graph or its ranges.
VERSION = "siglip-base-1"
PIXELS = "pixels"
SIDE = 224
WIDTH = 768
# Tokens merged away in each layer. Early layers keep all 196: merging there loses the most.
MERGES = (0, 0, 0, 0, 0, 32, 0, 32, 0, 32, 24, 24)
# The layer whose average token is kept too. It still knows light and texture; the last does not.
TAPPED_LAYER = 9

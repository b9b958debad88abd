"""Says what a video is about, as Wikidata items. docs/topics.md explains the steps."""

from pathlib import Path

MODELS = Path(__file__).with_name("models")

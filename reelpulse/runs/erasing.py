"""The run that carries out the erasures which have been asked for."""

from ml.sentiment.registry import Registry
from reelpulse.output import stderr
from reelpulse.runs.follow import run_night, run_or_warn
from reelpulse.runs.launch import launcher
from storage import erasure
from storage.errors import ReelpulseError
from storage.settings import Settings


def run_erasures(settings: Settings) -> None:
    """A night without a crawl. If that deleted a model, another is trained on what is left."""
    registry = Registry(settings.models_dir)
    models = registry.read().entries
    with launcher(settings) as runs:
        try:
            run_night(settings, runs, crawl=False)
        except ReelpulseError as error:
            if erasure.unfinished(settings):
                raise ReelpulseError(f"{error} The next good run finishes the erasure.") from None
            stderr.print(f"Warning: {error}")
        kept = registry.read().entries
        if deleted := ", ".join(model.name for model in models if model not in kept):
            stderr.print(f"Deleted the sentiment model(s) that had learnt from them: {deleted}.")
            run_or_warn(settings, runs, "training")
            stderr.print(f"The champion is {registry.read().champion}. The next runs rescore.")

"""The home's reaction model, in a file, so that commands use it without a server."""

import numpy as np

from ml.arrays import load_arrays, save_arrays
from ml.visual.places import model_version, reactions_file
from ml.visual.reactions.bayes import ReactionModel, TooLittleDataError
from storage.settings import Settings


def save_reactions(settings: Settings, learnt: ReactionModel | TooLittleDataError) -> None:
    """Keep the model, or in its place the reason why there is none."""
    fields = vars(learnt) if isinstance(learnt, ReactionModel) else {"reason": str(learnt)}
    arrays = {name: np.asarray(value) for name, value in fields.items()}
    save_arrays(reactions_file(settings), arrays | {"version": np.array(model_version())})


def load_reactions(settings: Settings) -> ReactionModel:
    """Raises `TooLittleDataError` if there is none."""
    path = reactions_file(settings)
    saved = load_arrays(path) if path.exists() else {}
    if str(saved.get("version")) != model_version():
        raise TooLittleDataError(
            "Reactions are learnt from your videos' posters and comments, and none are yet: "
            "collect some, then `reelpulse run`."
        )
    if "reason" in saved:
        raise TooLittleDataError(str(saved["reason"]))
    return ReactionModel(saved["words"].tolist(), saved["prior"], saved["links"], saved["baseline"])

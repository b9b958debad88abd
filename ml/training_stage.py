"""The training stage: the home's labelled files and corrections challenge the model in use."""

from ml.sentiment.challenge import challenge
from ml.sentiment.labels import read_label_folder
from storage.connections import select
from storage.settings import Settings


def challenge_champion(settings: Settings) -> str:
    """Train and judge a challenger, and say what became of it."""
    files = read_label_folder(settings.folder("labels"))
    corrections = select(
        settings,
        """
        select comments.text, corrections.sentiment
        from app.corrections inner join marts.fct_comments as comments using (platform, comment_id)
        order by corrections.corrected_at
        """,
    )
    # The last label of a text counts, so corrections come after files.
    texts = [*files.texts, *(row.text for row in corrections)]
    labels = [*files.labels, *(row.sentiment for row in corrections)]
    return challenge(texts, labels, settings.models_dir).summary

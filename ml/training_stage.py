"""The training stage: the home's labels, then each domain's comments, challenge the model."""

from functools import partial

from ml.sentiment.adaptation.challenger import adapt_champion
from ml.sentiment.adaptation.domains import MAX_TEXTS, UnadaptableError
from ml.sentiment.challenge import challenge, contest
from ml.sentiment.examples import MIN_LABELS, usable_labels
from ml.sentiment.labels import Labelled, read_label_folder
from ml.sentiment.linear import AmendedModel
from ml.sentiment.model import Model
from storage.connections import select
from storage.settings import Settings

_COMMENTS = """(
    select
        comments.text,
        comments.sentiment,
        comments.comment_date,
        array_remove(array['category:' || category, 'platform:' || platform], null) as domains
    from marts.fct_comments as comments
    left join marts.dim_videos as videos using (platform, video_id)
    where comments.sentiment is not null
) as comments"""


def challenge_champion(settings: Settings) -> str:
    """Train and judge a challenger, and say what became of it."""
    return challenge(*_labels(settings), settings.models_dir).summary


def challenge_by_domain(settings: Settings) -> list[str]:
    """The same for each category and platform that has enough labels to judge one by."""
    label_of = dict(zip(*_labels(settings), strict=True))
    domains = select(
        settings,
        f"""
        select domain, array_agg(distinct text) as texts
        from {_COMMENTS}, unnest(domains) as domain
        where text in (select unnest(%s::text[]))
        group by domain having count(distinct text) >= %s order by domain
        """,
        [list(label_of), MIN_LABELS],
    )
    summaries = []
    for domain, texts in domains:
        labelled = usable_labels(texts, [label_of[text] for text in texts])
        train = partial(_adapt, settings, domain, frozenset(labelled))
        try:
            summary = contest(train, labelled, settings.models_dir, domain).summary
        except UnadaptableError as error:
            summary = f"The champion stays. {error}"
        summaries.append(f"{domain}: {summary}")
    return summaries


def _labels(settings: Settings) -> Labelled:
    """The last label of a text counts, so corrections come after files."""
    files = read_label_folder(settings.folder("labels"))
    corrections = select(
        settings,
        """
        select comments.text, corrections.sentiment
        from app.corrections inner join marts.fct_comments as comments using (platform, comment_id)
        order by corrections.corrected_at
        """,
    )
    return Labelled(
        [*files.texts, *(row.text for row in corrections)],
        [*files.labels, *(row.sentiment for row in corrections)],
    )


def _adapt(
    settings: Settings, domain: str, labelled: frozenset[str], champion: Model, _: dict[str, str]
) -> AmendedModel:
    """The source is every other domain's newest comments, as the warehouse labels them."""

    def newest(is_inside: bool) -> dict[str, str]:
        rows = select(
            settings,
            f"""
            select text, sentiment from {_COMMENTS}
            where (%s = any(domains)) = %s order by comment_date desc, text limit %s
            """,
            [domain, is_inside, MAX_TEXTS],
        )
        found = usable_labels([row.text for row in rows], [row.sentiment for row in rows])
        return {text: label for text, label in found.items() if text not in labelled}

    return adapt_champion(champion, newest(is_inside=False), list(newest(is_inside=True)))

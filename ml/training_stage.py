"""The training stage: the home's labels, then each domain's comments, challenge the model."""

from collections import defaultdict
from functools import partial

from ml.sentiment.adaptation.challenger import adapt_champion
from ml.sentiment.adaptation.domains import MAX_TEXTS, UnadaptableError
from ml.sentiment.challenge import Domain, challenge, contest
from ml.sentiment.examples import MIN_LABELS, usable_labels
from ml.sentiment.labels import Labelled, read_label_folder
from ml.sentiment.linear import AmendedModel
from ml.sentiment.model import Model
from ml.sentiment.registry import Registry, State
from ml.sentiment.scorer import prepare
from storage.connections import select
from storage.settings import Settings

# A comment's domains are in order of precedence.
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

# A folded text, and the domains that it was written in.
_Comment = tuple[str, list[str]]


def challenge_champion(settings: Settings) -> str:
    """Train and judge a challenger, and say what became of it."""
    return challenge(*_labels(settings), settings.models_dir).summary


def challenge_by_domain(settings: Settings) -> list[str]:
    """The same for each category and platform that has enough labels to judge one by."""
    labels = _labels(settings)
    label_of, registry = usable_labels(*labels), Registry(settings.models_dir)
    summaries = []
    # Categories sort first, so a platform's contest knows which of them have a model.
    for name, members in sorted(_members(settings, labels.texts).items()):
        comments = [(text, domains) for text, domains in members if text in label_of]
        domain = _domain(name, comments, registry.read())
        if len(domain.holders) < MIN_LABELS:
            continue
        labelled = {text: label_of[text] for text, _ in comments}
        train = partial(_adapt, settings, name, frozenset(labelled))
        try:
            summary = contest(train, labelled, settings.models_dir, domain).summary
        except UnadaptableError as error:
            summary = f"The champion stays. {error}"
        summaries.append(f"{name}: {summary}")
    return summaries


def _members(settings: Settings, texts: list[str]) -> dict[str, list[_Comment]]:
    """Each domain's comments that have one of these texts."""
    rows = select(
        settings,
        f"""
        select distinct text, domains from {_COMMENTS}
        where text in (select unnest(%s::text[])) order by text, domains
        """,
        [texts],
    )
    members = defaultdict(list)
    for text, domains in rows:
        for name in domains:
            members[name].append((prepare(text), domains))
    return members


def _domain(name: str, comments: list[_Comment], state: State) -> Domain:
    """A platform's model would not score a category that has its own, so is not judged on it."""
    holders = {
        text: state.model_of(domains)
        for text, domains in comments
        if state.domains.keys().isdisjoint(domains[: domains.index(name)])
    }
    return Domain(name, holders)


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

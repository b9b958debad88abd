"""The nightly scoring stage: each distinct text is scored once for each model version."""

from contextlib import closing
from typing import NamedTuple

from psycopg2.extras import Json

from ml.sentiment import Scorer, load_model
from ml.sentiment.registry import Registry
from storage.bulk import copy_rows, refresh_statistics
from storage.connections import transaction
from storage.settings import Settings
from storage.state import Fact, recall, remember

_SCORE_FIELDS = ("sentiment", "sentiment_score", "emotion", "is_question", "is_spam", "is_abusive")
_TEXTS_A_STEP = 50_000
# A category's model comes before a platform's.
_DOMAIN_VERSION = """coalesce(
    %(domains)s::jsonb ->> ('category:' || category),
    %(domains)s::jsonb ->> ('platform:' || platform)
)"""
_ALL_TEXTS = "select text_hash, text from build.stg_texts"
_DOMAIN_TEXTS = """
    select distinct text_hash, text
    from build.stg_comments inner join raw.comment_models using (platform, comment_id)
    where model_version = %(version)s
"""
# Those with published comments, whose category changes to or from one that has a model.
_MOVED_VIDEOS = """
    select from build.stg_videos as tonight
    left join marts.dim_videos as published using (platform, video_id)
    where %(domains)s::jsonb ->> ('category:' || tonight.category)
        is distinct from %(domains)s::jsonb ->> ('category:' || published.category)
        and (platform, video_id) in (select platform, video_id from marts.fct_comments)
"""


class _Models(NamedTuple):
    champion: Scorer
    by_domain: dict[str, Scorer]

    @property
    def domain_versions(self) -> Json:
        return Json({domain: model.version for domain, model in self.by_domain.items()})

    @property
    def versions(self) -> list[str]:
        return [model.version for model in (self.champion, *self.by_domain.values())]

    @property
    def joint_version(self) -> str:
        return " ".join(self.versions)


def mark_for_rescoring(settings: Settings) -> int:
    """Mark the newest rows that an earlier model scored, up to the limit, and count them."""
    models = _models_in_use(settings)
    with transaction(settings) as work:
        if recall(work, Fact.WHOLLY_SCORED_BY) == models.joint_version:
            return 0
        work.execute(
            f"""
            insert into raw.dirty (entity, platform, entity_id)
            select entity, platform, entity_id from (
                select 'comment', platform, comment_id, posted_at, model_version, {_DOMAIN_VERSION}
                from marts.fct_comments left join marts.dim_videos using (platform, video_id)
                union all
                select 'danmaku', platform, danmaku_id, sent_at, model_version, null
                from marts.fct_danmaku
            ) as scored (entity, platform, entity_id, written_at, model_version, domain_version)
            where model_version != coalesce(domain_version, %(champion)s)
            order by written_at desc nulls last limit %(limit)s
            """,
            {
                "champion": models.champion.version,
                "domains": models.domain_versions,
                "limit": settings.rescore_limit,
            },
        )
        if marked_count := work.rowcount:
            remember(work, Fact.WHOLLY_SCORED_BY, None)
        else:
            remember(work, Fact.WHOLLY_SCORED_BY, models.joint_version)
            work.execute("delete from raw.scores where model_version != all(%s)", [models.versions])
    return marked_count


def accept_models(settings: Settings) -> list[str]:
    """Let the models in use past the score gate's limit on shifts, and return their versions."""
    versions = _models_in_use(settings).versions
    with transaction(settings) as work:
        work.execute(
            "insert into app.accepted_models select unnest(%s) on conflict do nothing", [versions]
        )
    return versions


def score_staged_texts(settings: Settings) -> int:
    """Score tonight's texts that their models have not met, and count them."""
    models = _models_in_use(settings)
    _route_comments(settings, models)
    scored_count = _score(settings, models.champion, _ALL_TEXTS)
    scored_count += sum(_score(settings, each, _DOMAIN_TEXTS) for each in models.by_domain.values())
    with transaction(settings) as work:
        remember(work, Fact.MODEL_VERSION, models.champion.version)
        # A model may have changed mid-run.
        if recall(work, Fact.WHOLLY_SCORED_BY) != models.joint_version:
            remember(work, Fact.WHOLLY_SCORED_BY, None)
        refresh_statistics(work, "raw.scores", scored_count)
    return scored_count


def _models_in_use(settings: Settings) -> _Models:
    folder = settings.models_dir
    state = Registry(folder).read()
    by_domain = {domain: load_model(name, folder) for domain, name in state.domains.items()}
    return _Models(load_model(state.champion, folder), by_domain)


def _route_comments(settings: Settings, models: _Models) -> None:
    with transaction(settings) as work:
        work.execute("delete from raw.comment_models")
        if not models.by_domain:
            return
        work.execute(
            f"""
            insert into raw.comment_models
            select platform, comment_id, {_DOMAIN_VERSION}
            from (
                select platform, comment_id, coalesce(tonight.category, published.category)
                from build.stg_comments
                left join build.stg_videos as tonight using (platform, video_id)
                left join marts.dim_videos as published using (platform, video_id)
            ) as comments (platform, comment_id, category)
            where {_DOMAIN_VERSION} is not null
            """,
            {"domains": models.domain_versions},
        )
        refresh_statistics(work, "raw.comment_models", work.rowcount)
        work.execute(_MOVED_VIDEOS, {"domains": models.domain_versions})
        if work.rowcount:  # The next night looks for their comments that have the wrong model.
            remember(work, Fact.WHOLLY_SCORED_BY, None)


def _score(settings: Settings, model: Scorer, texts_query: str) -> int:
    scored_count = 0
    with transaction(settings) as reading, closing(reading.connection.cursor("texts")) as unscored:
        unscored.execute(
            f"""
            select text_hash, text from ({texts_query}) as staged
            where not exists (
                select from raw.scores
                where text_hash = staged.text_hash and model_version = %(version)s
            )
            """,
            {"version": model.version},
        )
        while step := unscored.fetchmany(_TEXTS_A_STEP):
            scores = model.score([text for _, text in step])
            rows = (
                (text_hash, model.version, *(getattr(score, name) for name in _SCORE_FIELDS))
                for (text_hash, _), score in zip(step, scores, strict=True)
            )
            # Each step commits, so that a retry goes on from where this stopped.
            with transaction(settings) as work:
                copy_rows(work, "scores", ("text_hash", "model_version", *_SCORE_FIELDS), rows)
            scored_count += len(step)
    return scored_count

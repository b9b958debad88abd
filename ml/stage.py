"""The nightly scoring stage: each distinct text is scored once for each model version."""

from contextlib import closing

from ml.sentiment import load_model
from storage.bulk import copy_rows, refresh_statistics
from storage.connections import transaction
from storage.settings import Settings
from storage.state import Fact, recall, remember

_SCORE_FIELDS = ("sentiment", "sentiment_score", "emotion", "is_question", "is_spam", "is_abusive")
_TEXTS_A_STEP = 50_000


def mark_for_rescoring(settings: Settings) -> int:
    """Mark the newest rows that an earlier model scored, up to the limit, and count them."""
    version = load_model(models_dir=settings.models_dir).version
    with transaction(settings) as work:
        if recall(work, Fact.WHOLLY_SCORED_BY) == version:
            return 0
        work.execute(
            """
            insert into raw.dirty (entity, platform, entity_id)
            select entity, platform, entity_id from (
                select 'comment', platform, comment_id, posted_at, model_version
                from marts.fct_comments
                union all
                select 'danmaku', platform, danmaku_id, sent_at, model_version
                from marts.fct_danmaku
            ) as scored (entity, platform, entity_id, written_at, model_version)
            where model_version != %s
            order by written_at desc nulls last limit %s
            """,
            [version, settings.rescore_limit],
        )
        if marked_count := work.rowcount:
            remember(work, Fact.WHOLLY_SCORED_BY, None)
        else:
            remember(work, Fact.WHOLLY_SCORED_BY, version)
            work.execute("delete from raw.scores where model_version != %s", [version])
    return marked_count


def accept_champion(settings: Settings) -> str:
    """Let the model in use past the score gate's limit on shifts, and return its version."""
    version = load_model(models_dir=settings.models_dir).version
    with transaction(settings) as work:
        work.execute(
            "insert into app.accepted_models values (%s) on conflict do nothing", [version]
        )
    return version


def score_staged_texts(settings: Settings) -> int:
    """Score tonight's texts that the model has not met, and count them."""
    model = load_model(models_dir=settings.models_dir)
    scored_count = 0
    with transaction(settings) as reading, closing(reading.connection.cursor("texts")) as unscored:
        unscored.execute(
            """
            select text_hash, text from build.stg_texts as staged
            where not exists (
                select from raw.scores where text_hash = staged.text_hash and model_version = %s
            )
            """,
            [model.version],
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
    with transaction(settings) as work:
        remember(work, Fact.MODEL_VERSION, model.version)
        if recall(work, Fact.WHOLLY_SCORED_BY) != model.version:  # It may have changed mid-run.
            remember(work, Fact.WHOLLY_SCORED_BY, None)
        refresh_statistics(work, "raw.scores", scored_count)
    return scored_count

"""The nightly noise stage. A verdict depends on the neighbours, so pools are judged whole."""

from collections.abc import Iterator
from contextlib import closing
from itertools import groupby, islice
from typing import Any

from psycopg2.extensions import cursor

from ml.danmaku.denoiser import Denoiser, Remark
from ml.danmaku.loading import find_model, load_denoiser, version_of
from storage.bulk import array_literal, copy_rows
from storage.connections import transaction
from storage.settings import Settings

_ROWS_A_STEP = 50_000
_NOISE_COLUMNS = ("platform", "danmaku_id", "noise_probability", "noise_reason", "model_version")
_HIGHLIGHT_COLUMNS = (
    *("platform", "video_id", "part", "rank", "typical_ids", "keywords"),
    *("start_seconds", "end_seconds", "peak_seconds", "danmaku_count", "lift"),
)

Pool = list[Any]


def mark_for_denoising(settings: Settings) -> int:
    """Mark pools that another model judged, up to the limit on danmaku, and count them."""
    with transaction(settings) as work:
        # One dirty danmaku brings its whole pool. Two ranges can use the index, where != cannot.
        work.execute(
            """
            insert into raw.dirty (entity, platform, entity_id)
            select 'danmaku', platform, min(danmaku_id) from (
                select platform, video_id, part, danmaku_id from (
                    select platform, video_id, part, danmaku_id from marts.fct_danmaku
                    where noise_model_version < %(version)s or noise_model_version > %(version)s
                    offset 0
                ) as stale
                order by video_id, platform, part limit %(limit)s
            ) as tonight
            group by platform, video_id, part
            """,
            {
                "version": version_of(find_model(models_dir=settings.models_dir)),
                "limit": settings.rescore_limit,
            },
        )
        return work.rowcount


def denoise_staged_danmaku(settings: Settings) -> int:
    """Judge tonight's pools and find their highlights, for dbt to read. Count the danmaku."""
    with transaction(settings) as work, closing(work.connection.cursor("danmaku")) as staged:
        work.execute("truncate raw.danmaku_noise, raw.danmaku_highlights")
        work.execute("select count(*) from build.stg_danmaku")
        danmaku_count: int = work.fetchall()[0][0]
        if danmaku_count:
            path = find_model(models_dir=settings.models_dir)
            denoiser, version = load_denoiser(path), version_of(path)
            # The order settles ties, so it must not depend on when each danmaku arrived.
            staged.execute("""
                select platform, video_id, part, danmaku_id, text, offset_ms, mode
                from build.stg_danmaku
                order by video_id collate "C", platform, part, offset_ms, danmaku_id collate "C"
            """)
            for pools in _steps(staged):
                _judge(work, denoiser, version, pools)
        work.execute("analyze raw.danmaku_noise, raw.danmaku_highlights")
    return danmaku_count


def _steps(staged: cursor) -> Iterator[list[Pool]]:
    """Whole pools, enough at a time to be quick and few enough to fit in memory."""
    step: list[Pool] = []
    row_count = 0
    for _, rows in groupby(staged, lambda row: row[:3]):
        step.append(list(rows))
        if (row_count := row_count + len(step[-1])) >= _ROWS_A_STEP:
            yield step
            step, row_count = [], 0
    yield step


def _judge(work: cursor, denoiser: Denoiser, version: str, pools: list[Pool]) -> None:
    from ml.danmaku.highlights import find_highlights

    remarks = [
        [Remark(row.text, number, row.offset_ms, row.mode) for row in rows]
        for number, rows in enumerate(pools)
    ]
    judged = iter(denoiser.judge([remark for pool in remarks for remark in pool]))
    noise_rows, highlight_rows = [], []
    for rows, pool in zip(pools, remarks, strict=True):
        verdicts = list(islice(judged, len(rows)))
        noise_rows += [
            (row.platform, row.danmaku_id, *verdict, version)
            for row, verdict in zip(rows, verdicts, strict=True)
        ]
        for rank, (burst, typical, keywords) in enumerate(find_highlights(pool, verdicts), start=1):
            typical_ids = array_literal(rows[place].danmaku_id for place in typical)
            highlight_rows.append(
                (*rows[0][:3], rank, typical_ids, array_literal(keywords), *burst)
            )
    copy_rows(work, "danmaku_noise", _NOISE_COLUMNS, noise_rows)
    copy_rows(work, "danmaku_highlights", _HIGHLIGHT_COLUMNS, highlight_rows)

"""Makes large homes for the benchmarks, and measures a night in one."""

import csv
import random
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from datetime import datetime, timedelta
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from timing import REELPULSE, cost_of, environment, stopwatch

from reelpulse.services.daemon import family_of
from reelpulse.services.home import running_daemons, stop_everything
from reelpulse.services.stores import start_stores
from storage.connections import airflow_login, connect, owner_login, transaction
from storage.settings import Settings

FIRST_DAY = datetime.fromisoformat("2025-01-01T00:00+08:00")
DAY_COUNT, VIDEO_COUNT, CREATOR_COUNT = 90, 300, 20
# Each copy gets its own value of these, so that no key repeats.
_COPIED = {"video_id", "creator_id", "comment_id", "parent_comment_id", "root_comment_id", "title"}

Row = dict[str, Any]


class NightCost(NamedTuple):
    seconds: float
    stages: dict[str, float]
    peak_megabytes: int


def write_studio(folder: Path, texts: list[str], comment_count: int, night: int = 0) -> None:
    """A studio's 90 days of videos, counters and comments, or one night after them."""
    days = range(DAY_COUNT + night - 1, DAY_COUNT + night) if night else range(DAY_COUNT)
    tables = {"counters": _counters(days), "comments": _comments(texts, comment_count, days)}
    for name, rows in ({"videos": _videos()} | tables).items():
        write_table(folder / f"{name}.csv", rows)


def land_studio(settings: Settings, texts: list[str], comment_count: int, night: int = 0) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_studio(Path(folder), texts, comment_count, night)
        cost_of(REELPULSE, "import", folder, "--platform=bilibili", home=settings.home)


def timed_night(settings: Settings) -> NightCost:
    """`reelpulse run` from start to end, with the memory of every process, servers included."""
    servers = [daemon.process() for daemon in running_daemons(settings)]
    peak = 0
    with stopwatch() as cost:
        run = psutil.Popen([REELPULSE, "run"], env=environment(settings.home))
        while run.poll() is None:
            with suppress(psutil.NoSuchProcess):
                members = [member for root in (run, *servers) for member in family_of(root)]
                peak = max(peak, *(member.memory_info().rss for member in members))
            time.sleep(0.5)
    assert run.returncode == 0
    with transaction(settings, airflow_login(settings)) as work:
        work.execute("""
            select task_id, extract(epoch from end_date - start_date)::float from task_instance
            where state = 'success' and run_id = (
                select run_id from dag_run where dag_id = 'nightly' order by id desc limit 1
            )
            order by start_date
        """)
        return NightCost(cost.seconds, dict(work.fetchall()), peak // 10**6)


def copy_tenfold(source: Settings, copy: Settings) -> None:
    """Give every table with a video's rows, and the score cache, nine more copies of each row."""
    stop_everything(source)
    shutil.copytree(source.home, copy.home)
    start_stores(copy)
    with closing(connect(owner_login(copy))) as session:
        session.autocommit = True
        work = session.cursor()
        work.execute("""
            select table_schema || '.' || table_name, array_agg(column_name::text)
            from information_schema.columns
            inner join information_schema.tables using (table_schema, table_name)
            where table_schema in ('raw', 'marts') and table_type = 'BASE TABLE'
            group by 1
            having array_agg(column_name::text) && array['video_id', 'creator_id', 'text_hash']
        """)
        for table, columns in work.fetchall():
            _multiply(work, table, columns)
        work.execute("""
            update marts.dim_creators set name = creator_id, is_own = creator_id like 'c1-%';
            update marts.fct_recent_terms set
                week_count = 10 * week_count, prior_count = 10 * prior_count,
                positive_count = 10 * positive_count, negative_count = 10 * negative_count
        """)
        work.execute("vacuum analyze")


def _multiply(work: Any, table: str, columns: list[str]) -> None:
    """Indexes are quicker to build again than to fill."""
    work.execute(
        """
        select indexrelid::regclass::text, pg_get_indexdef(indexrelid), indisprimary
        from pg_index where indrelid = %s::regclass
        """,
        [table],
    )
    indexes = [(name, sql, name.split(".")[1] if is_key else None) for name, sql, is_key in work]
    for name, _, key in indexes:
        work.execute(f"alter table {table} drop constraint {key}" if key else f"drop index {name}")
    values = {name: f"{name} || '-' || copy" if name in _COPIED else name for name in columns}
    if "text_hash" in values:
        values["text_hash"] = "md5(text_hash::text || copy)::uuid"
    work.execute(f"create temporary table original as table {table}")
    for copy in range(1, 10):
        work.execute(
            f"insert into {table} ({', '.join(values)}) select {', '.join(values.values())} "
            f"from original, (values ({copy})) as copies (copy)"
        )
    work.execute("drop table original")
    for _, definition, key in indexes:
        work.execute(definition)
        if key:
            work.execute(f"alter table {table} add primary key using index {key}")


def _published_day(video: int) -> int:
    return video * DAY_COUNT // VIDEO_COUNT


def _videos() -> Iterator[Row]:
    for video in range(VIDEO_COUNT):
        yield {
            "video_id": f"v{video}",
            "title": f"第{video}期",
            "creator_id": f"c{video % CREATOR_COUNT}",
            "creator_name": f"频道{video % CREATOR_COUNT}",
            "category": ("美食", "动画", "知识", "生活")[video % 4],
            "tags": f"标签{video % 7},话题{video % 31}",
            "duration_seconds": 30 + video * 37 % 600,
            "published_at": FIRST_DAY + timedelta(days=_published_day(video), hours=video % 24),
        }


def _counters(days: range) -> Iterator[Row]:
    for day in days:
        for video in (video for video in range(VIDEO_COUNT) if _published_day(video) <= day):
            views = round((1000 + video * 7919 % 50_000) * (1 + day - _published_day(video)) ** 0.5)
            yield {
                "video_id": f"v{video}",
                "snapshot_date": (FIRST_DAY + timedelta(days=day)).date(),
                "view_count": views,
                "like_count": views // 20,
                "share_count": views // 300,
            }


def _comments(texts: list[str], count: int, days: range) -> Iterator[Row]:
    """Young videos get most. A third are replies. Nine texts in ten join halves of real ones."""
    rng = random.Random(days.start)
    earlier: dict[int, list[str]] = {video: [] for video in range(VIDEO_COUNT)}
    for position, day in enumerate(days):
        ages = [day - _published_day(video) for video in range(VIDEO_COUNT)]
        weights = list(accumulate(1 / (age + 1) for age in ages if age >= 0))
        for number in range(position, count, len(days)):
            (video,) = rng.choices(range(len(weights)), cum_weights=weights)
            first, second = rng.choices(texts, k=2)
            joined = first[: len(first) // 2 + 1] + second[len(second) // 2 :]
            is_reply = earlier[video] and rng.random() < 1 / 3
            yield {
                "video_id": f"v{video}",
                "comment_id": (comment_id := str(rng.getrandbits(40) * 10**7 + number)),
                "parent_comment_id": rng.choice(earlier[video][-200:]) if is_reply else None,
                "user_id": rng.randrange(count),
                "text": joined if rng.random() < 0.9 else first,
                "posted_at": FIRST_DAY + timedelta(days=day, seconds=rng.randrange(86_400)),
                "like_count": int(rng.paretovariate(1.2)) - 1,
            }
            earlier[video].append(comment_id)


def write_table(path: Path, rows: Iterable[Row]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        for position, row in enumerate(rows):
            writer.writerows([row.values()] if position else [row.keys(), row.values()])

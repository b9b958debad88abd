"""What the crawl benchmarks share: videos to serve, a scratch home, and a meter."""

import itertools
import multiprocessing
import os
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any

import psutil
import typer

from benchmarks.crawl_table import read_rows, videos_from_rows
from benchmarks.timing import Cost
from crawlers.night import Night
from crawlers.parsing import parse_page
from crawlers.sample_site.model import DAY, Creator, SampleComment, SampleVideo
from reelpulse.services import mongodb
from reelpulse.services.daemon import family_of
from storage.landing import LandingZone
from storage.records import Comment
from storage.settings import Settings
from storage.watchlist import Source

CREATOR = Creator(1, "基准")
_WORDS = ("这期视频", "真的", "太好看了", "配乐", "有点吵", "想看", "红烧肉", "哈哈哈", "请问")
_comment_ids = itertools.count(10**9)

Table = Annotated[Path | None, typer.Option(help="A gzipped TSV of comments to serve.")]
Episode = Annotated[str | None, typer.Option(help="Serve only this episode of the table.")]


def invented_comment(chance: random.Random, posted: int, root: int = 0) -> SampleComment:
    text = "".join(chance.choices(_WORDS, k=chance.randint(2, 14)))
    likes = int(chance.paretovariate(1.2))
    return SampleComment(
        next(_comment_ids), text, chance.randint(2, 9999), posted, root, root, likes
    )


def invented_videos(count: int, threads: int) -> list[SampleVideo]:
    """Videos of three days ago. As in real tables, a third of the comments are replies."""
    chance, posted = random.Random(1), int(time.time()) - 3 * DAY
    videos = []
    for aid in range(1, count + 1):
        roots = [invented_comment(chance, posted + second) for second in range(threads)]
        weights = [root.likes for root in roots]
        answered = chance.choices(roots, weights, k=threads // 2) if roots else []
        replies = [invented_comment(chance, posted + DAY, root.rpid) for root in answered]
        videos.append(
            SampleVideo(
                aid=aid,
                title=f"视频{aid}",
                creator=CREATOR,
                posted=posted,
                comments=roots + replies,
            )
        )
    return videos


def table_videos(table: Path, episode: str | None) -> list[SampleVideo]:
    return videos_from_rows(row for row in read_rows(table) if episode in (None, row["episode"]))


def comment_ids(settings: Settings) -> set[str]:
    with LandingZone(settings) as landing:
        pages = (page for batch in landing.batches() for page in landing.pages(batch.batch_id))
        records = (record for page in pages for record in parse_page(page))
        return {record.comment_id for record in records if isinstance(record, Comment)}


@contextmanager
def scratch_home(**values: Any) -> Iterator[Settings]:
    """A home with its own MongoDB, and budgets that a crawl on loopback never reaches."""
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(home=Path(folder), requests_per_second=500, crawl_shards=1, **values)
        mongodb.start(settings)
        try:
            yield settings
        finally:
            mongodb.daemon(settings).stop()


def crawl_night(settings: Settings, sources: list[Source], day_number: int = 0) -> dict[str, int]:
    # Imported here, so that a peer's process does not pay for it.
    from crawlers.engine import crawl_shard
    from crawlers.planning import plan_shards

    shift = timedelta(days=day_number)
    night = Night(f"night-{day_number}", (datetime.now(UTC) + shift).date(), shift)
    return crawl_shard(settings, night, *plan_shards(settings, sources, night))


def started(work: Callable[..., object], *arguments: Any) -> multiprocessing.process.BaseProcess:
    worker = multiprocessing.get_context("spawn").Process(target=work, args=arguments)
    worker.start()
    return worker


def family(worker: multiprocessing.process.BaseProcess) -> list[psutil.Process]:
    with suppress(psutil.NoSuchProcess):
        return family_of(psutil.Process(worker.pid))
    return []


def measure(work: Callable[..., object], *arguments: Any, settings: Settings | None = None) -> Cost:
    """Run work in a new process, and add up the CPU time of all that it starts, and of MongoDB.

    A process that has ended counts in its parent, but nobody waits for Chromium's last helpers,
    so the family is also read while it lives.
    """
    server = settings and mongodb.daemon(settings).process()
    server_before = sum(server.cpu_times()[:2]) if server else 0
    ended_before = sum(os.times()[2:4])
    began, worker = time.monotonic(), started(work, *arguments)
    used = 0.0
    while worker.is_alive():
        with suppress(psutil.NoSuchProcess):
            used = max(used, sum(sum(process.cpu_times()[:4]) for process in family(worker)))
        worker.join(0.25)
    if worker.exitcode:
        raise SystemExit(f"{work.__name__} failed")
    used = max(used, sum(os.times()[2:4]) - ended_before)
    server_used = sum(server.cpu_times()[:2]) - server_before if server else 0
    return Cost(time.monotonic() - began, used + server_used)

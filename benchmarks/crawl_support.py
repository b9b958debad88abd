"""What the crawl benchmarks share: videos to serve, a scratch home, and a meter."""

import itertools
import multiprocessing
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from crawlers.night import Night
from crawlers.sample_site.model import DAY, Creator, SampleComment, SampleVideo
from reelpulse.services import mongodb
from storage.settings import Settings
from storage.watchlist import Source

CREATOR = Creator(1, "基准")
_WORDS = ("这期视频", "真的", "太好看了", "配乐", "有点吵", "想看", "红烧肉", "哈哈哈", "请问")
_comment_ids = itertools.count(1)


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float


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
        head = psutil.Process(worker.pid)
        return [head, *head.children(recursive=True)]
    return []


def measure(work: Callable[..., object], *arguments: Any, settings: Settings | None = None) -> Cost:
    """Run work in a new process, and add up the CPU time of all that it starts, and of MongoDB.

    Chromium's helpers are not waited for by anyone, so each process is read every 50 ms.
    """
    server = settings and mongodb.daemon(settings).process()
    server_before = sum(server.cpu_times()[:2]) if server else 0
    began, worker = time.monotonic(), started(work, *arguments)
    used: dict[int, float] = {}
    while worker.is_alive():
        for process in family(worker):
            with suppress(psutil.NoSuchProcess):
                used[process.pid] = sum(process.cpu_times()[:2])
        worker.join(0.05)
    if worker.exitcode:
        raise SystemExit(f"{work.__name__} failed")
    server_used = sum(server.cpu_times()[:2]) - server_before if server else 0
    return Cost(time.monotonic() - began, sum(used.values()) + server_used)

"""Peak memory of a shard, with its Chromium, as it works through a creator's videos.

python -m benchmarks.crawl_memory [COUNT]
"""

from collections import defaultdict
from contextlib import suppress
from typing import Annotated

import psutil
import typer

from benchmarks.crawl_support import (
    CREATOR,
    comment_ids,
    crawl_night,
    family,
    invented_videos,
    scratch_home,
    started,
)
from crawlers.sample_site import SampleSite
from crawlers.sites import identify


def megabytes(processes: list[psutil.Process]) -> float:
    """Resident memory without mapped files, which Chromium's processes share."""
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            memory = process.memory_info()
            total += memory.rss - memory.shared
    return total / 2**20


def main(count: Annotated[int, typer.Argument()] = 1000) -> None:
    videos = invented_videos(count, threads=12)
    samples = defaultdict(list)
    with SampleSite(videos=videos) as site, scratch_home(listing_limit=count) as settings:
        source = identify(f"{site.url}/space/{CREATOR.mid}", "bilibili")
        worker = started(crawl_night, settings, [source])
        while worker.is_alive():
            opened = sum(request.path.startswith("/video/") for request in site.requests)
            processes = family(worker)
            samples[max(opened - 1, 0) // 100].append(
                (megabytes(processes), megabytes(processes[:1]))
            )
            worker.join(0.5)
        served = sum(len(video.comments) for video in videos)
        print(f"{len(comment_ids(settings)):,} of {served:,} comments")
    for hundred, readings in samples.items():
        peak, python_peak = map(max, zip(*readings, strict=True))
        print(
            f"to video {100 * hundred + 100:>5,}: {peak:.0f} MB, of which Python {python_peak:.0f}"
        )


if __name__ == "__main__":
    typer.run(main)

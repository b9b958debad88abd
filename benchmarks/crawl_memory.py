"""Peak memory of a shard, with its Chromium, as the number of videos grows.

python -m benchmarks.crawl_memory [COUNT]...
"""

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
    """Proportional set size, which counts the pages that Chromium's processes share only once."""
    total = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / 2**20


def main(counts: Annotated[list[int] | None, typer.Argument()] = None) -> None:
    for count in counts or (100, 1000):
        videos = invented_videos(count, threads=12)
        with SampleSite(videos=videos) as site, scratch_home(listing_limit=count) as settings:
            source = identify(f"{site.url}/space/{CREATOR.mid}", "bilibili")
            worker = started(crawl_night, settings, [source])
            peak = python_peak = 0.0
            while worker.is_alive():
                processes = family(worker)
                peak = max(peak, megabytes(processes))
                python_peak = max(python_peak, megabytes(processes[:1]))
                worker.join(1)
            found = len(comment_ids(settings))
        print(
            f"{count:>5,} videos, {found:>6,} comments: peak {peak:.0f} MB, "
            f"of which Python {python_peak:.0f} MB",
            flush=True,
        )


if __name__ == "__main__":
    typer.run(main)

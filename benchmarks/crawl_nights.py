"""What later nights cost when 1% more comments arrive each day, and when each is found.

python -m benchmarks.crawl_nights [--table FILE]

A third of the new comments are replies, spread evenly over all the old threads: the worst case,
since real replies gather under the threads that the first page shows.
"""

import random
from datetime import date, timedelta
from typing import Annotated

import typer

from benchmarks.crawl_support import (
    Episode,
    Table,
    comment_ids,
    crawl_night,
    invented_comment,
    invented_videos,
    scratch_home,
    table_videos,
)
from crawlers.sample_site import SampleSite
from crawlers.sample_site.model import DAY
from crawlers.sites import identify


def main(
    table: Table = None,
    episode: Episode = None,
    nights: Annotated[int, typer.Option(help="How many to crawl.")] = 8,
) -> None:
    videos = table_videos(table, episode) if table else invented_videos(3, threads=800)
    chance = random.Random(2)
    yesterday = date.today() - timedelta(days=1)  # noqa: DTZ011
    with SampleSite(yesterday, videos) as site, scratch_home() as settings:
        sources = [identify(f"{site.url}/video/{video.bvid}", "bilibili") for video in videos]
        requests = []
        for day in range(nights):
            for video in videos if day else ():
                roots = [comment.rpid for comment in video.comments if not comment.root]
                for number in range(len(video.comments) // 100):
                    root = chance.choice(roots) if number % 3 == 0 else 0
                    video.comments.append(
                        invented_comment(chance, site.start + day * DAY + number, root)
                    )
            site.advance_to(day)
            site.requests.clear()
            crawl_night(settings, sources, day)
            requests.append(len(site.requests))
            served = {str(comment.rpid) for video in videos for comment in video.comments}
            print(
                f"night {day + 1}: {requests[-1]:>5,} requests, {requests[-1] / requests[0]:.1%}; "
                f"{len(served - comment_ids(settings))} of {len(served):,} comments not yet found",
                flush=True,
            )


if __name__ == "__main__":
    typer.run(main)

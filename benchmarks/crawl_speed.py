"""Comments per CPU-second: Reelpulse against Crawlee's PlaywrightCrawler, on the same pages.

    pip install 'crawlee[playwright]'
    python -m benchmarks.crawl_speed [--table FILE | --threads N...] [--alone]

Each crawler runs in a process of its own. Its CPU time includes Chromium, Playwright's driver and,
for Reelpulse, MongoDB; the sample site's is left out.
"""

import asyncio
import math
import shutil
import tempfile
from collections import defaultdict
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any

import typer

from benchmarks.crawl_support import (
    Episode,
    Table,
    comment_ids,
    crawl_night,
    invented_videos,
    measure,
    scratch_home,
    table_videos,
)
from benchmarks.timing import Cost
from crawlers.sample_site import SampleSite
from crawlers.sample_site.model import SampleVideo
from crawlers.sites import identify

# The end of the list has to leave the view before it can come into it again.
_SCROLL_ONCE_SHOWN = """async (count) => {
  const feed = document.querySelector("bili-comments").shadowRoot.querySelector("#feed");
  do await new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
  while (feed.children.length < count);
  scrollTo(0, 0);
  await new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
  scrollTo(0, document.body.scrollHeight);
}"""


def with_reelpulse(urls: list[str]) -> tuple[set[str], Cost]:
    with scratch_home() as settings:
        sources = [identify(url, "bilibili") for url in urls]
        cost = measure(crawl_night, settings, sources, settings=settings)
        return comment_ids(settings), cost


def with_crawlee(urls: list[str]) -> tuple[set[str], Cost]:
    with tempfile.TemporaryDirectory() as folder:
        found = Path(folder, "ids.txt")
        cost = measure(run_crawlee, urls, found)
        return set(found.read_text().split()), cost


def run_crawlee(urls: list[str], found: Path) -> None:
    asyncio.run(_crawlee(urls, found))


async def _crawlee(urls: list[str], found: Path) -> None:
    """As Crawlee's guides advise, and with the cheapest choice wherever they leave one.

    It reads the page's own responses and not the DOM, stores one item a response and not one a
    comment, keeps its storage in memory, and scrolls only until the site says that it has ended.
    """
    from crawlee import Request
    from crawlee.crawlers import PlaywrightCrawler
    from crawlee.storage_clients import MemoryStorageClient

    crawler = PlaywrightCrawler(
        headless=True,
        browser_launch_options={
            "executable_path": shutil.which("chromium"),
            "chromium_sandbox": False,
        },
        storage_client=MemoryStorageClient(),
        request_handler_timeout=timedelta(hours=1),
        max_request_retries=0,
        configure_logging=False,
    )
    arrivals: defaultdict[Any, asyncio.Queue[Any]] = defaultdict(asyncio.Queue)

    @crawler.pre_navigation_hook
    async def prepare(context: Any) -> None:
        queue = arrivals[context.page]
        context.page.on("response", lambda one: "/reply/" in one.url and queue.put_nowait(one))
        await context.block_requests()

    @crawler.router.default_handler
    async def read_video(context: Any) -> None:
        page, queue = context.page, arrivals.pop(context.page)

        async def next_response() -> Any:
            data = (await (await asyncio.wait_for(queue.get(), 60)).json())["data"]
            rows = [one for row in data["replies"] for one in (row, *(row["replies"] or ()))]
            comments = [{"id": row["rpid_str"], "text": row["content"]["message"]} for row in rows]
            await context.push_data({"comments": comments})
            return data

        await context.push_data(await page.evaluate("window.__INITIAL_STATE__.videoData.stat"))
        elements = page.locator("bili-comment-thread-renderer")
        threads, is_end = [], False
        while not is_end:
            await page.evaluate(_SCROLL_ONCE_SHOWN, len(threads))
            data = await next_response()
            threads += data["replies"]
            is_end = data["cursor"]["is_end"]
        for position, thread in enumerate(threads):
            if thread["rcount"] > len(thread["replies"] or ()):
                for index in range(math.ceil(thread["rcount"] / 10)):
                    button = f"[data-idx='{index}']" if index else "#view-more bili-text-button"
                    await elements.nth(position).locator(button).click()
                    await next_response()

    # Its own key for an address ignores case, and would merge videos.
    await crawler.run([Request.from_url(url, unique_key=url) for url in urls])
    items = (await crawler.get_data()).items
    found.write_text(" ".join(row["id"] for item in items for row in item.get("comments", ())))


def compare(name: str, videos: list[SampleVideo], *, is_alone: bool) -> None:
    served = {str(comment.rpid) for video in videos for comment in video.comments}
    print(f"\n{name}: {len(videos)} videos, {len(served):,} comments")
    crawlers = {"Reelpulse": with_reelpulse} | ({} if is_alone else {"Crawlee": with_crawlee})
    rates = []
    with SampleSite(videos=videos) as site:
        for crawler, crawl in crawlers.items():
            site.requests.clear()
            ids, cost = crawl([f"{site.url}/video/{video.bvid}/" for video in videos])
            if ids != served:
                raise SystemExit(f"{crawler} found {len(ids):,} comments, so there is no ratio")
            rates.append(len(ids) / cost.cpu_seconds)
            print(
                f"  {crawler:<10} {len(ids):>7,} comments {len(site.requests):>6,} requests"
                f" {cost.cpu_seconds:>6.1f} CPU-s {cost.seconds:>6.1f} s {rates[-1]:>6,.0f}/CPU-s"
            )
    if not is_alone:
        print(f"  Reelpulse / Crawlee: {rates[0] / rates[1]:.1f}x")


def main(
    table: Table = None,
    episode: Episode = None,
    threads: Annotated[
        list[int] | None, typer.Option(help="Crawl one video of this many threads. Repeatable.")
    ] = None,
    alone: Annotated[bool, typer.Option("--alone", help="Leave Crawlee out.")] = False,
) -> None:
    if table:
        compare(table.name, table_videos(table, episode), is_alone=alone)
    elif threads:
        for count in threads:
            compare(f"{count:,} threads", invented_videos(1, count), is_alone=alone)
    else:
        compare("Small videos", invented_videos(40, threads=40), is_alone=alone)
        compare("Large videos", invented_videos(4, threads=800), is_alone=alone)


if __name__ == "__main__":
    typer.run(main)

"""Comments per CPU-second: Reelpulse against Crawlee's PlaywrightCrawler, on the same pages.

    pip install 'crawlee[playwright]'
    python -m benchmarks.crawl_speed [--table FILE] [--alone]

Each crawler runs in a process of its own. Its CPU time includes Chromium, Playwright's driver and,
for Reelpulse, MongoDB; the sample site's is left out.
"""

import asyncio
import csv
import gzip
import shutil
import tempfile
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any

import typer

from benchmarks.crawl_support import Cost, crawl_night, invented_videos, measure, scratch_home
from crawlers.parsing import parse_page
from crawlers.sample_site import SampleSite
from crawlers.sample_site.model import SampleVideo
from crawlers.sample_site.table import videos_from_rows
from crawlers.sites import identify
from storage.landing import LandingZone
from storage.records import Comment


def with_reelpulse(urls: list[str]) -> tuple[set[str], Cost]:
    with scratch_home() as settings:
        sources = [identify(url, "bilibili") for url in urls]
        cost = measure(crawl_night, settings, sources, settings=settings)
        with LandingZone(settings) as landing:
            pages = (page for batch in landing.batches() for page in landing.pages(batch.batch_id))
            records = (record for page in pages for record in parse_page(page))
            return {one.comment_id for one in records if isinstance(one, Comment)}, cost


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
        configure_logging=False,
    )

    @crawler.pre_navigation_hook
    async def block_heavy_requests(context: Any) -> None:
        await context.block_requests()

    @crawler.router.default_handler
    async def read_video(context: Any) -> None:
        page = context.page

        async def load(action: Any) -> Any:
            async with page.expect_response("**/x/v2/reply/**") as arrival:
                await action
            return await keep(await arrival.value)

        async def keep(response: Any) -> Any:
            data = (await response.json())["data"]
            rows = [one for row in data["replies"] for one in (row, *(row["replies"] or ()))]
            comments = [{"id": row["rpid_str"], "text": row["content"]["message"]} for row in rows]
            await context.push_data({"comments": comments})
            return data

        await context.push_data(await page.evaluate("window.__INITIAL_STATE__.videoData.stat"))
        threads, is_end = [], False
        while not is_end:
            # The end of the list has to leave the view before it can come into it again.
            await page.evaluate(
                "scrollTo(0, 0); new Promise((go) => requestAnimationFrame(() => setTimeout(go)))"
            )
            data = await load(page.evaluate("scrollTo(0, document.body.scrollHeight)"))
            threads += data["replies"]
            is_end = data["cursor"]["is_end"]
        elements = page.locator("bili-comment-thread-renderer")
        for position, thread in enumerate(threads):
            if thread["rcount"] > len(thread["replies"] or ()):
                element = elements.nth(position)
                await load(element.locator("#view-more bili-text-button").click())
                for index in range(1, -(-thread["rcount"] // 10)):
                    await load(element.locator(f"[data-idx='{index}']").click())

    await crawler.run(urls)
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
            rates.append(len(ids & served) / cost.cpu_seconds)
            print(
                f"  {crawler:<10} {len(ids & served):>7,} comments {len(site.requests):>6,} requests"
                f" {cost.cpu_seconds:>6.1f} CPU-s {cost.seconds:>6.1f} s {rates[-1]:>6,.0f} a CPU-s"
            )
    if not is_alone:
        print(f"  Reelpulse / Crawlee: {rates[0] / rates[1]:.1f}x")


def main(
    table: Annotated[Path | None, typer.Option(help="A gzipped TSV of comments to serve.")] = None,
    episode: Annotated[str | None, typer.Option(help="Serve only this one of the table's.")] = None,
    alone: Annotated[bool, typer.Option("--alone", help="Leave Crawlee out.")] = False,
) -> None:
    if table is None:
        compare("Small videos", invented_videos(40, threads=40), is_alone=alone)
        compare("Large videos", invented_videos(4, threads=800), is_alone=alone)
        return
    with gzip.open(table, "rt", encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        videos = videos_from_rows(row for row in rows if episode in (None, row["episode"]))
    compare(table.name, videos, is_alone=alone)


if __name__ == "__main__":
    typer.run(main)

"""The site that the recipe in docs/recipes.md describes."""

import re
from html import escape
from pathlib import Path

from crawlers.sample_site.server import Reply
from tests.crawlers.stand_ins.base import StandIn, iso, newest_threads, nickname

MANUAL = Path(__file__).parents[3] / "docs" / "recipes.md"
THREADS_A_PAGE = 50

# How the page gets from one page of comments to the next.
PAGERS = {
    "link": '<a class="older" href="?page={page}">Older</a>',
    "button": """<button class="older" onclick="more({page}, this)">Older</button>""",
    "scroll": '<p class="end" data-page="{page}">Loading</p>',
}
SCRIPT = """<script>
const more = async (page, marker) => {
  const response = await fetch(`${location.pathname}/comments?page=${page}`);
  if (!response.ok) return;
  marker.remove();
  document.querySelector("#comments").insertAdjacentHTML("beforeend", await response.text());
};
const watch = () => {
  const marker = document.querySelector(".end");
  if (!marker || marker.isAsked || marker.getBoundingClientRect().top > innerHeight) return;
  marker.isAsked = true;
  more(marker.dataset.page, marker);
};
addEventListener("scroll", watch);
</script>"""


def manual_recipe():
    return re.search(r"```yaml\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]


def save_recipe(settings, text, name="clips"):
    path = settings.folder("recipes") / f"{name}.yaml"
    path.write_text(text, "utf-8")
    return path


class ClipsStandIn(StandIn):
    name = "clips"
    creator_path = "/channel/kitchen"
    comments_pattern = r"/watch/\d+"
    pager = "link"
    routes = (
        (r"/channel/kitchen", "creator"),
        (r"/watch/(\d+)", "video_page"),
        (r"/watch/(\d+)/comments", "comments"),
    )

    def video_path(self, video):
        return f"/watch/{video.aid}"

    def creator(self, asked):
        at = int(asked.get("at", 0))
        older = f'<a rel="next" href="?at={at + 1}">Older</a>' if self.videos[at + 1 :] else ""
        card = f'<a class="card" href="{self.video_path(self.videos[at])}">A clip</a>'
        return Reply(
            f'{card}<a class="card" href="http://127.0.0.1:1/watch/9">An advert</a>{older}'
        )

    def video_page(self, asked, video_id):
        if (video := self.video(video_id)) is None:
            return Reply("Not found", 404)
        return Reply(
            f"""<!DOCTYPE html><meta charset="utf-8">{SCRIPT}
            <meta property="og:image" content="/posters/{video_id}.jpg">
            <h1>{escape(video.title)}</h1>
            <a class="channel" href="/channel/kitchen">{video.creator.name}</a>
            <time class="published" datetime="{iso(video.posted)}"></time>
            <span class="length">1:00</span><a class="tag">面条</a><a class="tag">家常菜</a>
            <p class="stats">{video.views[0]:,} views · <b class="likes">1.2万</b></p>
            <h2 class="count">{len(video.comments)} comments</h2>
            <div id="comments">{self.comments(asked, video_id).body}</div>"""
        )

    def comments(self, asked, video_id):
        video, page = self.video(video_id), int(asked.get("page", 1))
        threads = newest_threads(video)[(page - 1) * THREADS_A_PAGE :]
        pager = PAGERS[self.pager].format(page=page + 1) if threads[THREADS_A_PAGE:] else ""
        return Reply("".join(_comment(video, one) for one in threads[:THREADS_A_PAGE]) + pager)


def _comment(video, comment):
    replies = "".join(_comment(video, one) for one in video.comments if one.parent == comment.rpid)
    return f"""<article class="comment" data-id="{comment.rpid}">
        <a class="author" href="/user/{comment.user}">{nickname(comment)}</a>
        <time datetime="{iso(comment.posted)}"></time><p class="text">{escape(comment.text)}</p>
        <span class="votes">{comment.likes}</span>{replies}</article>"""

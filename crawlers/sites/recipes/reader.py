"""Reads a site as its recipe says."""

import hashlib
import re
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from typing import Any

import httpx
from pydantic import BaseModel

from crawlers.access import Access
from crawlers.counts import is_rounded, parse_count
from crawlers.coverage import CutShortError
from crawlers.sites.contract import Link, Reader, ThreadPage, VideoPages
from crawlers.sites.recipes import parsing
from crawlers.sites.recipes.schema import Comments, Extraction, Recipe, extractions
from crawlers.sites.recipes.view import View
from crawlers.sites.values import Payload
from storage.landing import Page
from storage.masking import mask_text, storable
from storage.records import Outcome


class RecipeReader(Reader):
    def __init__(self, access: Access, recipe: Recipe) -> None:
        super().__init__(access)
        self._recipe = recipe
        self._view = View(access, recipe)
        self._met: set[str] = set()
        self._comment_count: int | None = None
        self._is_cut_by_depth = False

    async def list_videos(self) -> AsyncIterator[list[Link]]:
        links = self._recipe.links

        async def new_links() -> list[Link]:
            found = [
                one for one in await self._links(links.select) if one.video_id not in self._met
            ]
            self._met.update(link.video_id for link in found)
            return found

        await self._view.open(self.access.source.url)
        found = await self._view.watch(new_links)
        if not found:
            await self._view.require_no_failure()
            raise _mismatch("links.select with video_url")
        while found:
            yield found
            found = await self._view.more(links.more, links.select, new_links) if links.more else []

    async def open_video(self, link: Link) -> VideoPages:
        self._video = link
        await self._view.open(link.url)
        body: dict[str, Payload] = {}

        async def is_all_there() -> bool:
            body["video"] = await self._values(self._recipe.video)
            body["counters"] = await self._values(self._recipe.counters)
            return not self._missing(body)

        if not await self._view.watch(is_all_there):
            await self._view.require_no_signal("blocked", "gone", "login_required")
            raise self._view.tab.refusal or _mismatch(self._missing(body)[0])
        if poster := body["video"].get("poster_url"):
            body["video"]["poster_url"] = self._absolute(poster)
        page = self._page(parsing.VIDEO, body)
        shown_count = body["counters"].get("comment_count") or ""
        self._comment_count = parse_count(shown_count)
        self.is_count_rounded = is_rounded(shown_count)
        related = await self._links(self._recipe.related) if self._recipe.related else []
        return VideoPages([page], related)

    async def threads(self, cursor: str | None) -> ThreadPage:
        """Whatever the page shows next, replies included. Only an empty page is the last."""
        comments = self._recipe.comments
        if comments is None:
            raise CutShortError(Outcome.CAPPED, "the recipe has no comments section")
        rows = await (self._first_rows(comments) if cursor is None else self._next_rows(comments))
        next_cursor = str(len(self._met)) if rows else None
        return ThreadPage(
            self._page(parsing.COMMENTS, rows), [], next_cursor, is_newest_first=False
        )

    async def _first_rows(self, comments: Comments) -> list[Payload]:
        rows = await self._new_rows(comments)
        if rows or self._comment_count == 0:
            return rows
        # Many pages load their comments only as these come into view.
        await self._view.tab.do("scroll", comments.each)
        if rows := await self._view.watch(lambda: self._new_rows(comments)):
            return rows
        await self._view.require_no_failure()
        if comments.none and await self._view.tab.do("shows", comments.none):
            return []
        raise _mismatch("comments.each with comments.text")

    async def _next_rows(self, comments: Comments) -> list[Payload]:
        tab, rows, look = self._view.tab, [], partial(self._new_rows, comments)
        if comments.more_replies and self.access.settings.reply_depth == 1:
            self._is_cut_by_depth |= await tab.do("shows", comments.more_replies)
        elif comments.more_replies:
            tab.forget_attempts()
            if await tab.do("pressAll", comments.more_replies):
                rows = await self._view.watch(look)
                if not rows and tab.refusal:
                    raise tab.refusal
        if not rows and comments.more:
            rows = await self._view.more(comments.more, comments.each, look)
        if not rows:
            await self._view.require_no_signal("blocked", "login_required")
            if self._is_cut_by_depth:
                raise CutShortError(Outcome.CAPPED, "replies go deeper than reply_depth (1)")
        return rows

    async def _new_rows(self, comments: Comments) -> list[Payload]:
        fields = extractions(comments)
        shown = await self._view.tab.do("comments", comments.each, _for_browser(fields))
        rows: list[Payload] = []
        repeats: Counter[str] = Counter()
        for element in shown:
            values = {name: _kept(element[name], field) for name, field in fields.items()}
            outer = None if element["nested_in"] is None else rows[element["nested_in"]]
            rows.append(self._comment(values, outer, repeats))
        new = {row["comment_id"]: row for row in rows if row["text"]}
        new = {key: row for key, row in new.items() if key not in self._met}
        self._met.update(new)
        return list(new.values())

    def _comment(self, values: Payload, outer: Payload | None, repeats: Counter[str]) -> Payload:
        # Many sites number each video's comments from 1.
        prefix = f"{self._video.video_id}/"
        if values.get("parent_id") not in (None, "0"):
            parent_id = prefix + values["parent_id"]
        else:
            parent_id = outer and outer["comment_id"]
        author_key = self.access.author_key(values.get("author"))
        text = mask_text(values["text"] or "")
        own_id = values.get("id")
        if own_id is None:
            digest = hashlib.sha256(repr((parent_id, author_key, text)).encode()).hexdigest()[:16]
            repeats[digest] += 1
            own_id = f"{digest}-{repeats[digest]}"
        return {
            "comment_id": prefix + own_id,
            "parent_comment_id": parent_id,
            "author_key": author_key,
            "text": text,
            "posted_at": values.get("posted_at"),
            "like_count": values.get("like_count"),
        }

    async def _values(self, section: BaseModel) -> Payload:
        fields = extractions(section)
        matches = await self._view.tab.do("values", _for_browser(fields))
        values: Payload = {}
        for name, field in fields.items():
            kept = list(filter(None, (_kept(text, field) for text in matches[name])))
            values[name] = (kept or None) if name in parsing.LIST_FIELDS else next(iter(kept), None)
        return values

    def _missing(self, body: dict[str, Payload]) -> list[str]:
        counters = extractions(self._recipe.counters)
        needed = [("counters", name) for name, field in counters.items() if not field.optional]
        return [
            f"{part}.{name}" for part, name in [("video", "title"), *needed] if not body[part][name]
        ]

    async def _links(self, selector: str) -> list[Link]:
        links: dict[str, Link] = {}
        for address in await self._view.tab.do("addresses", selector):
            with suppress(httpx.InvalidURL):
                url = httpx.URL(address).copy_with(fragment=None)
                target = self.access.scope.holds(url) and self.access.site.target(url)
                if target and target.kind == "video" and target.target_id:
                    links.setdefault(target.target_id, Link(target.target_id, target.url))
        return list(links.values())

    def _absolute(self, address: str) -> str | None:
        try:
            return str(self._view.url.join(address))
        except httpx.InvalidURL:
            return None

    def _page(self, kind: str, body: Any) -> Page:
        order = self._recipe.date_order
        page = self.access.page(
            kind,
            self._video.url,
            body,
            video={"platform": self.access.source.platform, "video_id": self._video.video_id},
            timezone=(self._recipe.timezone or self.access.settings.timezone).key,
            date_order=order and order.value,
        )
        try:
            list(parsing.parse_page(page))
        except parsing.UnreadableFieldError as error:
            detail = f"the recipe's {error} picks a text that cannot be read as that"
            raise CutShortError(Outcome.UNPARSEABLE, detail) from None
        return page


def _for_browser(fields: dict[str, Extraction]) -> Payload:
    return {name: field.model_dump() for name, field in fields.items()}


def _kept(text: str | None, field: Extraction) -> str | None:
    if text and field.pattern:
        match = re.search(field.pattern, text)
        text = match and match[1]
    return storable(text or "").strip() or None


def _mismatch(key: str) -> CutShortError:
    return CutShortError(Outcome.UNPARSEABLE, f"the recipe's {key} matches nothing")

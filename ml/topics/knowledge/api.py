"""Builds a small knowledge for some videos through Wikimedia's APIs, with no dump.

The phrases that look like names are tried as titles. Each article that they lead to gives its item,
its classes, and its text, whose links are counted as a dump's are.
"""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import httpx
import msgspec

from ml.text.words import is_telling
from ml.topics.knowledge import wikidata, wikipedia
from ml.topics.knowledge.staging import Stage
from ml.topics.knowledge.web import BusyError, patiently, require_success
from ml.topics.phrases import can_be_spotted, is_unspaced, phrase_of
from ml.topics.videos import Video
from storage.drafts import write_private
from storage.errors import ReelpulseError
from storage.settings import Settings

MAX_PHRASES = 5000
_CLASS_LEVELS = 3
_SEARCH_RESULTS = 5
_AT_ONCE = 50

_MARKED = re.compile(r"[《【「]([^《》【】「」\n]+)[》】」]|#(\w+)")
_CAPITALISED = re.compile(r"(?:\d{4} )?[A-Z][A-Za-z0-9]+(?: [A-Z0-9][A-Za-z0-9]*){0,4}")
_NOT_IN_A_TITLE = re.compile(r"[#<>\[\]|{}\x00-\x1f]")


class Api:
    """Answers are kept in `cache`, so a build that stopped does not ask again."""

    def __init__(self, client: httpx.Client, settings: Settings, cache: Path) -> None:
        self._client, self._settings, self._cache = client, settings, cache

    def pages(self, language: str, titles: Sequence[str], **query: Any) -> Iterator[Any]:
        """The `query` part of every answer, through every continuation."""
        url = self._settings.wikipedia_api_url.replace("{language}", language)
        for batch in _batches(titles):
            request = {"action": "query", "formatversion": 2, "titles": batch, **query}
            continuation: dict[str, Any] | None = {}
            while continuation is not None:
                answer = self._ask(url, request | continuation)
                yield answer.get("query", {})
                continuation = answer.get("continue")

    def items(self, ids: Iterable[str]) -> Iterator[wikidata.Item]:
        for batch in _batches(sorted(ids)):
            request = {
                "action": "wbgetentities",
                "ids": batch,
                "props": "labels|aliases|descriptions|sitelinks|claims",
                "languages": "|".join(wikidata.ENGLISH + wikidata.CHINESE),
            }
            answer = self._ask(self._settings.wikidata_api_url, request)
            yield from msgspec.convert(answer, wikidata.Answer).entities.values()

    def search(self, language: str, phrase: str) -> list[str]:
        request = {"action": "wbsearchentities", "search": phrase, "language": language}
        answer = self._ask(self._settings.wikidata_api_url, request | {"limit": _SEARCH_RESULTS})
        return [found["id"] for found in answer.get("search", [])]

    def _ask(self, url: str, request: dict[str, Any]) -> Any:
        path = self._cache / hashlib.sha256(repr((url, request)).encode()).hexdigest()
        if not path.exists():
            write_private(path, patiently(url, lambda: self._request(url, request)))
        return json.loads(path.read_bytes())

    def _request(self, url: str, request: dict[str, Any]) -> bytes:
        # Fifty Chinese titles can be too long for an address.
        form = request | {"format": "json", "maxlag": 5}
        response = self._client.post(
            url, data=form, headers={"Promise-Non-Write-API-Action": "true"}
        )
        require_success(response)
        try:
            error = response.json().get("error")
        except ValueError:
            raise ReelpulseError(f"{url} did not answer in JSON: check its setting.") from None
        if error and error.get("code") in ("maxlag", "ratelimited"):
            raise BusyError(response)
        if error:
            raise ReelpulseError(f"{url} refused a request ({error.get('info')}): try again later.")
        return response.content


def phrases_to_try(videos: Iterable[Video]) -> list[str]:
    """Tags, hashtags, bracketed titles and a title's names and nouns, the most used first."""
    counts = Counter(phrase for video in videos for phrase in sorted(_name_like(video)))
    return [phrase for phrase, _ in counts.most_common(MAX_PHRASES)]


def stage_from_api(stage: Stage, api: Api, phrases: Sequence[str]) -> None:
    redirects: list[wikipedia.Page] = []
    ids = {*_look_up(api, "zh", phrases, redirects)}
    latin = [phrase for phrase in phrases if not any(map(is_unspaced, phrase))]
    ids.update(_look_up(api, "en", latin, redirects))
    items = list(api.items(ids))
    stage.add_each("items", [*items, *_classes_above(api, items)], wikidata.add_item)
    stage.add_each("redirects", redirects, wikipedia.add_page)
    for wiki in wikipedia.WIKIS:
        titles = sorted({title for item in items if (title := item.title(wiki))})
        stage.add_each(wiki, _articles(api, wiki, titles), wikipedia.add_page)
    wikipedia.count_uses(stage)


def _name_like(video: Video) -> set[str]:
    import rjieba

    title = video.text[: video.title_end]
    found = {
        *video.text[video.description_end :].split("\n"),
        *("".join(groups) for groups in _MARKED.findall(video.text)),
        *_CAPITALISED.findall(title),
        *(word for word, tag in rjieba.tag(title) if tag.startswith("n") and is_telling(word)),
    }
    return {
        phrase.strip()
        for phrase in found
        if can_be_spotted(phrase_of(phrase)) and not _NOT_IN_A_TITLE.search(phrase)
    }


def _look_up(
    api: Api, language: str, phrases: Sequence[str], redirects: list[wikipedia.Page]
) -> Iterator[str]:
    """The items that the phrases lead to. Other spellings of their titles go to `redirects`."""
    query = {"prop": "pageprops", "ppprop": "wikibase_item|disambiguation"}
    for answer in api.pages(language, phrases, redirects=1, converttitles=1, **query):
        for step in (*answer.get("converted", ()), *answer.get("redirects", ())):
            redirects.append(wikipedia.Page(f"{language}wiki", step["from"], step["to"], ""))
        for page in answer.get("pages", ()):
            properties = page.get("pageprops", {})
            if "disambiguation" in properties:
                yield from api.search(language, page["title"])
            elif "wikibase_item" in properties and page.get("ns") == 0:
                yield properties["wikibase_item"]


def _classes_above(api: Api, items: list[wikidata.Item]) -> Iterator[wikidata.Item]:
    seen = {item.id for item in items}
    for _ in range(_CLASS_LEVELS):
        ids = {
            value for item in items for name, value in item.statements() if name in wikidata.UPWARD
        }
        yield from (items := list(api.items(ids - seen)))
        seen |= ids


def _articles(api: Api, wiki: str, titles: Sequence[str]) -> Iterator[wikipedia.Page]:
    for answer in api.pages(wiki[:2], titles, prop="revisions", rvprop="content", rvslots="main"):
        for page in answer.get("pages", ()):
            for revision in page.get("revisions", ()):
                text = revision["slots"]["main"].get("content", "")
                yield wikipedia.Page(wiki, page["title"], None, text)


def _batches(values: Sequence[str]) -> Iterator[str]:
    return ("|".join(values[first : first + _AT_ONCE]) for first in range(0, len(values), _AT_ONCE))

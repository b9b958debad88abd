"""Reads Wikipedia's articles into names, links, and how often each phrase is a link."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, iterparse

import marisa_trie

from ml.topics.knowledge import wikitext
from ml.topics.knowledge.entities import Entity, Kind, reference, without_qualifier
from ml.topics.knowledge.files import damaged, unpacked
from ml.topics.knowledge.staging import Rows, Stage
from ml.topics.phrases import MAX_PHRASE_LENGTH, Shape, can_be_spotted, phrase_of, shape_of
from storage.errors import ReelpulseError

WIKIS = ("enwiki", "zhwiki")

_PAGES_A_COUNT = 500
_SPACE = re.compile(" ")
_FIND_ABSENT_PAGES = """
    insert into absent select target from links
    where target not in (select page from claims union all select page from redirects)
    group by target having count(*) > 1
"""
_COUNT_LINKED_USES = f"""
    insert into uses select phrase, sum(link_count), 0 from names
    group by phrase having sum(link_count) > 1 or min(kind) < {Kind.LINK_TEXT:d}
"""


class Page(NamedTuple):
    wiki: str
    title: str
    redirect: str | None
    text: str


def wiki_of(path: Path, opening: str) -> str:
    """The Wikipedia that a dump is from. A bare page does not say, so its script decides."""
    if not (named := re.search(r"<dbname>(\w+)<", opening)):
        title = re.search(r"<title>([^<]*)", opening)
        return "zhwiki" if title and re.search("[\u3400-\u9fff]", title[1]) else "enwiki"
    if (wiki := named[1].replace("simplewiki", "enwiki")) not in WIKIS:
        raise ReelpulseError(f"{path} is a dump of {wiki}: give one of enwiki or zhwiki.")
    return wiki


def stage_dumps(stage: Stage, wiki: str, paths: list[Path]) -> None:
    for path in paths:
        stage.add_each(str(path), read_pages(path, wiki), add_page, on_all_cores=True)
    # A part of a dump links to articles in the other parts.
    stage.run_once("finding absent pages", _FIND_ABSENT_PAGES)
    absent = stage.database.execute("select page from absent")
    entities = (_entity(*page.split(":", 1)) for (page,) in absent)
    stage.add_each("adding absent pages", entities, Rows.add_entity)
    count_uses(stage)


def read_pages(path: Path, wiki: str) -> Iterator[Page]:
    """The articles and redirects, one in memory at a time."""
    with unpacked(path) as stream:
        try:
            _, root = next(events := iterparse(stream, ["start", "end"]))
            for event, element in events:
                if event == "end" and element.tag.rpartition("}")[2] == "page":
                    if element.findtext("{*}ns", "0") == "0":
                        yield _page(wiki, element)
                    root.clear()
        except ParseError as error:
            raise damaged(path, error) from None


def add_page(rows: Rows, page: Page) -> None:
    wiki = page.wiki
    own = reference(f"{wiki}:{page.title}")
    if page.redirect is not None:
        rows.add("redirects", own, reference(f"{wiki}:{wikitext.normal_title(page.redirect)}"))
        if can_be_spotted(phrase := phrase_of(without_qualifier(page.title))):
            shape = Shape.UPPER if page.title.isupper() else Shape.UNKNOWN
            rows.add("names", phrase, own, int(Kind.ALIAS), int(shape), 0)
    elif wikitext.is_disambiguation(page.text):
        rows.add("redirects", own, None)
    else:
        rows.add_entity(_entity(wiki, page.title))
        text = wikitext.visible(page.text)
        _add_links(rows, wiki, own, text)
        rows.add("prose", zlib.compress(phrase_of(wikitext.prose_of(text)).encode(), 1))


def count_uses(stage: Stage) -> None:
    """Count the pages that use each phrase, which can only be done once all phrases are known."""
    database = stage.database
    stage.run_once("linked uses", _COUNT_LINKED_USES)
    trie = marisa_trie.Trie(phrase for (phrase,) in database.execute("select phrase from uses"))
    ((page_count,),) = database.execute("select count(*) from prose")

    def add_uses(rows: Rows, first: int) -> None:
        counts: Counter[str] = Counter()
        query = "select packed from prose where rowid > ? limit ?"
        for (packed,) in database.execute(query, [first, _PAGES_A_COUNT]):
            counts.update(_phrases_in(zlib.decompress(packed).decode(), trie))
        for phrase, count in sorted(counts.items()):
            rows.add("uses", phrase, 0, count)

    stage.add_each("all uses", range(0, page_count, _PAGES_A_COUNT), add_uses, turn_size=1)
    stage.run_once("tidying", "delete from prose")


def _page(wiki: str, element: Element) -> Page:
    redirect = element.find("{*}redirect")
    return Page(
        wiki,
        element.findtext("{*}title", ""),
        None if redirect is None else redirect.get("title", ""),
        element.findtext("{*}revision/{*}text", ""),
    )


def _entity(wiki: str, title: str) -> Entity:
    if wiki == "zhwiki":
        return Entity(f"{wiki}:{title}", zhwiki=title)
    return Entity(f"{wiki}:{title}", enwiki=title)


def _add_links(rows: Rows, wiki: str, own: str, text: str) -> None:
    anchors = {
        (phrase_of(words), reference(f"{wiki}:{title}")): shape_of(words)
        for title, words in wikitext.links_in(text)
    }
    for target in dict.fromkeys(target for _, target in anchors):
        rows.add("links", own, target)
    for (phrase, target), shape in anchors.items():
        if can_be_spotted(phrase):
            rows.add("names", phrase, target, int(Kind.LINK_TEXT), int(shape), 1)


def _phrases_in(prose: str, trie: marisa_trie.Trie) -> set[str]:
    starts = [0, *(space.end() for space in _SPACE.finditer(prose))]
    stretches = (prose[start : start + MAX_PHRASE_LENGTH] for start in starts)
    return {phrase for found in map(trie.prefixes, stretches) for phrase in found}

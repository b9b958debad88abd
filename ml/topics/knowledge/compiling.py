"""Merges the staged sources into the one file that the linker reads. SQLite does it on disk."""

import math
import sqlite3
import zlib
from contextlib import closing
from importlib.metadata import distribution
from pathlib import Path

import marisa_trie
import msgspec

from ml.topics.knowledge.entities import Kind
from ml.topics.knowledge.staging import ADDING_UP, connect
from ml.topics.knowledge.versions import FORMAT
from ml.topics.phrases import phrase_of
from ml.topics.relatedness import packed
from storage.drafts import draft_path
from storage.errors import ReelpulseError

MAX_SENSES = 24
# Relatedness is estimated from this many of an entity's in-links.
IN_LINK_SAMPLE = 400
# The parts of speech that jieba gives to people, places, organisations and other names.
_PROPER_TAGS = ("nr", "ns", "nt", "nz")

_SCHEMA = """
    create table facts (
        version text, entity_count int, phrase_count int, link_count int, trie blob
    );
    create table entities (
        number integer primary key, id text, label_en text, label_zh text, about text,
        fame real, in_link_count int
    );
    -- What linking asks about a phrase, or about an entity's links, is one row.
    create table phrases (
        phrase text primary key, senses text, linked_count int, page_count int,
        frequency real default 0, is_proper int default 0
    ) without rowid;
    create table neighbours (
        entity integer primary key, in_link_count int, sources blob, targets blob
    );
    create table parents (id text, parent text, primary key (id, parent)) without rowid;

    create temp table all_entities (entity text, label_en text, label_zh text, about text);
    create temp table all_claims (page text, id text, entity text);
    create temp table all_redirects (page text, target text);
    create temp table all_fame (entity int, fame real);
    create temp table all_names (phrase text, entity int, kind int, shape int, link_count int);
    create temp table all_links (target int, source int);
    create temp table uses (
        phrase text primary key, linked_count int, page_count int
    ) without rowid;
    create temp table links (target int, source int, primary key (target, source)) without rowid;
    create temp table owners (page text primary key, id text, entity text) without rowid;
    create temp table numbers (page text primary key, number int) without rowid;
"""
_GATHER_ENTITIES = """
    insert into all_entities select * from stage.entities;
    insert into all_claims select * from stage.claims;
    insert into all_redirects select * from stage.redirects;
"""
_NUMBER_ENTITIES = """
    -- Of the entities that claim a page, a Wikidata item sorts first, then an English article.
    insert into owners select page, min(id), entity from all_claims group by page;
    create temp table merged as
    select claimed.page, own.id
    from owners as claimed inner join owners as own on own.page = claimed.entity;

    -- In shuffled order, so that an entity's lowest-numbered in-links are a fair sample.
    insert into entities (id, label_en, label_zh, about)
    select
        id, coalesce(max(label_en) filter (where entity = id), max(label_en)),
        coalesce(max(label_zh) filter (where entity = id), max(label_zh)), max(about)
    from merged inner join all_entities on entity = page
    group by id order by shuffled(id), id;
    create unique index entities_id on entities (id);

    insert into numbers select page, number from merged inner join entities using (id);
    insert or ignore into numbers
    select all_redirects.page, number
    from all_redirects inner join numbers on numbers.page = target;
"""
_GATHER_FACTS = f"""
    insert into all_fame select number, fame from stage.fame cross join numbers on page = entity;
    insert into all_names
    select phrase, number, kind, shape, link_count
    from stage.names cross join numbers on page = entity;
    insert into all_links
    select targets.number, sources.number from stage.links
    cross join numbers as targets on targets.page = target
    cross join numbers as sources on sources.page = source
    where targets.number != sources.number;
    insert or ignore into main.parents
    select coalesce(id, entity), parent from stage.parents
    left join numbers on page = entity left join main.entities using (number) order by 1, 2;
    insert into temp.uses select * from stage.uses where true {ADDING_UP};
"""
_GATHER_NEIGHBOURS = f"""
    insert or ignore into links select * from all_links order by target, source;
    drop table all_links;
    create index links_source on links (source);
    update entities set
        fame = total, in_link_count = (select count(*) from links where target = number)
    from (select entity, sum(fame) as total from all_fame group by entity) where entity = number;

    -- Most lists are empty, and are spared the call into Python.
    insert into neighbours
    select
        number, in_link_count,
        iif(in_link_count = 0, x'', (
            select packed(group_concat(source)) from (
                select source from links where target = number order by 1 limit {IN_LINK_SAMPLE}
            )
        )),
        ifnull(
            (select packed(group_concat(target)) from links where source = number group by source),
            x''
        )
    from entities;
"""
_GATHER_PHRASES = f"""
    -- Its key keeps each phrase's senses together and the likeliest first, with no further sort.
    create temp table senses (
        phrase text, link_count int, is_slight int, popularity real, entity int, kind int,
        shape int, primary key (phrase, link_count desc, is_slight, popularity desc, entity)
    ) without rowid;
    insert into senses
    select phrase, link_count, kind >= {Kind.SURNAME:d}, fame + in_link_count, entity, kind, shape
    from (
        select phrase, entity, min(kind) as kind, min(shape) as shape, sum(link_count) as link_count
        from all_names group by phrase, entity
    )
    cross join entities on number = entity
    -- Words that one page alone uses for a link are often no name at all.
    where kind < {Kind.LINK_TEXT:d} or link_count > 1;

    insert into phrases (phrase, senses, linked_count, page_count)
    select
        phrase, iif(sense_count > {MAX_SENSES}, likeliest(listed), listed),
        ifnull(linked_count, 0), ifnull(page_count, 0)
    from (
        select
            phrase, count(*) as sense_count,
            json_group_array(json_array(entity, kind, shape, link_count, popularity)) as listed
        from senses group by phrase
    )
    left join uses using (phrase);
"""


def compile_knowledge(stages: list[Path], version: str, target: Path) -> None:
    """Write the knowledge. Readers keep the old file until the new one is whole."""
    with draft_path(target) as draft, closing(connect(draft)) as database:
        database.create_function("shuffled", 1, lambda text: zlib.crc32(text.encode()))
        database.create_function("packed", 1, _packed)
        database.create_function("likeliest", 1, _likeliest)
        database.executescript(f"pragma journal_mode = off; pragma user_version = {FORMAT};")
        database.executescript(_SCHEMA)
        _for_each(database, stages, _GATHER_ENTITIES)
        database.executescript(_NUMBER_ENTITIES)
        _for_each(database, stages, _GATHER_FACTS)
        database.executescript(_GATHER_NEIGHBOURS)
        database.executescript(_GATHER_PHRASES)
        _index_phrases(database, version)


def _packed(listed: str) -> bytes:
    return packed(map(int, listed.split(",")))


def _likeliest(senses: str) -> str:
    return msgspec.json.encode(msgspec.json.decode(senses)[:MAX_SENSES]).decode()


def _for_each(database: sqlite3.Connection, stages: list[Path], script: str) -> None:
    for path in stages:
        database.execute("attach ? as stage", [str(path)])
        database.executescript(f"{script} detach stage;")


def _index_phrases(database: sqlite3.Connection, version: str) -> None:
    phrases = (phrase for (phrase,) in database.execute("select phrase from phrases"))
    # One level and a large cache make it twice as quick to search, and a little larger.
    trie = marisa_trie.Trie(phrases, num_tries=1, cache_size=marisa_trie.HUGE_CACHE)
    if not len(trie):
        raise ReelpulseError("That holds no article or item with a name: give another source.")
    database.executemany(
        "update phrases set frequency = ?2, is_proper = ?3 where phrase = ?1 and frequency = 0",
        _chinese_words(trie),
    )
    database.execute(
        "insert into facts select ?, count(*), ?, sum(in_link_count), ? from entities",
        [version, len(trie), trie.tobytes()],
    )
    database.commit()


def _chinese_words(trie: marisa_trie.Trie) -> list[tuple[str, float, bool]]:
    """The phrases that jieba's dictionary knows: a frequent word is seldom worth a link."""
    # Importing jieba would take a second.
    with Path(str(distribution("jieba").locate_file("jieba/dict.txt"))).open(
        encoding="utf-8"
    ) as lines:
        entries = (line.split() for line in lines)
        return [
            (phrase_of(word), math.log10(int(count) + 1), tag.startswith(_PROPER_TAGS))
            for word, count, tag in entries
            if " ".join(word) + " " in trie
        ]

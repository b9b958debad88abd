"""The API builder and the dump refresh, against a stand-in for Wikimedia on loopback."""

import gzip
import hashlib
from datetime import date

import pytest

from ml.topics.categories import Categories
from ml.topics.knowledge import compiling
from ml.topics.knowledge.loading import load, sources_at
from ml.topics.knowledge.refresh import fetch, refresh
from ml.topics.knowledge.store import Knowledge
from ml.topics.knowledge.versions import knowledge_version
from ml.topics.videos import video_of
from storage.errors import ReelpulseError
from storage.settings import Settings
from tests import wikis
from tests.wikimedia import stand_in

TODAY = date(2025, 3, 10)
FEBRUARY = "/other/mediawiki_content_current/zhwiki/2025-02-01/xml/bzip2"
VIDEOS = [
    video_of(
        "今晚看水星", None, ["Quicksilver", "Mercury", "a|b", *map("tag{}".format, range(60))], None
    )
]


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Waits are noted instead of taken."""
    with stand_in() as server:
        for name, value in server.variables.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("REELPULSE_CACHE_DIR", str(tmp_path / "cache"))
        server.waits = []
        monkeypatch.setattr("time.sleep", server.waits.append)
        monkeypatch.setattr(compiling, "_chinese_words", lambda trie: [])
        yield server


def publish(server, pages, folder=FEBRUARY):
    dump, name = wikis.xml_dump("zhwiki", pages), "zhwiki-p1p9.xml.bz2"
    listing = f"{hashlib.sha256(dump).hexdigest()}  {name}\n{'0' * 64}  ../outside.xml.bz2\n"
    server.files |= {f"{folder}/SHA256SUMS": listing.encode(), f"{folder}/{name}": dump}
    return f"{folder}/{name}"


def test_the_apis_give_names_links_and_classes_within_the_etiquette(server):
    server.mishaps += [(429, None), (200, {"error": {"code": "maxlag"}})]
    fetch(settings := Settings(), "mine", VIDEOS, TODAY)

    knowledge = Knowledge(settings.folder("topics"))
    assert [each.entity for each in knowledge.look_up("quicksilver ")[0]] == [
        knowledge.number_of("Q925")
    ]
    assert knowledge.neighbours(knowledge.number_of("Q525")).in_link_count == 1
    assert Categories(knowledge).of("Q308").name == "Science and health"
    for form, headers in server.requests:
        assert "(me@example.com)" in headers["User-Agent"]
        assert form["maxlag"] == "5"
        assert form.get("titles", "").count("|") < 50
    assert server.waits.count(7) == 2
    assert sum(0 < wait <= 1 for wait in server.waits) == len(server.requests) - 1


def test_a_fetch_that_failed_does_not_ask_again_for_what_it_had(server):
    server.mishaps += [(200, None), *[(503, None)] * 6]
    with pytest.raises(ReelpulseError, match="try again later"):
        fetch(Settings(), "mine", VIDEOS, TODAY)
    assert fetch(Settings(), "mine", VIDEOS, TODAY) == ["mine"]
    forms = [form for form, _ in server.requests]
    assert forms.count(forms[0]) == 1
    assert fetch(Settings(), "mine", VIDEOS, TODAY) == []
    assert len(server.requests) == len(forms)


def test_nobody_is_contacted_unasked_or_unnamed(server, tmp_path, monkeypatch):
    settings, path = Settings(), tmp_path / "zh.xml"
    assert refresh(settings, TODAY) == []
    path.write_bytes(wikis.xml_dump("zhwiki", {"水星": "行星"}))
    load(settings.folder("topics"), sources_at([path]))
    assert refresh(settings, TODAY) == []
    path.write_bytes(wikis.xml_dump("zhwiki", wikis.CHINESE))
    assert refresh(settings, TODAY) == ["zhwiki"]

    monkeypatch.delenv("REELPULSE_WIKIMEDIA_CONTACT")
    with pytest.raises(ReelpulseError, match="wikimedia_contact"):
        refresh(Settings(topic_dumps=["enwiki"]), TODAY)
    with pytest.raises(ReelpulseError, match="wikimedia_contact"):
        fetch(Settings(), "mine", VIDEOS, TODAY)
    assert server.requests == []


def test_dumps_are_resumed_checked_and_downloaded_once(server, monkeypatch):
    monkeypatch.setenv("REELPULSE_TOPIC_DUMPS", "zhwiki, wikidata")
    settings = Settings()
    server.cut_once.add(path := publish(server, wikis.CHINESE))
    server.files["/wikidatawiki/entities/latest-all.json.gz"] = gzip.compress(wikis.json_dump())
    assert refresh(settings, TODAY) == ["zhwiki", "wikidata"]
    assert refresh(settings, TODAY) == []
    assert [headers["Range"] for asked, headers in server.requests if asked == path] == [
        None,
        "bytes=100-",
    ]
    assert not [file for file in settings.cache_dir.rglob("*") if file.is_file()]

    before = knowledge_version(folder := settings.folder("topics"))
    path = publish(server, {"火星": "行星"}, FEBRUARY.replace("-02-", "-03-"))
    server.files[path], sound = b"wrong", server.files[path]
    with pytest.raises(ReelpulseError, match="checksum"):
        refresh(settings, TODAY)
    assert knowledge_version(folder) == before
    server.files[path] = sound
    assert refresh(settings, TODAY) == ["zhwiki"]
    assert [name in Knowledge(folder).phrases for name in ("火 星 ", "轨 道 ")] == [True, False]

"""The API builder and the dump refresh, against a stand-in for Wikimedia on loopback."""

import gzip
import hashlib
import json
import threading
from datetime import date
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl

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

TODAY = date(2025, 3, 10)
FEBRUARY = "/other/mediawiki_content_current/zhwiki/2025-02-01/xml/bzip2"
PAGES = {"/en": wikis.ENGLISH, "/zh": wikis.CHINESE}
VIDEOS = [
    video_of(
        "今晚看水星", None, ["Quicksilver", "Mercury", "a|b", *map("tag{}".format, range(60))], None
    )
]


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        if (body := self.server.files.get(self.path)) is None:
            return self.reply(404, b"")
        first = int(self.headers.get("Range", "bytes=0-")[6:-1])
        is_cut = self.path in self.server.cut_once
        self.server.cut_once.discard(self.path)
        return self.reply(206 if first else 200, body[first:], 100 if is_cut else None)

    def do_HEAD(self):
        self.reply(200, b"")

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.server.requests.append((form, self.headers))
        status, answer = (self.server.mishaps or [(200, None)]).pop(0)
        self.reply(status, json.dumps(answer or self.answer(form)).encode())

    def answer(self, form):
        if form["action"] == "wbsearchentities":
            return {"search": [{"id": "Q525"}]}
        if form["action"] == "wbgetentities":
            items = {item["id"]: item for item in wikis.ITEMS}
            ids = form["ids"].split("|")
            return {"entities": {id_: items.get(id_, {"id": id_, "missing": ""}) for id_ in ids}}
        titles = form["titles"].split("|")
        if form["prop"] == "pageprops":
            return {"query": self.properties(titles)}
        place = int(form.get("rvcontinue", 0))
        revision = {"slots": {"main": {"content": PAGES[self.path][titles[place]]}}}
        more = {"continue": {"rvcontinue": place + 1}} if place + 1 < len(titles) else {}
        return {"query": {"pages": [{"title": titles[place], "revisions": [revision]}]}} | more

    def properties(self, titles):
        pages, redirects = [], []
        for title in titles:
            text = PAGES[self.path].get(title, "")
            if target := text.partition("#REDIRECT ")[2]:
                redirects.append({"from": title, "to": (title := target)})
            sitelink = f"{self.path[1:]}wiki", {"title": title}
            ids = [
                item["id"] for item in wikis.ITEMS if sitelink in dict(item["sitelinks"]).items()
            ]
            known = {"wikibase_item": ids[0]} if ids else {}
            known |= {"disambiguation": ""} if "disambiguation" in text else {}
            pages.append({"ns": 0, "title": title, "pageprops": known})
        return {"pages": pages, "redirects": redirects}

    def reply(self, status, body, cut_at=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), "Retry-After": 7, "ETag": '"1"'}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[:cut_at])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Every address of Wikimedia's points here, and waits are noted instead of taken."""
    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.requests, server.mishaps, server.waits = [], [], []
        server.files, server.cut_once = {}, set()
        url = f"http://127.0.0.1:{server.server_port}"
        chosen = {
            "WIKIMEDIA_DUMPS_URL": url,
            "WIKIDATA_API_URL": f"{url}/data",
            "WIKIPEDIA_API_URL": url + "/{language}",
            "WIKIMEDIA_CONTACT": "me@example.com",
            "CACHE_DIR": str(tmp_path / "cache"),
        }
        for name, value in chosen.items():
            monkeypatch.setenv(f"REELPULSE_{name}", value)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("time.sleep", server.waits.append)
        monkeypatch.setattr(compiling, "_chinese_words", lambda trie: [])
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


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

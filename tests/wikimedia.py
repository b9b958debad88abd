"""A stand-in for Wikimedia's APIs and dumps on loopback, which serves the invented wikis."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl

from tests import wikis

PAGES = {"/en": wikis.ENGLISH, "/zh": wikis.CHINESE}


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


@contextmanager
def stand_in():
    """The server, whose `variables` point every address of Wikimedia's at it."""
    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.requests, server.mishaps = [], []
        server.files, server.cut_once = {}, set()
        url = f"http://127.0.0.1:{server.server_port}"
        server.variables = {
            "REELPULSE_WIKIMEDIA_DUMPS_URL": url,
            "REELPULSE_WIKIDATA_API_URL": f"{url}/data",
            "REELPULSE_WIKIPEDIA_API_URL": url + "/{language}",
            "REELPULSE_WIKIMEDIA_CONTACT": "me@example.com",
            "no_proxy": "127.0.0.1",
        }
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()

"""A loopback web server that keeps a log, and misbehaves on request."""

import json
import re
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qsl, unquote, urlsplit

_PIECE_SECONDS = 0.05


@dataclass(frozen=True)
class Request:
    # Seconds since the epoch.
    at: float
    # The path and the query, decoded.
    target: str
    path: str
    # From the query and the form.
    parameters: dict[str, str]
    # With lower-case names.
    headers: dict[str, str]


@dataclass(frozen=True)
class Reply:
    body: bytes | str = b""
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)
    # How long the body takes to arrive.
    seconds: float = 0

    @classmethod
    def of_json(cls, payload: Any, status: int = 200) -> Self:
        return cls(json.dumps(payload), status, "application/json")


# Answers a request, or returns None to leave it to the site.
Interference = Callable[[Request], Reply | None]


@dataclass
class _Fault:
    pattern: re.Pattern[str]
    reply: Reply | Interference
    skip: int
    times: float


class LoopbackSite:
    """Use as a context manager. A subclass gives it pages by overriding `respond`."""

    def __init__(self, port: int = 0) -> None:
        self.requests: list[Request] = []
        self.robots = "User-agent: *\nAllow: /\n"
        self._faults: list[_Fault] = []
        self._lock = threading.Lock()
        self._server = _Server(self, port)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def fault(
        self, pattern: str, reply: Reply | Interference, *, skip: int = 0, times: int | None = None
    ) -> None:
        """Interfere with requests whose target matches, after letting `skip` of them pass."""
        self._faults.append(_Fault(re.compile(pattern), reply, skip, times or float("inf")))

    def heal(self) -> None:
        self._faults = []

    def respond(self, request: Request) -> Reply:
        return Reply("Not found", 404)

    def handle(self, request: Request) -> Reply:
        with self._lock:
            self.requests.append(request)
            due = [fault.reply for fault in self._faults if _strikes(fault, request)]
        for fault in due:
            if reply := fault if isinstance(fault, Reply) else fault(request):
                return reply
        if request.path == "/robots.txt":
            return Reply(self.robots, content_type="text/plain")
        return self.respond(request)


def _strikes(fault: _Fault, request: Request) -> bool:
    if not fault.pattern.search(request.target):
        return False
    fault.skip -= 1
    return 0 < -fault.skip <= fault.times


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, site: LoopbackSite, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.site = site

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
        request = Request(
            at=time.time(),
            target=unquote(self.path),
            path=unquote(address.path),
            parameters=dict(parse_qsl(f"{address.query}&{form}")),
            headers={name.lower(): value for name, value in self.headers.items()},
        )
        try:
            reply = self.server.site.handle(request)
        except (KeyError, ValueError):
            reply = Reply("Bad request", 400)
        body = reply.body.encode(errors="replace") if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        headers = {"Content-Type": reply.content_type, "Content-Length": len(body), **reply.headers}
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self._write(body, reply.seconds)

    def do_POST(self) -> None:
        self.do_GET()

    def _write(self, body: bytes, seconds: float) -> None:
        count = 1 + int(seconds / _PIECE_SECONDS)
        for piece in range(count):
            if piece:
                time.sleep(_PIECE_SECONDS)
            self.wfile.write(body[len(body) * piece // count : len(body) * (piece + 1) // count])

    def log_message(self, format: str, *arguments: Any) -> None:
        """The site's `requests` are the log."""

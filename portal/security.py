"""What every page tells the browser, and who the client is behind a proxy."""

import ipaddress
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]

# The site has no script, so a comment that escaped its escaping could still run nothing.
_POLICY = (
    "default-src 'none'; style-src 'self'; media-src 'self'; img-src 'self' data:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def protect_pages(respond: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = respond(request)
        response["Content-Security-Policy"] = _POLICY
        response["Cache-Control"] = "private, no-store"
        return response

    return middleware


def client_address(request: HttpRequest) -> str | None:
    """The last forwarded address is the one that the proxy saw. A client can invent the others."""
    peer: str | None = request.META.get("REMOTE_ADDR")
    if not settings.REELPULSE.public_url:
        return peer
    forwarded = request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()
    try:
        return str(ipaddress.ip_address(forwarded))
    except ValueError:
        return peer

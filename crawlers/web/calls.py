"""A request that a page is waiting on, and its two possible ends in Chromium's own protocol."""

from base64 import b64decode, b64encode
from dataclasses import dataclass
from typing import Any

import httpx

from crawlers.web.responses import Response

# These describe the bytes on the wire, and the page is given the decoded body.
_WIRE_HEADERS = {b"content-encoding", b"content-length", b"transfer-encoding"}


@dataclass(frozen=True)
class Call:
    request_id: str
    request: httpx.Request

    @property
    def parameters(self) -> httpx.QueryParams:
        """Those of the query and of the form."""
        form = httpx.QueryParams(self.request.content.decode(errors="replace"))
        return self.request.url.params.merge(form)

    @property
    def page_number(self) -> int:
        asked = self.parameters
        return int(asked.get("pn") or asked.get("page") or 1)

    def is_for(self, url: httpx.URL) -> bool:
        """Chromium may escape an address differently."""
        asked = self.request.url
        return (asked.netloc, asked.path, asked.params) == (url.netloc, url.path, url.params)


def call_of(event: dict[str, Any]) -> Call | None:
    """The call in a `Fetch.requestPaused` event, or None if it could not be sent."""
    sent = event["request"]
    body = b"".join(b64decode(part.get("bytes", "")) for part in sent.get("postDataEntries", ()))
    try:
        headers = [(name.encode(), value.encode()) for name, value in sent["headers"].items()]
        request = httpx.Request(sent["method"], sent["url"], headers=headers, content=body)
    except (httpx.InvalidURL, UnicodeError):
        return None
    return Call(event["requestId"], request)


def fulfilment(call: Call, response: Response) -> dict[str, Any]:
    kept = (pair for pair in response.headers.raw if pair[0].lower() not in _WIRE_HEADERS)
    return {
        "requestId": call.request_id,
        "responseCode": response.status,
        "responsePhrase": "-",
        "binaryResponseHeaders": b64encode(b"\0".join(b"%s: %s" % pair for pair in kept)).decode(),
        "body": b64encode(response.body).decode(),
    }


def cancellation(request_id: str) -> dict[str, Any]:
    # Any other reason would replace the page with an error page.
    return {"requestId": request_id, "errorReason": "Aborted"}

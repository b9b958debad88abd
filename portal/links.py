"""Addresses of pages. A video is named in the query, since its id can be any text."""

from functools import cache
from typing import Any
from urllib.parse import quote

from django.conf import settings
from django.urls import reverse

from portal.addresses import site_url

# A page of charts holds hundreds of links.
_path_of = cache(reverse)


def video_key(video: Any) -> str:
    return f"{video.platform}:{video.video_id}"


def link(page: str, video: Any = None, /, **query: Any) -> str:
    if video is not None:
        query["v"] = video_key(video)
    given = [f"{name}={quote(str(value), safe=':')}" for name, value in query.items() if value]
    return _path_of(page) + ("?" + "&".join(given) if given else "")


def absolute(path: str) -> str:
    return site_url(settings.REELPULSE) + path

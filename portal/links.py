"""Addresses of pages. A video is named in the query, since its id can be any text."""

from typing import Any

from django.conf import settings
from django.urls import reverse

from portal.addresses import site_url


def video_key(video: Any) -> str:
    return f"{video.platform}:{video.video_id}"


def link(page: str, video: Any = None, /, **query: Any) -> str:
    if video is not None:
        query["v"] = video_key(video)
    return reverse(page, query={name: value for name, value in query.items() if value})


def absolute(path: str) -> str:
    return site_url(settings.REELPULSE) + path

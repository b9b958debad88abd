"""The Jinja environment of pages and mail. Only `.txt` templates are not escaped."""

from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.messages import get_messages
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone, translation
from jinja2 import Environment, StrictUndefined, select_autoescape

from portal import wording
from portal.links import link, video_key
from reports.charts import SENTIMENT_COLOURS
from reports.rendering import UNKNOWN, clock, percent, signed, whole


def environment(**options: Any) -> Environment:
    options |= {"autoescape": select_autoescape(), "undefined": StrictUndefined}
    jinja = Environment(
        extensions=["jinja2.ext.i18n"], trim_blocks=True, lstrip_blocks=True, **options
    )
    jinja.install_gettext_translations(translation, newstyle=True)  # type: ignore[attr-defined]
    jinja.filters.update(whole=whole, signed=signed, percent=percent, clock=clock, moment=moment)
    jinja.filters["aspect"] = wording.aspect_name
    jinja.tests["web_address"] = _is_web_address
    jinja.globals.update(
        link=link,
        reverse=reverse,
        amended=_amended,
        video_key=video_key,
        get_messages=get_messages,
        get_language=translation.get_language,
        LANGUAGES=settings.LANGUAGES,
        OUTCOMES=wording.OUTCOMES,
        SENTIMENTS=wording.SENTIMENTS,
        SENTIMENT_COLOURS=SENTIMENT_COLOURS,
    )
    return jinja


def moment(time: datetime | None) -> str:
    return f"{timezone.localtime(time):%Y-%m-%d %H:%M}" if time else UNKNOWN


def _is_web_address(url: str | None) -> bool:
    """An imported `javascript:` address must not become a link."""
    return url is not None and url.startswith(("https://", "http://"))


def _amended(request: HttpRequest, **changes: Any) -> str:
    """This page's query with some values changed, from its first page. None removes a value."""
    query = {**request.GET.dict(), "page": None, **changes}
    return "?" + urlencode({name: value for name, value in query.items() if value})

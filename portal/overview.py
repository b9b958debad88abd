"""A member's results at a glance. The first page and the digest both show this."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _
from markupsafe import Markup

from portal import figures, marts
from portal.comments import Selection
from portal.links import link
from portal.marts import Row
from portal.models import Member
from reports.rendering import signed, whole

_DAY_COUNT = 14
_VIDEO_COUNT = 5
_VOICE_COUNT = 3


@dataclass(frozen=True)
class Tile:
    label: str
    value: str
    note: str
    link: str


@dataclass(frozen=True)
class Overview:
    video_count: int
    tiles: list[Tile]
    charts: list[Markup]
    videos: list[Row]
    # The week's most liked comments, under a heading for each side.
    voices: dict[str, list[Row]]


def overview_of(member: Member) -> Overview:
    (week,) = marts.rows("week", member)
    gains = marts.rows("daily_gains", member, day_count=_DAY_COUNT)
    periods = marts.rows("sentiment", member, day_count=_DAY_COUNT, **marts.keys_of(None))
    sides = {"positive": _("Most liked praise"), "negative": _("Most liked complaints")}
    return Overview(
        video_count=week.video_count,
        tiles=_tiles(week),
        charts=list(filter(None, [figures.gains_chart(gains), figures.sentiment_chart(periods)])),
        videos=marts.rows("videos", member, search="", order="", limit=_VIDEO_COUNT, offset=0),
        voices={
            heading: Selection(member=member, sentiment=side, since=week.first_day).page(
                _VOICE_COUNT
            )
            for side, heading in sides.items()
        },
    )


def _tiles(week: Row) -> list[Tile]:
    def tile(label: str, column: str, written: Callable[[Any], str], target: str) -> Tile:
        prior = written(getattr(week, f"prior_{column}"))
        note = _("The week before: %(value)s") % {"value": prior}
        return Tile(label, written(getattr(week, column)), note, target)

    def comments(sentiment: str = "") -> str:
        return link("comments", since=week.first_day, sentiment=sentiment)

    return [
        tile(_("Views gained"), "view_gain", whole, link("videos")),
        tile(_("Net sentiment"), "net_sentiment", signed, comments()),
        tile(_("Positive comments"), "positive_count", whole, comments("positive")),
        tile(_("Negative comments"), "negative_count", whole, comments("negative")),
    ]

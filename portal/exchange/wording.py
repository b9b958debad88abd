"""Terms, faults and entries of the record, in words."""

from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _

from portal.exchange import intake
from portal.exchange.intake import Fault
from portal.exchange.models import Entry, Right
from portal.templating import moment

_LIMITS = {
    "megabytes": intake.MOST_MEGABYTES,
    "minutes": intake.MOST_MINUTES,
    "seconds": intake.LEAST_SECONDS,
    "least": intake.LEAST_SIDE,
    "most": intake.MOST_SIDE,
}


def limits() -> str:
    text = _("MP4, MOV, WebM, MKV and others. Up to %(megabytes)s MB and %(minutes)s minutes.")
    return text % _LIMITS


def fault(name: str) -> str:
    return {
        Fault.NOT_A_VIDEO: _(
            "This file is not a video. Upload the video itself, not a playlist, link or picture."
        ),
        Fault.SOUND_ONLY: _("This file has sound but no picture. Upload the video."),
        Fault.DAMAGED: _("This video is cut short or damaged. Export it again."),
        Fault.TOO_HEAVY: _("This file is over %(megabytes)s MB. Compress it or cut it."),
        Fault.TOO_LONG: _("This video is longer than %(minutes)s minutes. Cut it."),
        Fault.TOO_SHORT: _("This video is shorter than %(seconds)s second. Upload a longer one."),
        Fault.WRONG_SIZE: _("Each side must have %(least)s to %(most)s pixels. Resize the video."),
        Fault.TOO_SLOW: _("This video takes too long to decode. Export it as MP4."),
        Fault.UNWORKABLE: _("Preparing this video failed every time. Export it again, as MP4."),
    }[Fault(name)] % _LIMITS


def terms(stated: dict[str, Any]) -> list[str]:
    swap = _("Swap")
    if stated["swapped_for"]:
        swap = _("Swap for “%(title)s”") % {"title": stated["swapped_for"]}
    days = _("%(count)s days") % {"count": stated["day_count"]}
    return [
        stated["price"] or swap,
        str(Right(stated["right"]).label),
        _("1 day") if stated["day_count"] == 1 else days,
        _("Exclusive") if stated["is_exclusive"] else _("Not exclusive"),
    ]


def parties(entry: Entry) -> str:
    return " → ".join(filter(None, (entry.owner_name, entry.licensee_name)))


def details(entry: Entry) -> list[str]:
    facts = entry.facts
    said = terms(facts["terms"]) if "terms" in facts else []
    if "until" in facts:
        until = moment(datetime.fromisoformat(facts["until"]))
        said.append(_("Until %(moment)s") % {"moment": until})
    if "fault" in facts:
        said.append(fault(facts["fault"]))
    if "cause" in facts:
        said.append(_causes()[facts["cause"]])
    if entry.actor_id not in {None, entry.owner_id, entry.licensee_id}:
        said.append(_("By an administrator"))
    if "video" in facts:
        said.append(facts["video"])
    # Named as a note, so that it cannot pass for one more term.
    if facts.get("note"):
        said.append(_("Note: “%(note)s”") % {"note": facts["note"]})
    return said


def _causes() -> dict[str, str]:
    return {
        "duplicate": _("It resembles another member’s work."),
        "exclusive": _("Another member holds an exclusive licence."),
        "closed": _("The offer was withdrawn."),
        "removed": _("A work in this deal was removed."),
        "swap": _("The other half of the swap was revoked."),
        "left": _("An account in this deal was deleted."),
    }

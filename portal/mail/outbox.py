"""Puts mail into the outbox, once for each key."""

import base64
import re
from collections.abc import Callable

from django.template.loader import render_to_string
from django.utils import translation

from portal.links import absolute
from portal.mail.letters import Letter
from portal.mail.subscriptions import unsubscribe_path
from portal.models import Mail, Member, Topic
from reports.pictures import picture_of

_LONGEST_SUBJECT = 150
_BREAKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def queue(member: Member, topic: Topic, key: str, write: Callable[[], Letter]) -> bool:
    """Have a letter written in the member's language, unless one has this key. Say if it was."""
    identity = {"member": member, "topic": topic, "key": key}
    if Mail.objects.filter(**identity).exists():
        return False
    with translation.override(member.language):
        letter = write()
        charts = letter.overview.charts if letter.overview else []
        pictures = [picture_of(chart) for chart in charts]
        values = {
            "letter": letter,
            "pictures": pictures,
            "site": absolute(""),
            "unsubscribe": unsubscribe_path(member, topic),
        }
        content = {
            "subject": _BREAKS.sub(" ", letter.subject)[:_LONGEST_SUBJECT],
            "text": render_to_string("mail/letter.txt", values),
            "html": render_to_string("mail/letter.html", values),
            "pictures": [base64.b64encode(picture.png).decode() for picture in pictures],
        }
    return Mail.objects.get_or_create(content, **identity)[1]

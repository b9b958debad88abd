"""The marts' codes, in words that a provider understands."""

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

# A lazy translation takes the language of whoever it is shown to.
Words = str | Promise

SENTIMENTS = {"positive": _("Positive"), "neutral": _("Neutral"), "negative": _("Negative")}

OUTCOMES = {
    "complete": _("Complete"),
    "capped": _("Partly collected"),
    "login_required": _("Needs a sign-in"),
    "robots_disallowed": _("Not allowed by the site"),
    "blocked": _("Blocked by the site"),
    "closed": _("Comments closed"),
    "gone": _("Removed"),
    "unparseable": _("Page not understood"),
}

_ASPECTS = {
    "plot": _("Plot"),
    "editing": _("Editing"),
    "sound": _("Sound"),
    "picture": _("Picture"),
    "performance": _("Performance"),
    "advertising": _("Advertising"),
    "updates": _("Updates"),
    "giveaway": _("Giveaways"),
}


def aspect_name(aspect: str) -> str:
    """A studio's own aspects keep the names that it gave them."""
    return str(_ASPECTS.get(aspect, aspect))

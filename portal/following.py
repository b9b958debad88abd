"""Watches and grants what a member has asked to follow."""

from urllib.parse import urlsplit

import msgspec
from django.utils.translation import gettext as _

from portal import marts
from portal.models import Grant, Member
from storage.errors import ReelpulseError
from storage.watchlist import Source

# Any server can answer for any of its ids.
_FEDERATED = "peertube"


def follow(member: Member, source: Source) -> None:
    if source.platform == _FEDERATED:
        _require_own_server(member, source)
    marts.rows("watch", member, **msgspec.structs.asdict(source))
    target = {name: getattr(source, name) for name in ("kind", "platform", "target_id")}
    rights = {"may_correct": source.is_own}
    # Asking for a rival's work takes no right away.
    upgrade = rights if source.is_own else {}
    Grant.objects.update_or_create(upgrade, rights, member=member, **target)


def _require_own_server(member: Member, source: Source) -> None:
    """Or a member's server could claim a rival's id, and overwrite what is known of it."""
    if source.kind == "creator":
        hosts = {str(source.target_id).rpartition("@")[2].lower()}
    else:
        known = marts.rows("addresses", member, platform=source.platform, video_id=source.target_id)
        hosts = {urlsplit(row.url).netloc for row in known}
    if hosts and urlsplit(source.url).netloc not in hosts:
        message = _("This is at home on %(host)s. Refuse it, and have that address asked for.")
        raise ReelpulseError(message % {"host": min(hosts)})

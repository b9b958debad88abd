"""What a home needs of its operator between nights: mail, erasures, backups and room."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from portal.mail import MOST_REFUSALS
from reelpulse.disk import FULL_BYTES, LOW_BYTES, free_bytes
from reelpulse.health.finding import Finding
from storage import erasure
from storage.connections import has_table, select, transaction
from storage.settings import Settings
from storage.state import Fact, recall

_OLD_BACKUP = timedelta(days=8)


def mail(settings: Settings) -> Finding:
    query = """
        select last_error, refusal_count from app.portal_mail
        where sent_at is null order by queued_at desc
    """
    # The site makes its tables when it first starts.
    unsent = select(settings, query) if has_table(settings, "app.portal_mail") else []
    waiting = f"{len(unsent)} in `reelpulse members outbox`."
    if not settings.smtp_host:
        return Finding("mail", "outbox", f"No smtp_host is set, so mail is kept here: {waiting}")
    if any(row.refusal_count >= MOST_REFUSALS for row in unsent):
        waiting += " Some is tried no more until `reelpulse members mail --retry`."
    if error := next((row.last_error for row in unsent if row.last_error), None):
        return Finding("mail", "failing", f"{error}: {waiting}")
    return Finding("mail", "ok", waiting if unsent else f"Through {settings.smtp_host}.")


def erasures(settings: Settings) -> Iterator[Finding]:
    for requested_at in erasure.unfinished(settings):
        detail = f"Asked for at {requested_at:%Y-%m-%d %H:%M}. `reelpulse run` finishes it."
        yield Finding("erasure", "unfinished", detail)


def backup(settings: Settings) -> Finding:
    with transaction(settings) as work:
        latest = recall(work, Fact.BACKED_UP_AT)
    cure = "Make one with `reelpulse backup`."
    if latest is None:
        return Finding("backup", "none", cure)
    made_at = datetime.fromisoformat(latest)
    if datetime.now(UTC) - made_at > _OLD_BACKUP:
        return Finding("backup", "old", f"The last is of {made_at:%Y-%m-%d}. {cure}")
    return Finding("backup", "ok", f"Made {made_at:%Y-%m-%d %H:%M}.")


def disk(settings: Settings) -> Finding:
    free = free_bytes(settings)
    detail = f"{free / 10**9:.1f} GB free for {settings.home}"
    if free >= LOW_BYTES:
        return Finding("disk", "ok", detail)
    return Finding("disk", "full" if free < FULL_BYTES else "low", f"{detail}: make room.")

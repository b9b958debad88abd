"""`forget`."""

import re
from typing import TYPE_CHECKING, Annotated

import typer

from reelpulse.output import stderr
from storage.errors import ReelpulseError

if TYPE_CHECKING:
    from storage.erasure import Person, Tally
    from storage.settings import Settings


def forget(
    author_key: Annotated[str | None, typer.Argument(help="As the marts give it.")] = None,
    user: Annotated[
        str | None, typer.Option(help="Their id on a site, or their name in a file that had no id.")
    ] = None,
    comment: Annotated[str | None, typer.Option(help="The id of one of their comments.")] = None,
    platform: Annotated[str | None, typer.Option(help="The site of --user or --comment.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Count what is loaded of theirs, and erase nothing.")
    ] = False,
) -> None:
    """Erase one commenter for good, and leave them out of every later crawl and import."""
    from reelpulse.backups.erasure_notes import leave_notes
    from reelpulse.runs.erasing import run_erasures
    from reelpulse.services.stores import open_used_home
    from storage import erasure

    given = [value.strip() for value in (author_key, user, comment) if value and value.strip()]
    if len(given) != 1:
        raise ReelpulseError("Name one person: give an author key, --user or --comment.")
    settings, platform = open_used_home(), platform and platform.strip().lower()
    if comment:
        person = erasure.writer_of(settings, given[0], platform)
    else:
        person = _user(settings, given[0], platform) if user else _key_holder(given[0])
    if person.lone_comment:
        stderr.print("Its source names no author, so this concerns that comment alone.")
    if dry_run:
        stderr.print(f"This would erase {_in_words(erasure.loaded_posts(settings, person))}.")
        return

    erasure_id = erasure.request(settings, person)
    leave_notes(settings)
    run_erasures(settings)
    leave_notes(settings)  # The run may have found more of their posts.
    if any(tally := erasure.outcome(settings, erasure_id)):
        stderr.print(f"Erased {_in_words(tally)}. Earlier backups and exports still hold them.")
    else:
        stderr.print("Nothing of theirs was found: check the id. They stay out from now on.")


def _key_holder(author_key: str) -> "Person":
    from storage.erasure import Person
    from storage.masking import AUTHOR_KEY_PATTERN

    if not re.fullmatch(AUTHOR_KEY_PATTERN, author_key.lower()):
        raise ReelpulseError(
            f"{author_key[:40]!r} is not an author key, which has 24 hex digits: "
            "give a site's id with --user, or a comment's with --comment."
        )
    return Person([author_key.lower()])


def _user(settings: "Settings", user_id: str, platform: str | None) -> "Person":
    from crawlers.sites.bilibili import ids as bilibili
    from storage.connections import select
    from storage.erasure import Person
    from storage.masking import Pseudonyms

    if not platform:
        known = [name for (name,) in select(settings, "select distinct platform from raw.videos")]
        if len(known) != 1:
            example = f", such as {' or '.join(sorted(known)[:5])}" if known else ""
            raise ReelpulseError(f"Each site has its own user ids: give --platform{example}.")
        (platform,) = known
    user_ids = [user_id]
    if platform == bilibili.PLATFORM and user_id.isdecimal():
        user_ids.append(bilibili.sender_of(user_id))
    return Person([Pseudonyms(settings).author_key(platform, one) for one in user_ids])


def _in_words(tally: "Tally") -> str:
    return f"{tally.comment_count:,} comment(s) and {tally.danmaku_count:,} danmaku"

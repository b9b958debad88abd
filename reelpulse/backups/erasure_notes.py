"""A note of each erasure lies beside the backups, so that restoring one brings nobody back.

It holds what `app.erasures` and `app.erased_posts` do: keys and ids, and no text.
"""

from datetime import UTC, datetime
from pathlib import Path

import msgspec
from psycopg2.extras import execute_values

from reelpulse.output import stderr
from storage.connections import select, transaction
from storage.drafts import write_private
from storage.errors import ReelpulseError
from storage.formats import refuse_newer
from storage.masking import Pseudonyms
from storage.settings import Settings

FORMAT_VERSION = 1


class _Note(msgspec.Struct):
    requested_at: datetime
    author_keys: list[str]
    posts: list[tuple[str, str, str, str]]
    format_version: int = FORMAT_VERSION


def remember_backup(settings: Settings, backup: Path) -> None:
    with transaction(settings) as work:
        work.execute("insert into app.backups values (%s) on conflict do nothing", [str(backup)])


def leave_notes(settings: Settings) -> None:
    """Bring the notes up to date, beside each backup that is still where it was."""
    notes = _notes_of_the_home(settings)
    backups = [Path(row.path) for row in select(settings, "select path from app.backups")]
    for place in sorted({backup.parent for backup in backups}):
        try:
            if any(backup.exists() for backup in backups if backup.parent == place):
                _write_changed(_folder(settings, place), notes)
        except OSError as error:
            stderr.print(
                f"Warning: the erasures cannot be noted in {place} ({error.strerror}). "
                "After restoring a backup from there, repeat them."
            )


def request_noted_erasures(settings: Settings, backup: Path) -> None:
    """Ask a restored home for the erasures that came after its backup."""
    known = {note.requested_at for note in _notes_of_the_home(settings)}
    notes = map(_read, sorted(_folder(settings, backup.parent).glob("[!.]*.json")))
    with transaction(settings) as work:
        for note in (note for note in notes if note.requested_at not in known):
            work.execute(
                """
                insert into app.erasures (requested_at, author_keys) values (%s, %s)
                returning erasure_id
                """,
                [note.requested_at, note.author_keys],
            )
            ((erasure_id,),) = work.fetchall()
            posts = [(erasure_id, *post) for post in note.posts]
            execute_values(work, "insert into app.erased_posts values %s", posts)


def _folder(settings: Settings, place: Path) -> Path:
    """Several homes may keep their backups in one place."""
    return place / f"reelpulse-erasures-{Pseudonyms(settings).key_digest[:8]}"


def _notes_of_the_home(settings: Settings) -> list[_Note]:
    query = """
        select requested_at, author_keys, array(
            select array[entity, platform, post_id, text_digest] from app.erased_posts
            where erasure_id = erasures.erasure_id order by 1
        ) as posts
        from app.erasures
    """
    return [_Note(*row) for row in select(settings, query)]


def _write_changed(folder: Path, notes: list[_Note]) -> None:
    for note in notes:
        path = folder / f"{note.requested_at.astimezone(UTC):%Y%m%d-%H%M%S-%f}.json"
        content = msgspec.json.encode(note)
        if not path.exists() or path.read_bytes() != content:
            folder.mkdir(mode=0o700, exist_ok=True)
            write_private(path, content)


def _read(path: Path) -> _Note:
    try:
        note = msgspec.json.decode(path.read_bytes(), type=_Note)
    except msgspec.DecodeError:
        raise ReelpulseError(
            f"{path} is damaged: delete it, restore again, and then repeat that erasure."
        ) from None
    refuse_newer(str(path), note.format_version, FORMAT_VERSION)
    return note

"""Postgres in a backup, through pg_dump and pg_restore."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO
from zipfile import ZipFile, ZipInfo

from psycopg2.extensions import make_dsn
from psycopg2.sql import SQL, Identifier

from reelpulse.backups.archive import DUMP
from reelpulse.output import stderr
from reelpulse.services.programs import installed_bin
from storage.connections import Login, analyst_login, owner_login, select, transaction
from storage.errors import ReelpulseError
from storage.schema import migrate
from storage.settings import Settings
from storage.state import Fact, remember

# Other schemas of a database that the user brought are not ours to save or to replace.
_SCHEMAS = ["app", "raw", "build", "marts", "sandbox"]
# Role names follow the database's, which the new home may choose otherwise.
_NO_ROLES = ("--no-owner", "--no-privileges")


def series(settings: Settings) -> int:
    with transaction(settings) as work:
        return work.connection.server_version // 10_000


def is_empty(settings: Settings) -> bool:
    return not select(settings, "select 1 from pg_namespace where nspname = any(%s)", [_SCHEMAS])


def save_warehouse(settings: Settings, archive: ZipFile) -> None:
    """One snapshot, so a run may go on meanwhile."""
    with transaction(settings) as work:
        # Unless the owner is a superuser, that is how it can read what analysts made.
        role = Identifier(analyst_login(settings)["user"])
        work.execute(SQL("grant {} to current_user").format(role))
    options = [
        *("--format=custom", "--compress=zstd:1", *_NO_ROLES),
        *(f"--schema={name}" for name in _SCHEMAS),
        *("--exclude-table=build.*", "--no-unlogged-table-data"),
    ]
    with (
        _running(settings, "pg_dump", owner_login(settings), options) as (_, dump),
        # It is packed already.
        archive.open(ZipInfo(DUMP), "w", force_zip64=True) as member,
    ):
        shutil.copyfileobj(dump, member)


def restore_warehouse(settings: Settings, archive: ZipFile) -> None:
    """Replace our schemas with the backup's, and bring them up to this version."""
    with transaction(settings) as work:
        work.execute(f"drop schema if exists {', '.join(_SCHEMAS)} cascade")
    _restore(
        settings, archive, owner_login(settings), "--exclude-schema=sandbox", "--exit-on-error"
    )
    with transaction(settings) as work:
        remember(work, Fact.SHAPED_BY, None)  # Shaping the marts admits the analyst.
    migrate(settings)
    try:
        # As the analyst, who then owns it, and whose functions must not get the owner's rights.
        _restore(settings, archive, analyst_login(settings), "--schema=sandbox")
    except ReelpulseError as error:  # A view of some other schema must not cost the whole home.
        stderr.print(f"Warning: part of sandbox is not restored. {error}")
    with transaction(settings) as work:
        work.execute("analyze")


def _restore(settings: Settings, archive: ZipFile, login: Login, *options: str) -> None:
    with (
        _running(settings, "pg_restore", login, [*_NO_ROLES, *options]) as (feed, _),
        archive.open(DUMP) as dump,
        suppress(BrokenPipeError),  # It has all that it wants, or says why it stopped.
    ):
        shutil.copyfileobj(dump, feed)


@contextmanager
def _running(
    settings: Settings, program: str, login: Login, options: list[str]
) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """A client program's input and output. Its password is on no command line."""
    path = installed_bin(settings, "postgresql", str(series(settings))) / program
    address = {name: value for name, value in login.items() if "password" not in name}
    with (
        tempfile.TemporaryFile() as complaints,
        subprocess.Popen(
            [path, "--no-password", f"--dbname={make_dsn(**address)}", *options],
            env={**os.environ, "PGPASSWORD": login["password"]},
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=complaints,
        ) as process,
    ):
        assert process.stdin is not None
        assert process.stdout is not None
        yield process.stdin, process.stdout
        process.stdin.close()
        if process.wait():
            complaints.seek(0)
            cause = complaints.readline().decode(errors="replace").strip()
            raise ReelpulseError(f"{cause or f'{program} was killed'}: cure that and try again.")

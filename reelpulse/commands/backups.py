"""`backup` and `restore`."""

from pathlib import Path
from typing import Annotated

import typer

from reelpulse.output import stderr


def backup(
    destination: Annotated[
        Path, typer.Argument(help="The file to write, or a folder for a dated one.")
    ] = Path(),
) -> None:
    """Save the whole home as one file, and print its path. Nothing has to stop."""
    from reelpulse.backups.saving import save_home
    from reelpulse.services.stores import open_used_home

    with stderr.status("Saving the home"):
        path = save_home(open_used_home(), destination)
    print(path)
    stderr.print(f"Saved {path.stat().st_size / 10**6:,.1f} MB. It holds the home's secrets too.")


def restore(file: Annotated[Path, typer.Argument(help="What `reelpulse backup` wrote.")]) -> None:
    """Make a new home, at REELPULSE_HOME, from a backup."""
    from reelpulse.backups.restoring import restore_home
    from reelpulse.runs.erasing import run_erasures
    from storage import erasure

    with stderr.status("Restoring the home"):
        settings, manifest = restore_home(file)
    stderr.print(f"{settings.home} is the home as it was at {manifest.made_at:%Y-%m-%d %H:%M}.")
    if waiting := erasure.unfinished(settings):
        stderr.print(f"Erasing again the {len(waiting):,} commenter(s) forgotten since then.")
        run_erasures(settings)
    stderr.print("Repeat any `reelpulse forget` that ran while this backup was moved or unplugged.")
    stderr.print("`reelpulse up` starts the nights.")

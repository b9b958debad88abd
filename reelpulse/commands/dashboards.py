"""`dashboards`."""

import sys
import webbrowser
from typing import Annotated

import typer

from reelpulse.output import stderr


def dashboards(
    foreground: Annotated[
        bool, typer.Option("--foreground", help="Stay until stopped, as under systemd or Docker.")
    ] = False,
) -> None:
    """Open the dashboards in Apache Superset, installing it the first time."""
    from reelpulse.services import superset
    from reelpulse.services.home import supervise
    from reelpulse.services.stores import open_home
    from storage.vault import VAULT_FILE

    with stderr.status("Starting Superset"):
        settings = open_home()
        superset.start(settings)
    print(superset.url(settings), flush=True)
    stderr.print(f"Sign in as {superset.ADMIN}.")
    stderr.print(f"The password is superset_password in {settings.home / VAULT_FILE}.")
    if foreground:
        try:
            supervise([superset.daemon(settings)])
        finally:
            superset.daemon(settings).stop()
    elif sys.stdout.isatty():
        webbrowser.open(superset.url(settings))

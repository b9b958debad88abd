"""`up`, `down`, `status` and `worker`."""

from typing import Annotated

import typer

from reelpulse.output import Format, FormatOption, print_rows, stderr


def up(
    foreground: Annotated[
        bool, typer.Option("--foreground", help="Stay until stopped, as under systemd or Docker.")
    ] = False,
) -> None:
    """Start the stores, Airflow and the members' site, on loopback. Nights then run by schedule."""
    from concurrent.futures import ThreadPoolExecutor

    from portal.addresses import site_url
    from reelpulse.runs.launch import start_scheduler
    from reelpulse.services import airflow, portal
    from reelpulse.services.home import running_daemons, supervise
    from reelpulse.services.stores import open_home
    from storage.vault import VAULT_FILE

    with stderr.status("Starting the stores, Airflow and the site"), ThreadPoolExecutor() as aside:
        settings = open_home()
        site = aside.submit(portal.start, settings)
        start_scheduler(settings)
        site.result()
    stderr.print(f"The night runs at `{settings.schedule}`, {settings.timezone.key}.")
    stderr.print(f"Airflow: {airflow.ui_url(settings)}, as {airflow.ADMIN}.")
    stderr.print(f"Its password is airflow_password in {settings.home / VAULT_FILE}.")
    stderr.print(f"The members' site: {site_url(settings)}")
    stderr.print("`reelpulse members add-admin ADDRESS` makes its administrator.")
    if foreground:
        try:
            supervise(running_daemons(settings))
        finally:
            down()


def down() -> None:
    """Stop everything that this home started. No data is lost."""
    from reelpulse.services.home import stop_everything
    from storage.settings import Settings

    with stderr.status("Stopping"):
        stop_everything(Settings())
    stderr.print("Stopped.")


def status(output_format: FormatOption = Format.TABLE) -> None:
    """Say what is running, how the last night went, and what needs you. Starts nothing."""
    from reelpulse.health import findings
    from storage.settings import Settings

    print_rows(("part", "state", "detail"), findings(Settings()), output_format)


def worker(
    browsers: Annotated[int, typer.Option(min=1, help="How many shards to crawl at once.")] = 1,
) -> None:
    """Crawl for a master on another machine, until stopped."""
    from reelpulse.services.worker import become_worker
    from storage.settings import Settings

    become_worker(Settings(), browsers)

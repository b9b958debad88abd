"""`up`, `down` and `status`."""

from reelpulse.output import Format, FormatOption, print_rows, stderr


def up() -> None:
    """Start the stores and Airflow, on loopback. The night then runs by its schedule."""
    from reelpulse.runs.launch import start_scheduler
    from reelpulse.services import airflow
    from reelpulse.services.stores import open_home
    from storage.vault import VAULT_FILE

    with stderr.status("Starting the stores and Airflow"):
        settings = open_home()
        start_scheduler(settings)
    stderr.print(f"The night runs at `{settings.schedule}`, {settings.timezone.key}.")
    stderr.print(f"Airflow: {airflow.ui_url(settings)}, as {airflow.ADMIN}.")
    stderr.print(f"Its password is airflow_password in {settings.home / VAULT_FILE}.")


def down() -> None:
    """Stop everything that this home started. No data is lost."""
    from reelpulse.services import airflow
    from reelpulse.services.stores import stop_stores
    from storage.settings import Settings

    settings = Settings()
    with stderr.status("Stopping"):
        airflow.stop(settings)
        stop_stores(settings)
    stderr.print("Stopped.")


def status(output_format: FormatOption = Format.TABLE) -> None:
    """Say what is running, how the last night went, and what needs you. Starts nothing."""
    from reelpulse.health import findings
    from storage.settings import Settings

    print_rows(("part", "state", "detail"), findings(Settings()), output_format)

"""The `reelpulse` command."""

import atexit
import gc
import io
import sys
from contextlib import suppress

import typer

from reelpulse.commands import (
    backups,
    batches,
    danmaku,
    dashboards,
    demo,
    duplicates,
    exchange,
    forgetting,
    importing,
    labelling,
    members,
    querying,
    running,
    sentiment,
    serving,
    sources,
    topics,
    visual,
    warehouse,
)
from reelpulse.output import stderr
from storage.errors import ReelpulseError

app = typer.Typer(
    help="How your videos are doing, and what viewers say about them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(demo.demo)
app.command()(serving.up)
app.command()(serving.down)
app.command()(serving.status)
app.add_typer(sources.watch, name="watch")
app.command()(sources.probe)
app.command()(sources.login)
app.command("import")(importing.import_files)
app.command()(serving.worker)
app.command()(running.run)
app.command()(running.replay)
app.command()(querying.sql)
app.command()(querying.report)
app.command()(dashboards.dashboards)
app.command()(forgetting.forget)
app.command()(backups.backup)
app.command()(backups.restore)
app.add_typer(batches.app, name="batches")
app.add_typer(warehouse.app, name="warehouse")
app.add_typer(sentiment.app, name="sentiment")
app.add_typer(danmaku.app, name="danmaku")
app.add_typer(topics.app, name="topics")
app.add_typer(visual.app, name="visual")
app.add_typer(duplicates.app, name="duplicates")
app.add_typer(labelling.app, name="label")
app.add_typer(members.app, name="members")
app.add_typer(exchange.app, name="exchange")


def main() -> None:
    gc.set_threshold(200_000)  # By default, a tenth of the time goes on searching a file's rows.
    atexit.register(gc.freeze)  # Or the exit would search every object once more.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Under cron, the locale may be ASCII.
    try:
        app()
    except Exception as error:
        if not (causes := list(filter(None, (_full_disk(), _explain(error))))):
            raise
        stderr.print("Error:", *causes)
        sys.exit(1)


def _full_disk() -> str | None:
    from reelpulse.disk import full_disk_notice
    from storage.settings import Settings

    with suppress(ReelpulseError, OSError):  # The settings or the home may be what is wrong.
        return full_disk_notice(Settings())
    return None


def _explain(error: Exception) -> str | None:
    """One line for a failure that the user can cure. A fault of ours keeps its traceback."""
    from psycopg2 import OperationalError
    from pymongo.errors import PyMongoError

    if isinstance(error, ReelpulseError | OSError):
        return str(error)
    if isinstance(error, OperationalError | PyMongoError):
        store = "Postgres" if isinstance(error, OperationalError) else "MongoDB"
        cause = str(error).partition("\n")[0].partition(" (configured timeouts")[0]
        return f"{store}: {cause}; see `reelpulse status`."
    return None

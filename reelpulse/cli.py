"""The `reelpulse` command."""

import sys

import typer

from reelpulse.commands import (
    batches,
    demo,
    importing,
    labelling,
    querying,
    running,
    sentiment,
    serving,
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
app.command("import")(importing.import_files)
app.command()(running.run)
app.command()(running.replay)
app.command()(querying.sql)
app.command()(querying.report)
app.add_typer(batches.app, name="batches")
app.add_typer(sentiment.app, name="sentiment")
app.add_typer(labelling.app, name="label")


def main() -> None:
    try:
        app()
    except (ReelpulseError, OSError) as error:
        stderr.print(f"Error: {error}")
        sys.exit(1)

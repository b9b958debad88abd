"""The `reelpulse` command."""

import sys

import typer

from reelpulse.output import stderr
from storage.errors import ReelpulseError

app = typer.Typer(
    help="How your videos are doing, and what viewers say about them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def main() -> None:
    try:
        app()
    except (ReelpulseError, OSError) as error:
        stderr.print(f"Error: {error}")
        sys.exit(1)

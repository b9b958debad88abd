"""`batches`: the ledger, and settling what is in it."""

from typing import Annotated

import typer

from reelpulse.output import Format, FormatOption, print_rows, stderr

app = typer.Typer(
    help="See the ledger; settle a held batch, or undo an import.", no_args_is_help=True
)

BatchIds = Annotated[list[int], typer.Argument(metavar="BATCH_ID...")]


@app.command("list")
def list_batches(output_format: FormatOption = Format.TABLE) -> None:
    """Every crawl and import, and where it stands."""
    from reelpulse.services.stores import open_home
    from storage import batches

    print_rows(batches.BatchStanding._fields, batches.standings(open_home()), output_format)


@app.command()
def release(batch_ids: BatchIds) -> None:
    """Let held batches through at the next run."""
    from reelpulse.services.stores import open_home
    from storage import batches

    batches.release(open_home(), batch_ids)
    stderr.print("Released. The next run publishes it: `reelpulse run`.")


@app.command()
def discard(batch_ids: BatchIds) -> None:
    """Delete batches for good, whether held or published."""
    from reelpulse.services.stores import open_home
    from storage import batches

    batches.discard(open_home(), batch_ids)
    stderr.print("Discarded. The next run takes it out of the marts: `reelpulse run`.")

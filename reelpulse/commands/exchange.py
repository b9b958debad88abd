"""`exchange`: traces a leaked copy, and does the exchange's work by hand."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from reelpulse.commands.members import open_site
from reelpulse.output import Format, FormatOption, print_rows, stderr

app = typer.Typer(help="The members' exchange of clips.", no_args_is_help=True)


@app.command()
def trace(
    video: Annotated[Path, typer.Argument(help="A copy that has turned up.")],
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Read the watermark of a video: one row for each licensee whose download it was made from."""
    open_site()
    from portal.exchange import tracing

    findings = tracing.trace(video)
    print_rows(tracing.Finding._fields, findings, output_format)
    if not findings:
        stderr.print("It names nobody: it has no watermark of this home, or too little is left.")


@app.command()
def run() -> None:
    """Do what the exchange DAG does, for a home that runs without `up`."""
    open_site()
    from portal.exchange import processing
    from portal.jobs import run_all

    steps = {
        "Uploads prepared": processing.prepare_uploads,
        "Downloads watermarked": processing.mark_copies,
        "Copies reported": processing.report_copies,
        "Mail sent": processing.settle,
    }
    run_all({step.__name__: partial(_report, label, step) for label, step in steps.items()})


def _report(label: str, step: Callable[[], int]) -> int:
    stderr.print(f"{label}: {(count := step())}.")
    return count

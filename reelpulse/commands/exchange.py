"""`exchange`: traces a leaked copy, and does the exchange's work by hand."""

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

    try:
        stderr.print(f"Uploads prepared: {processing.prepare_uploads()}.")
        stderr.print(f"Downloads watermarked: {processing.mark_copies()}.")
        stderr.print(f"Copies reported: {processing.report_copies()}.")
    finally:
        stderr.print(f"Mail sent: {processing.settle()}.")

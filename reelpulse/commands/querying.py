"""`sql` and `report`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from reelpulse.output import Format, FormatOption, print_rows, stderr


def sql(
    query: Annotated[str, typer.Argument(help="SQL, or - to read it from stdin.")],
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Query the marts as the analyst, who may also keep views in schema sandbox."""
    from reelpulse.services.stores import open_home
    from storage.analyst import analyst_query

    with analyst_query(open_home(), sys.stdin.read() if query == "-" else query) as rows:
        if rows.description is None:
            stderr.print(rows.statusmessage)
        else:
            print_rows([column.name for column in rows.description], rows, output_format)


def report(
    out: Annotated[Path, typer.Option(help="Where to write it.")] = Path("reelpulse-report.html"),
) -> None:
    """Write the findings as one HTML file that opens offline."""
    from reelpulse.services.stores import open_home
    from reports.overview import read_overview
    from reports.page import write_report

    write_report(read_overview(open_home()), out)
    stderr.print(f"Wrote {out.resolve()}")

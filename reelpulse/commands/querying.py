"""`sql` and `report`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from reelpulse.output import Format, FormatOption, print_rows, stderr
from reports.spreadsheets import Rows, write_csv, write_xlsx
from storage.drafts import draft_path
from storage.errors import ReelpulseError


def sql(
    query: Annotated[str, typer.Argument(help="SQL, or - to read it from stdin.")],
    output_format: FormatOption = Format.TABLE,
    out: Annotated[
        Path | None, typer.Option(help="Write the rows for Excel, to this .xlsx or .csv file.")
    ] = None,
) -> None:
    """Query the marts as the analyst, who may also keep views in schema sandbox."""
    from reelpulse.services.stores import open_home
    from storage.analyst import analyst_query

    if out and out.suffix.lower() not in {".csv", ".xlsx"}:
        raise ReelpulseError(f"Cannot tell what to write to {out}: end it in .xlsx or .csv.")
    if out and not out.parent.is_dir():
        raise ReelpulseError(f"There is no folder {out.parent}: make it, or choose another.")
    with analyst_query(open_home(), sys.stdin.read() if query == "-" else query) as rows:
        if rows.description is None:
            stderr.print(rows.statusmessage)
        elif out:
            _save([column.name for column in rows.description], rows, rows.rowcount, out)
            stderr.print(f"Wrote {rows.rowcount:,} rows to {out.resolve()}")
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


def _save(columns: list[str], rows: Rows, row_count: int, out: Path) -> None:
    with draft_path(out) as draft, draft.open("wb") as file:
        if out.suffix.lower() == ".csv":
            write_csv(columns, rows, file)
        else:
            write_xlsx(columns, rows, file, row_count)

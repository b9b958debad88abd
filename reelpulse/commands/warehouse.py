"""`warehouse login`, `aspects`, `dictionary`, `docs` and `freshness`."""

import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from reelpulse.output import Format, FormatOption, print_rows, stderr

app = typer.Typer(help="Connect to the marts, and learn what is in them.", no_args_is_help=True)


@app.command()
def login(output_format: FormatOption = Format.TABLE) -> None:
    """Print the analyst's connection settings, password included, for a BI tool."""
    from reelpulse.services.stores import open_home
    from storage.connections import analyst_login

    print_rows(("setting", "value"), analyst_login(open_home()).items(), output_format)


@app.command()
def aspects() -> None:
    """Give this home its own list of aspects to edit, or check the one that it has."""
    from storage.aspects import ASPECTS_FILE, own_list, read_list
    from storage.marts import DBT_PROJECT
    from storage.settings import Settings

    settings = Settings()
    settings.folder()
    if not (path := own_list(settings)).exists():
        bundled = DBT_PROJECT / "seeds" / "staging" / ASPECTS_FILE
        # With the byte order mark, Excel reads it as UTF-8.
        path.write_text(bundled.read_text(encoding="utf-8"), encoding="utf-8-sig")
    print(path)
    stderr.print(f"It lists {len(read_list(path))} words. The next run applies any change.")


@app.command()
def dictionary() -> None:
    """Print every mart's columns and their meaning, as Markdown."""
    from reelpulse.services.stores import open_home
    from reports.dictionary import dictionary

    sys.stdout.write(dictionary(open_home()))


@app.command()
def docs(
    out: Annotated[Path, typer.Option(help="Where to write it.")] = Path("reelpulse-dbt.html"),
) -> None:
    """Write dbt's documentation, with the lineage graph, as one HTML file."""
    from plugins.dbt_build import write_docs
    from reelpulse.services.stores import open_home

    shutil.copyfile(write_docs(open_home()), out)
    stderr.print(f"Wrote {out.resolve()}")


@app.command()
def freshness(output_format: FormatOption = Format.TABLE) -> None:
    """Run dbt's source freshness check. It fails when the newest reading is over two days old."""
    from plugins.dbt_build import source_freshness
    from reelpulse.services.stores import open_home
    from storage.errors import ReelpulseError

    sources = source_freshness(open_home())
    print_rows(("source", "status", "newest"), sources, output_format)
    if stale := [name for name, status, _ in sources if status not in {"pass", "warn"}]:
        raise ReelpulseError(f"Nothing recent is in {stale[0]}: see `reelpulse status`.")

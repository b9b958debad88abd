"""`reelpulse import`: lands the files that people already have."""

from collections.abc import Iterator
from contextlib import nullcontext
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from crawlers.importers.folders import files_in
from crawlers.importers.options import DateOrder, ImportOptions, Kind
from reelpulse.output import Format, FormatOption, print_rows, say, stderr
from storage.errors import ReelpulseError

if TYPE_CHECKING:
    from crawlers.importers.importer import Importer
    from crawlers.importers.summary import Summary

_SUMMARY_COLUMNS = ("file", "batch_id", "read", "new", "repeated", "refused")
_MAPPING_COLUMNS = ("file", "sheet", "kind", "column", "field", "example")


def import_files(
    paths: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files or folders.")],
    platform: Annotated[str | None, typer.Option(help="The site, such as bilibili.")] = None,
    video: Annotated[str | None, typer.Option(help="The video's id or address.")] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=NAME", help="The column of a field; FIELD= for none."),
    ] = None,
    kind: Annotated[Kind | None, typer.Option(help="What the rows are.")] = None,
    date_order: Annotated[DateOrder | None, typer.Option(help="How to read 01/02/2024.")] = None,
    as_of: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The day the file was made.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show how the columns are read, and land nothing.")
    ] = False,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Land other tools' exports, your own sheets, and clips. Flags are needed only when it asks."""
    from crawlers.importers.importer import Importer
    from reelpulse.services.stores import open_home
    from storage.landing import LandingZone
    from storage.settings import Settings

    settings = Settings()
    if as_of and as_of.date() > datetime.now(settings.timezone).date():
        raise ReelpulseError("--as-of is in the future: give the day on which the file was made.")
    options = ImportOptions(
        platform=platform,
        video=video,
        kind=kind,
        columns=_chosen_columns(column or []),
        date_order=date_order,
        as_of=as_of.date() if as_of else None,
    )
    files = [file for path in paths for file in (files_in(path) if path.is_dir() else [path])]
    with nullcontext() if dry_run else LandingZone(open_home()) as zone:
        summaries, has_failed = _import_each(Importer(settings, zone), files, paths, options)

    if summaries and dry_run:
        print_rows(_MAPPING_COLUMNS, _mapping_rows(summaries), output_format)
    elif summaries:
        print_rows(_SUMMARY_COLUMNS, map(_summary_row, summaries), output_format)
    if any(summary.batch_id for summary in summaries):
        stderr.print("`reelpulse run` loads this; `reelpulse batches discard BATCH_ID` undoes it.")
    if has_failed or not summaries:
        raise typer.Exit(1)


def _chosen_columns(choices: list[str]) -> dict[str, str]:
    from crawlers.importers.vocabulary import RANKS

    fields = sorted({field for kind in RANKS.values() for field in kind})
    columns = {}
    for choice in choices:
        field, separator, name = choice.partition("=")
        if not separator or field not in fields:
            raise ReelpulseError(
                f"--column {choice} is wrong: write FIELD=NAME with one of {', '.join(fields)}."
            )
        columns[field] = name
    return columns


def _import_each(
    importer: "Importer", files: list[Path], named: list[Path], options: ImportOptions
) -> tuple[list["Summary"], bool]:
    """One bad file stops no other. A folder may hold other tables, and that is no failure."""
    from crawlers.importers.layout import UnknownTableError

    summaries, has_failed = [], False
    for path in files:
        try:
            with stderr.status("Reading") as status:
                summary = importer.run(
                    path, options, lambda so_far: status.update(f"{so_far.read_count:,} rows read")
                )
        except ReelpulseError as error:
            is_skipped = isinstance(error, UnknownTableError) and path not in named
            say(f"Skipped {error}" if is_skipped else f"Error: {error}")
            has_failed |= not is_skipped
        else:
            summaries.append(summary)
            for line in summary.lines():
                say(line)
    return summaries, has_failed


def _summary_row(summary: "Summary") -> tuple[Any, ...]:
    counts = (summary.read_count, summary.new_count, summary.repeated_count, summary.refused_count)
    return (summary.name, summary.batch_id, *counts)


def _mapping_rows(summaries: list["Summary"]) -> Iterator[tuple[Any, ...]]:
    from storage.masking import storable

    for summary in summaries:
        for sheet, layout in summary.layouts:
            for column in layout.columns:
                field = ", ".join(name for name, own in layout.fields.items() if own is column)
                example = storable(column.examples[0][:30]) if field and column.examples else None
                yield (
                    summary.name,
                    sheet,
                    layout.kind,
                    storable(column.name),
                    field or None,
                    example,
                )

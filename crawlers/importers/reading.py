"""Reads one file, in any format, into chunks of masked records. It needs no server."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import chain, islice
from pathlib import Path
from zoneinfo import ZoneInfo

from crawlers.importers import danmaku_files, nested_json, ytdlp
from crawlers.importers.blocks import Block, Chunk, blocks_of
from crawlers.importers.conversion import convert
from crawlers.importers.doubts import reject_double_meanings, rejecting_viewers_ids
from crawlers.importers.fields import FieldReader, FileContext
from crawlers.importers.layout import Column, UnknownTableError, find_layout
from crawlers.importers.options import ImportOptions
from crawlers.importers.parsing import parse_page
from crawlers.importers.summary import Summary
from crawlers.importers.vocabulary import KNOWN_NAMES
from storage.errors import ReelpulseError
from storage.landing import Page
from storage.records import Record, Refusal
from storage.tables import Source, Table, column_key, open_source, read_tables
from storage.tables.documents import is_json, read_items, tabulate
from storage.tables.workbooks import is_workbook

_QUARANTINED_CHARACTERS = 500


def read_chunks(context: FileContext, summary: Summary) -> Iterator[Chunk]:
    """Yield the file's records and refusals, and tell `summary` what was read and how."""
    skipped: list[UnknownTableError] = []
    with open_source(context.path) as source, _naming(context.path):
        if not source.head(1):
            raise ReelpulseError("it is empty: export it again.")
        for table in _tables(source, context.options):
            try:
                yield from _read_table(table, context, summary)
            except UnknownTableError as error:
                skipped.append(error)
                context.notes[f"sheet {table.sheet}"] = f"Skipped sheet {table.sheet}: {error}"
        if skipped and not summary.read_count:
            raise skipped[0]
    summary.notes += context.notes.values()


def records_in(path: Path, options: ImportOptions, zone: ZoneInfo) -> Iterator[Record | Refusal]:
    """A file's records, for commands that store nothing. They have no authors."""
    context = FileContext(path, options, zone, author_key=lambda platform, person: None)
    now = datetime.now(UTC)
    for chunk in read_chunks(context, Summary(path)):
        if chunk.kind != "import.refusals":
            own_times = chunk.column("observed_at")
            chunk.columns["observed_at"] = [own or now.timestamp() for own in own_times]
        yield from parse_page(Page(kind=chunk.kind, source="", fetched_at=now, body=chunk.columns))


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Start every message with the file's name."""
    try:
        yield
    except ReelpulseError as error:
        if str(error).startswith(str(path)):
            raise
        raise type(error)(f"{path}: {error}") from None


def _tables(source: Source, options: ImportOptions) -> Iterator[Table]:
    known = KNOWN_NAMES | set(map(column_key, options.columns.values()))
    if is_workbook(source):
        yield from read_tables(source, known)
    elif source.suffix in danmaku_files.PROTOBUF_SUFFIXES:
        yield danmaku_files.read_protobuf(source)
    elif danmaku_files.is_xml(source):
        yield danmaku_files.read_xml(source)
    elif is_json(source):
        yield from _json_tables(source)
    else:
        yield from read_tables(source, known)


def _json_tables(source: Source) -> Iterator[Table]:
    unit, items = read_items(source)
    if any(ytdlp.is_info(item) for _, item in islice(items(), 3)):
        yield tabulate(source, unit, lambda: ytdlp.videos(items()))
        yield tabulate(source, "comment", lambda: ytdlp.comments(items()))
    elif nested_json.is_nested(items()):
        yield tabulate(source, unit, lambda: nested_json.flattened(items(), unit == "line"))
    else:
        yield tabulate(source, unit, items)


def _read_table(table: Table, context: FileContext, summary: Summary) -> Iterator[Chunk]:
    blocks = blocks_of(table)
    first = next(blocks, None)
    if first is None:
        return
    if len(first.faults) == len(first.numbers):
        raise UnknownTableError(
            f"no row can be read ({table.unit} {first.numbers[0]}: {first.faults[0].reason}): "
            "export it again."
        )
    columns = [
        Column(position, name, first.cells[position]) for position, name in enumerate(table.columns)
    ]
    layout = find_layout(columns, table.sheet or context.path.name, context.options)
    reject_double_meanings(layout, context.options)
    reader = FieldReader(layout, table.sheet, context)
    if not any(column.key in KNOWN_NAMES for column in columns):
        context.notes["header"] = (
            f"The row that starts {table.columns[0][:30]!r} was taken as the header. "
            "If it is data, add a header above it and import the file again."
        )
    summary.layouts.append((table.sheet, layout))
    for block in rejecting_viewers_ids(chain([first], blocks), layout, context.options):
        summary.read_count += len(block.numbers)
        for chunk in filter(None, convert(reader, block)):
            chunk.sheet = table.sheet
            summary.videos.update(zip(*map(chunk.column, ("platform", "video_id")), strict=True))
            yield chunk
        if block.faults:
            yield _refusals(table, block, reader, summary)
    summary.stand_in = reader.video_keys.stand_in or summary.stand_in


def _refusals(table: Table, block: Block, reader: FieldReader, summary: Summary) -> Chunk:
    """Any cell may name a person, so only the masked text is kept, with the key that erases it."""
    texts = reader.texts(block, "text")
    authors = reader.author_keys(block, reader.videos(block))
    reasons, contents = [], []
    unit = f"sheet {table.sheet}, {table.unit}" if table.sheet else table.unit
    for index, fault in sorted(block.faults.items()):
        summary.refuse(unit, block.numbers[index], fault)
        reasons.append(f"{unit} {block.numbers[index]}: {fault.reason}")
        text, author = texts[index][:_QUARANTINED_CHARACTERS], authors[index]
        contents.append(f"{author}: {text}" if author and text else text)
    return Chunk("import.refusals", {"reason": reasons, "content": contents})

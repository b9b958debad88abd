"""`reelpulse topics`: load knowledge, and link files to it. No server."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reelpulse.output import Format, FormatOption, print_rows, stderr

if TYPE_CHECKING:
    from storage.settings import Settings

app = typer.Typer(help="Say what videos are about, as Wikidata items.", no_args_is_help=True)

_VIDEOS_FILE = "A table with a text column or with title, description and tags; or a text a line."


@app.command()
def load(
    paths: Annotated[
        list[Path],
        typer.Argument(help="Wikipedia's XML, Wikidata's JSON, or a folder with entities.jsonl."),
    ],
    only: Annotated[bool, typer.Option("--only", help="Forget every other source.")] = False,
) -> None:
    """Add to the knowledge. Give all files of one wiki together: they replace its earlier ones."""
    from ml.topics.knowledge import loading
    from storage.settings import Settings

    settings, found = Settings(), loading.sources_at(paths)
    with stderr.status("Loading. If you stop it, the same command goes on from there"):
        loading.load(settings.folder("topics"), found, keep_others=not only)
    _describe_knowledge(settings)


@app.command()
def link(
    file: Annotated[Path, typer.Argument(help=_VIDEOS_FILE)],
    precision: Annotated[
        float | None,
        typer.Option(min=0.01, max=1, help="The share of topics that should be right, as in 0.9."),
    ] = None,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """Print each row of a file with its mentions and its topics."""
    from ml.topics.files import link_file
    from storage.settings import Settings

    settings = Settings()
    precision = precision or settings.topic_precision
    is_brief = output_format == Format.TABLE
    columns, rows = link_file(file, settings.home / "topics", precision, is_brief=is_brief)
    print_rows(columns, rows, output_format)
    covered_count = sum(bool(row[-1]) for row in rows)
    stderr.print(f"At a precision of {precision}, {covered_count:,} of {len(rows):,} have a topic.")


@app.command()
def fetch(
    file: Annotated[
        Path | None, typer.Argument(help=f"{_VIDEOS_FILE} By default, the warehouse's videos.")
    ] = None,
) -> None:
    """Ask Wikipedia and Wikidata about your videos' tags and names, instead of loading a dump."""
    from ml.topics.knowledge import refresh
    from ml.topics.videos import read_videos
    from storage.settings import Settings

    if file:
        settings, name, videos = Settings(), f"API, for {file.resolve()}", read_videos(file)[1]
    else:
        from reelpulse.services.stores import open_home

        settings, name = open_home(), refresh.FOR_THE_WAREHOUSE
        videos = refresh.warehouse_videos(settings)
    with stderr.status(f"Asking about {len(videos):,} videos"):
        refresh.fetch(settings, name, videos, datetime.now(settings.timezone).date())
    _describe_knowledge(settings)


@app.command("refresh")
def refresh_now() -> None:
    """Do the monthly refresh now, which also downloads the dumps named in topic_dumps."""
    from ml.topics.knowledge.loading import loaded_sources
    from ml.topics.knowledge.refresh import FOR_THE_WAREHOUSE, refresh
    from reelpulse.services.stores import start_stores
    from storage.settings import Settings

    settings = Settings()
    if FOR_THE_WAREHOUSE in loaded_sources(settings.home / "topics"):
        start_stores(settings)
    with stderr.status("Refreshing"):
        renewed = refresh(settings, datetime.now(settings.timezone).date())
    stderr.print(f"Renewed: {'; '.join(renewed)}." if renewed else "No source has changed.")


@app.command()
def sources(output_format: FormatOption = Format.TABLE) -> None:
    """List what the knowledge was made from."""
    from ml.topics.knowledge.loading import loaded_sources
    from storage.settings import Settings

    loaded = loaded_sources(Settings().home / "topics")
    rows = [(name, source.loaded_at, source.paths) for name, source in loaded.items()]
    print_rows(["source", "loaded_at", "files"], rows, output_format)


def _describe_knowledge(settings: "Settings") -> None:
    from ml.topics.knowledge.loading import loaded_sources
    from ml.topics.knowledge.store import Knowledge

    known = Knowledge(folder := settings.folder("topics"))
    stderr.print(
        f"The knowledge has {known.entity_count:,} entities, {known.phrase_count:,} names and "
        f"{known.link_count:,} links, from: {'; '.join(loaded_sources(folder))}."
    )

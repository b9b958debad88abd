"""`reelpulse duplicates`: finds the copies among files, with no server."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from reelpulse.output import Format, FormatOption, print_rows, say, stderr
from storage.errors import ReelpulseError

if TYPE_CHECKING:
    from ml.duplicates.fingerprints import Fingerprint

app = typer.Typer(help="Find re-uploads.", no_args_is_help=True)

_COLUMNS = ("a", "b", "similarity", "a_start", "a_end", "b_start", "b_end", "is_mirrored", "spans")


@app.command()
def find(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Clips or folders.")],
    threshold: Annotated[
        float | None, typer.Option(min=0.3, max=1, help="The least similarity; 0.6 unless given.")
    ] = None,
    output_format: FormatOption = Format.TABLE,
) -> None:
    """One row for each pair of clips that share footage, with the seconds at which they do."""
    from ml.duplicates.comparison import THRESHOLD

    files = _files(paths)
    fingerprints = dict(_fingerprints(files))
    if not fingerprints:
        raise ReelpulseError("No clip could be read: give video files, or folders of them.")
    with stderr.status("Comparing"):
        rows = sorted(_rows(fingerprints, threshold or THRESHOLD), key=lambda row: row[:2])
    print_rows(_COLUMNS, rows, output_format)
    say(f"Clips read: {len(fingerprints):,} of {len(files):,}. Pairs: {len(rows):,}.")


def _files(paths: list[Path]) -> list[Path]:
    """Each once, however often it is named."""
    from storage.folders import files_at
    from storage.media import kind_by_name

    files: dict[Path, Path] = {}
    for file in files_at(paths, lambda file: kind_by_name(file) == "clip"):
        files.setdefault(file.resolve(), file)
    return list(files.values())


def _fingerprints(files: list[Path]) -> Iterator[tuple[Path, "Fingerprint"]]:
    """One bad file stops no other."""
    from ml.duplicates.fingerprints import fingerprint
    from ml.video.limits import UnreadableMediaError

    with stderr.status("Reading") as status:
        for number, file in enumerate(files, start=1):
            status.update(f"Reading clip {number:,} of {len(files):,}")
            try:
                found = fingerprint(file)
            except UnreadableMediaError as error:
                say(f"Skipped ({error.problem}): {error}")
                continue
            if found.shortfall:
                say(f"Note ({found.problem or 'blank'}): {file} {found.shortfall}")
            yield file, found


def _rows(fingerprints: dict[Path, "Fingerprint"], threshold: float) -> Iterator[tuple[Any, ...]]:
    """Side a is the file that was named first. The four times are those of the longest span."""
    from ml.duplicates.catalogue import Catalogue
    from storage.masking import storable

    place = {file: number for number, file in enumerate(fingerprints)}
    for asked, matches in Catalogue(fingerprints).matches_of(fingerprints, threshold):
        for found in matches:
            is_first = place[asked] < place[found.key]
            a, match = (asked, found) if is_first else (found.key, found.seen_from_other(asked))
            longest = max(match.spans, key=lambda span: span.a_end - span.a_start)
            names = storable(str(a)), storable(str(match.key))
            spans = [span._asdict() for span in match.spans]
            yield (*names, match.similarity, *longest, match.is_mirrored, spans)

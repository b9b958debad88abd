"""Takes an erased person's rows out of the labelled files that models are trained on."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from storage.erased import Erased, text_digest
from storage.errors import ReelpulseError
from storage.folders import visible_files
from storage.masking import mask_text
from storage.records import ROW_NUMBER_LENGTH
from storage.tables import read_texts, unguarded
from storage.tables.pruning import drop_rows

_TABLE_SUFFIXES = {".csv", ".tsv", ".jsonl", ".xlsx"}


class Label(NamedTuple):
    path: Path
    place: str
    text: str


def find_labels(folder: Path, erased: Erased, text_digests: set[str]) -> list[Label]:
    """A row is theirs if it has their key, one of their posts' ids, or a text of theirs alone."""
    post_ids = {post_id for _, _, post_id, _ in erased.posts if len(post_id) > ROW_NUMBER_LENGTH}
    marks = {"author_key": erased.author_keys, "comment_id": post_ids, "danmaku_id": post_ids}
    labels = []
    for path in [*visible_files(folder), *_hidden_copies(folder)]:
        with _waiting_on_failure():
            table = read_texts(path)
            text_at = dict(zip(table.places, table.texts, strict=True))
            places = {
                place
                for place, text in text_at.items()
                if not text_digests.isdisjoint(map(text_digest, _as_stored(text)))
            }
            for name in filter(table.has, marks):
                cells = zip(table.places, table.column(name), strict=True)
                places |= {place for place, cell in cells if unguarded(cell).strip() in marks[name]}
        labels += [Label(path, place, text_at[place]) for place in places]
    return labels


def drop_labels(labels: list[Label]) -> None:
    for path in {label.path for label in labels}:
        with _waiting_on_failure():
            drop_rows(path, {label.place for label in labels if label.path == path})


def _hidden_copies(folder: Path) -> list[Path]:
    """Editors keep them, as in .ipynb_checkpoints. They train nothing, but backups take them."""
    return [path for path in folder.glob("**/.*/[!.]*") if path.suffix in _TABLE_SUFFIXES]


@contextmanager
def _waiting_on_failure() -> Iterator[None]:
    try:
        yield
    except ReelpulseError as error:
        raise ReelpulseError(f"An erasure waits for a labelled file. {error}") from None


def _as_stored(text: str) -> Iterator[str]:
    """What the text may be in the warehouse. An older home masked less than this one does."""
    for written in {text, text.strip(), unguarded(text)}:
        yield from (written, mask_text(written))

"""The part of the nightly scoring stage that finds each comment's words, emotes and aspects."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

from ml.text.terms import Wording, WordingReader
from storage.aspects import own_list, read_list
from storage.bulk import copy_rows
from storage.connections import select, transaction
from storage.settings import Settings

_TEXTS_A_STEP = 20_000
# Fewer are read in less time than another process takes to start.
_TEXTS_WORTH_A_PROCESS = 10_000
_COMMENT_TEXTS = "select text_hash, text from build.stg_texts where is_comment"


@contextmanager
def reading_wording(settings: Settings) -> Iterator[None]:
    """A large night's are read by another process while the block runs, on an idle core."""
    aspect_words = _aspect_words(settings)  # A mistake in the list is reported by this process.
    if not select(settings, f"{_COMMENT_TEXTS} offset %s limit 1", [_TEXTS_WORTH_A_PROCESS]):
        _read_staged(settings, aspect_words)
        yield
        return
    with subprocess.Popen([sys.executable, "-P", "-m", __name__]) as reader:
        try:
            yield
        except BaseException:
            reader.kill()
            raise
    if reader.returncode:  # Not a ReelpulseError, after which the task would not be tried again.
        raise ChildProcessError("Finding the comments' words failed")


def _read_staged(settings: Settings, aspect_words: list[tuple[str, str]]) -> None:
    """Fill `raw.wordings` with tonight's comments. It is quick enough to need no cache."""
    reader = WordingReader(aspect_words)
    with transaction(settings) as work, closing(work.connection.cursor("texts")) as staged:
        work.execute("truncate raw.wordings")
        staged.execute(_COMMENT_TEXTS)
        while step := staged.fetchmany(_TEXTS_A_STEP):
            rows = ((text_hash, *reader.read(text)) for text_hash, text in step)
            copy_rows(work, "wordings", ("text_hash", *Wording._fields), rows)
        work.execute("analyze raw.wordings (text_hash)")


def _aspect_words(settings: Settings) -> list[tuple[str, str]]:
    if own_list(settings).exists():
        return sorted(read_list(own_list(settings)))
    return select(settings, "select aspect, word from build.aspects order by aspect, word")


if __name__ == "__main__":
    _read_staged(Settings(), _aspect_words(Settings()))

"""The part of the nightly scoring stage that finds each comment's words, emotes and aspects."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

from ml.text.terms import Wording, WordingReader
from storage.aspects import own_list, read_list
from storage.bulk import copy_rows
from storage.connections import select, transaction
from storage.errors import ReelpulseError
from storage.settings import Settings

_TEXTS_A_STEP = 20_000


@contextmanager
def reading_wording(settings: Settings) -> Iterator[None]:
    """Do it in another process while the block runs, since scoring often leaves a core idle."""
    _aspect_words(settings)  # A mistake in the list is reported from here, in its own words.
    with subprocess.Popen([sys.executable, "-P", "-m", __name__]) as reader:
        try:
            yield
        except BaseException:
            reader.kill()
            raise
    if reader.returncode:
        raise ReelpulseError("Finding the comments' words failed: see the score task's log.")


def read_staged_wording(settings: Settings) -> None:
    """Fill `raw.wordings` with tonight's comments. It is quick enough to need no cache."""
    reader = WordingReader(_aspect_words(settings))
    with transaction(settings) as work, closing(work.connection.cursor("texts")) as staged:
        work.execute("truncate raw.wordings")
        staged.execute("select text_hash, text from build.stg_texts where is_comment")
        while step := staged.fetchmany(_TEXTS_A_STEP):
            rows = ((text_hash, *reader.read(text)) for text_hash, text in step)
            copy_rows(work, "wordings", ("text_hash", *Wording._fields), rows)
        work.execute("analyze raw.wordings (text_hash)")


def _aspect_words(settings: Settings) -> list[tuple[str, str]]:
    if own_list(settings).exists():
        return sorted(read_list(own_list(settings)))
    return select(settings, "select aspect, word from build.aspects order by aspect, word")


if __name__ == "__main__":
    read_staged_wording(Settings())

"""The models that a home has trained, and which of them is its champion."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import msgspec

from storage.drafts import write_private
from storage.errors import ReelpulseError
from storage.formats import refuse_newer

# A rollback to this name goes back to the model in the package.
SHIPPED_NAME = "shipped"
# Of the index, and of the model files that it names.
FORMAT_VERSION = 1


class Entry(msgspec.Struct, frozen=True):
    """One promoted model."""

    name: str
    replaced: str
    promoted_at: datetime
    labels_digest: str
    summary: str
    domain: str | None = None
    """Such as `category:美食` or `platform:douyin`, for a model that scores only that."""


class State(msgspec.Struct):
    champion: str = SHIPPED_NAME
    entries: list[Entry] = []
    domains: dict[str, str] = {}
    """The model of each domain that has its own. They are built on the champion, and go with it."""
    retired_digests: list[str] = []
    """The labels behind models that were deleted while out of use, perhaps after a rollback."""
    format_version: int = FORMAT_VERSION

    def install(self, name: str, domain: str | None = None) -> None:
        if domain is None:
            self.champion, self.domains = name, {}
        else:
            self.domains[domain] = name

    def next_name(self) -> str:
        return f"v{max((int(entry.name[1:]) for entry in self.entries), default=0) + 1}"

    def model_of(self, domains: Sequence[str]) -> str:
        """The model of the first of these that has one, or else the champion."""
        return next((self.domains[each] for each in domains if each in self.domains), self.champion)


class Registry:
    """A folder with one file a model, which is never rewritten, and an index."""

    def __init__(self, models_dir: Path) -> None:
        self.folder = models_dir / "sentiment"
        self._index = self.folder / "registry.json"

    def file_of(self, name: str) -> Path:
        return self.folder / f"{name}.npz"

    def read(self) -> State:
        if not self._index.exists():
            return State()
        try:
            state = msgspec.json.decode(self._index.read_bytes(), type=State)
        except msgspec.DecodeError as error:
            raise ReelpulseError(
                f"{self._index} is damaged ({error}): "
                "restore it from a backup, or delete it to use the shipped model."
            ) from None
        refuse_newer(str(self._index), state.format_version, FORMAT_VERSION)
        return state

    @contextmanager
    def editing(self) -> Iterator[State]:
        """The index, for one writer at a time. Readers see all of a change or none."""
        from filelock import FileLock  # Slow to import, and scoring only reads.

        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / "registry.lock"):
            state = self.read()
            yield state
            write_private(self._index, msgspec.json.format(msgspec.json.encode(state)))

    def delete(self, is_unwanted: Callable[[Entry], bool]) -> None:
        """Delete models for good. A champion gives way to the nearest that it descends from."""
        with self.editing() as state:
            unwanted = {entry.name: entry for entry in state.entries if is_unwanted(entry)}

            def nearest_kept(name: str) -> str:
                return nearest_kept(unwanted[name].replaced) if name in unwanted else name

            in_use = {state.champion, *state.domains.values()}
            state.retired_digests += [
                entry.labels_digest for entry in unwanted.values() if entry.name not in in_use
            ]
            if state.champion in unwanted:
                state.install(nearest_kept(state.champion))
            state.entries = [
                msgspec.structs.replace(entry, replaced=nearest_kept(entry.replaced))
                for entry in state.entries
                if entry.name not in unwanted
            ]
            state.domains = {
                domain: name for domain, name in state.domains.items() if name not in unwanted
            }
        # Only once the index is written, so that it never names a missing file.
        with self.editing() as state:
            kept = {self.file_of(entry.name) for entry in state.entries}
            for path in set(self.folder.glob("v*.npz")) - kept:
                path.unlink()

    def roll_back(self, name: str | None = None) -> str:
        """Make a model the champion, by default the one that the champion replaced.

        A domain's model goes back to its domain. Where any domain has one, the default only
        removes them all.
        """
        with self.editing() as state:
            entries = {entry.name: entry for entry in state.entries}
            if name is None:
                if not state.domains and state.champion == SHIPPED_NAME:
                    raise ReelpulseError(
                        "The shipped model is the champion: there is none before it."
                    )
                name = state.champion if state.domains else entries[state.champion].replaced
            if name not in (SHIPPED_NAME, *entries):
                choices = ", ".join([SHIPPED_NAME, *entries])
                raise ReelpulseError(f"This home has no model {name}: choose from {choices}.")
            state.install(name, entries[name].domain if name in entries else None)
            return state.champion

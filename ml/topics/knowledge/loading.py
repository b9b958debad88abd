"""Keeps a home's sources, and compiles its knowledge whenever they change."""

import hashlib
import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
from filelock import FileLock, Timeout

from ml.topics.knowledge import wikidata, wikipedia
from ml.topics.knowledge.compiling import compile_knowledge
from ml.topics.knowledge.exchange import exchange_files, stage_exchange
from ml.topics.knowledge.files import unpacked
from ml.topics.knowledge.staging import Stage
from ml.topics.knowledge.versions import FORMAT, knowledge_file, knowledge_version
from storage.drafts import write_private
from storage.errors import ReelpulseError
from storage.formats import refuse_newer

DEMO_KNOWLEDGE = Path(__file__).with_name("demo")
WIKIDATA = "wikidata"

_CATALOGUE = "sources.json"
_IS_DUMP_NAME = re.compile(r"[^.].*\.(xml[^.]*|jsonl?|ndjson)(\.bz2|\.gz)?").fullmatch


class Source(NamedTuple):
    """Something to load. It takes the place of a loaded source of the same name."""

    name: str
    # Differs whenever the content may.
    edition: str
    fill: Callable[[Stage], None]
    # What the monthly refresh looks at again.
    paths: tuple[Path, ...] = ()


class Loaded(msgspec.Struct):
    edition: str
    stage: str
    paths: list[str]
    loaded_at: datetime
    format: int = FORMAT


def loaded_sources(folder: Path) -> dict[str, Loaded]:
    if not (path := folder / _CATALOGUE).exists():
        return {}
    sources = msgspec.json.decode(path.read_bytes(), type=dict[str, Loaded])
    for source in sources.values():
        refuse_newer("this home's knowledge", source.format, FORMAT)
    return sources


def sources_at(paths: Iterable[Path]) -> list[Source]:
    """What these files and folders hold. All files of one wiki are one source."""
    sources, dumps = [], defaultdict(list)
    for path in dict.fromkeys(path.resolve() for path in paths):
        if not (path.is_file() or path.is_dir()):
            raise ReelpulseError(f"{path} is not a file or a folder: check the path.")
        if files := exchange_files(path):
            fill = partial(stage_exchange, folder=path)
            sources.append(Source(str(path), _edition(files), fill, (path,)))
            continue
        for file in _dumps_in(path) if path.is_dir() else [path]:
            dumps[_dump_name(file)].append(file)
    for name, listed in dumps.items():
        files = sorted(set(listed))
        sources.append(Source(name, _edition(files), dump_filler(name, files), tuple(files)))
    return sources


def dump_filler(name: str, files: list[Path]) -> Callable[[Stage], None]:
    if name == WIKIDATA:
        return partial(_stage_wikidata, paths=files)
    return partial(wikipedia.stage_dumps, wiki=name, paths=files)


def load(folder: Path, sources: list[Source], *, keep_others: bool = True) -> None:
    """Add sources to the knowledge in a folder. If one fails, the knowledge stays as it was."""
    try:
        with FileLock(folder / "load.lock", timeout=0):
            _load(folder, sources, keep_others)
    except Timeout:
        raise ReelpulseError("Knowledge is already being loaded: let that load end.") from None
    except sqlite3.OperationalError as error:
        raise ReelpulseError(
            f"Cannot write the knowledge ({error}): make room in {folder} and in TMPDIR."
        ) from None


def _load(folder: Path, sources: list[Source], keep_others: bool) -> None:
    before = loaded_sources(folder)
    kept = dict(before) if keep_others else {}
    stages = folder / "sources"
    stages.mkdir(exist_ok=True)
    for source in sources:
        file_name = f"{digest(source.name)}-{digest(FORMAT, source.edition)}.sqlite"
        with closing(Stage(stages / file_name)) as stage:
            source.fill(stage)
            if not stage.database.execute("select 1 from entities").fetchone():
                raise ReelpulseError(f"{source.name} gave no article or item: check the source.")
        paths = list(map(str, source.paths))
        kept[source.name] = Loaded(source.edition, file_name, paths, datetime.now(UTC))
    if lost := [name for name, source in kept.items() if not (stages / source.stage).exists()]:
        raise ReelpulseError(f"{stages} has lost {lost[0]}: load that too, or use --only.")
    files = sorted(stages / source.stage for source in kept.values())
    version = digest(*(path.name for path in files))
    if not _is_compiled(folder, version):
        # Of a load that was killed.
        for draft in folder.glob(f".{knowledge_file(folder).name}.*.part"):
            draft.unlink()
        compile_knowledge(files, version, knowledge_file(folder))
    write_private(folder / _CATALOGUE, msgspec.json.encode(kept))
    # Another source's unfinished stage stays, so that its load can go on.
    settled = {digest(name) for name in (before.keys() - kept.keys()) | {s.name for s in sources}}
    for path in set(stages.glob("*.sqlite")).difference(files):
        if not keep_others or path.name.partition("-")[0] in settled:
            path.unlink()


def _is_compiled(folder: Path, version: str) -> bool:
    try:
        return knowledge_version(folder) == version
    except (ReelpulseError, sqlite3.DatabaseError):
        return False


def _dumps_in(folder: Path) -> list[Path]:
    if files := [path for path in folder.iterdir() if _IS_DUMP_NAME(path.name)]:
        return files
    raise ReelpulseError(f"{folder} holds no entities.jsonl and no dump: check the path.")


def _opening(path: Path) -> str:
    with unpacked(path) as stream:
        return stream.read(4096).decode("utf-8-sig", "ignore").lstrip()


def _dump_name(path: Path) -> str:
    opening = _opening(path)
    if re.match(r"(<\?xml[^>]*>\s*)?<(mediawiki|page)\b", opening):
        return wikipedia.wiki_of(path, opening)
    if re.match(r"[\[{]", opening) and re.search(r'"(labels|claims|sitelinks)"\s*:', opening):
        return WIKIDATA
    raise ReelpulseError(
        f"{path} is neither Wikipedia's XML nor Wikidata's JSON: "
        "give a dump, or a folder that holds entities.jsonl."
    )


def _stage_wikidata(stage: Stage, paths: list[Path]) -> None:
    for path in paths:
        is_answer = re.match(r'\{\s*"entities"', _opening(path))
        (wikidata.stage_saved_answer if is_answer else wikidata.stage_dump)(stage, path)


def _edition(files: list[Path]) -> str:
    return digest(*((path, path.stat().st_size, path.stat().st_mtime_ns) for path in files))


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]

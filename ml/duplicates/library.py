"""The fingerprints and matches of the collected clips, in the warehouse."""

from collections.abc import Iterator, Mapping

import numpy as np
from psycopg2.extras import Json, execute_values

from ml.duplicates.catalogue import Catalogue, Match
from ml.duplicates.comparison import Span
from ml.duplicates.fingerprints import CODE_BYTES, Fingerprint, fingerprint
from ml.duplicates.places import version
from ml.video.limits import UnreadableMediaError
from storage.connections import select, transaction
from storage.media import MediaStore
from storage.settings import Settings


class StoredFingerprints(Mapping[str, Fingerprint]):
    """By digest. The codes are in memory, and the rest is fetched when it is asked for."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        query = "select digest, codes from raw.fingerprints where version = %s and codes != ''"
        self.codes = {
            digest: np.frombuffer(codes, np.uint8).reshape(-1, CODE_BYTES)
            for digest, codes in select(settings, f"{query} order by digest", [version()])
        }

    def __getitem__(self, digest: str) -> Fingerprint:
        query = "select packed from raw.fingerprints where digest = %s and packed is not null"
        if not (rows := select(self._settings, query, [digest])):
            raise KeyError(digest)
        return Fingerprint.from_bytes(rows[0].packed)

    def __iter__(self) -> Iterator[str]:
        return iter(self.codes)

    def __len__(self) -> int:
        return len(self.codes)


def collected_catalogue(settings: Settings) -> Catalogue[str]:
    stored = StoredFingerprints(settings)
    return Catalogue(stored, stored.codes)


def read_clip(settings: Settings, digest: str) -> None:
    """The attempt is counted first, so that a file that kills the decoder is given up in time."""
    with transaction(settings) as work:
        work.execute(
            """
            insert into raw.fingerprints as known (digest, version) values (%s, %s)
            on conflict (digest) do update set attempt_count = known.attempt_count + 1
            """,
            [digest, version()],
        )
    values: list[object]
    try:
        found = fingerprint(MediaStore(settings).path(digest))
    except UnreadableMediaError as error:
        values = ["matched", None, error.problem, error.reason, None, None]
    else:
        stage = "read" if len(found.codes) else "matched"
        codes, packed = found.codes.tobytes(), found.to_bytes()
        values = [stage, found.duration_seconds, found.problem, found.shortfall, codes, packed]
    with transaction(settings) as work:
        work.execute(
            """
            update raw.fingerprints
            set (stage, duration_seconds, problem, detail, codes, packed) = %s where digest = %s
            """,
            [tuple(values), digest],
        )


def match_clips(settings: Settings, digests: list[str]) -> None:
    """Each clip's matches are stored with the mark that it has been matched."""
    for digest, matches in collected_catalogue(settings).matches_of(digests):
        rows = []
        for match in matches:
            rows += [_row(digest, match), _row(match.key, match.seen_from_other(digest))]
        with transaction(settings) as work:
            work.execute(
                """
                update raw.fingerprints set stage = 'matched' where digest = %s
                returning round(duration_seconds::numeric, 2)::float as seconds
                """,
                [digest],
            )
            whole = Span(*(0.0, work.fetchall()[0][0]) * 2)
            execute_values(
                work,
                """
                insert into raw.clip_matches (digest_a, digest_b, similarity, is_mirrored, spans)
                values %s on conflict do nothing
                """,
                [*rows, _row(digest, Match(digest, 1, [whole], is_mirrored=False))],
            )


def _row(digest: str, match: Match[str]) -> tuple[object, ...]:
    spans = Json([span._asdict() for span in match.spans])
    return digest, match.key, match.similarity, match.is_mirrored, spans

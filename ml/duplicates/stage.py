"""The `duplicates` DAG's steps. Each finds its own work, and imports more only if it has any."""

import shutil
from collections import defaultdict

from ml.duplicates.places import still_path, still_ticks, stills_folder, version
from storage.connections import select, transaction
from storage.media import MediaStore
from storage.settings import Settings

MOST_ATTEMPTS = 2


def fingerprint_clips(settings: Settings) -> int:
    """Read the clips that have no fingerprint, and count them."""
    with transaction(settings) as work:
        work.execute(
            """
            -- A file has gone since it was read, or has come since it was missed.
            delete from raw.fingerprints
            where version != %(version)s or (problem is not distinct from 'missing')
                = (digest in (select unnest(%(stored)s::text[])));

            update raw.fingerprints
            set stage = 'matched', problem = 'unreadable', detail = 'stops the decoder: convert it.'
            where stage = 'begun' and attempt_count >= %(most)s;

            select digest from raw.current_media left join raw.fingerprints using (digest)
            where kind = 'clip' and digest is not null and coalesce(stage, 'begun') = 'begun'
            group by digest order by max(attempt_count) nulls first, digest
            """,
            {
                "version": version(),
                "stored": list(MediaStore(settings).digests()),
                "most": MOST_ATTEMPTS,
            },
        )
        digests = [digest for (digest,) in work]
    for digest in digests:
        from ml.duplicates.library import read_clip

        read_clip(settings, digest)
    return len(digests)


def match_new_clips(settings: Settings) -> int:
    """Match the newly read clips with all the others, and count them."""
    query = "select digest from raw.fingerprints where stage = 'read' and version = %s order by 1"
    if digests := [digest for (digest,) in select(settings, query, [version()])]:
        from ml.duplicates.library import match_clips

        match_clips(settings, digests)
    return len(digests)


def picture_matches(settings: Settings) -> int:
    """Keep stills of the clips that are in a pair, and of no others. Count the clips decoded."""
    wanted: defaultdict[str, set[int]] = defaultdict(set)
    for pair in select(settings, "select digest, copy_digest, spans from marts.duplicate_pairs"):
        wanted[pair.digest].update(still_ticks(pair.spans, "a").values())
        wanted[pair.copy_digest].update(still_ticks(pair.spans, "b").values())
    for folder in stills_folder(settings).iterdir():
        if folder.name not in wanted and folder.is_dir():
            shutil.rmtree(folder)
    decoded_count = 0
    for digest, ticks in wanted.items():
        paths = {tick: still_path(settings, digest, tick) for tick in ticks}
        if missing := {tick: path for tick, path in paths.items() if not path.exists()}:
            from ml.duplicates.stills import save_stills

            save_stills(MediaStore(settings).path(digest), missing)
            decoded_count += 1
    return decoded_count

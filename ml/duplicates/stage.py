"""The `duplicates` DAG's steps. Each finds its own work, and imports more only if it has any."""

import shutil

from ml.duplicates.places import stills_folder, version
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
    """Keep stills of the clips that are in a pair, and of no others. Count the new ones."""
    query = "select unnest(array[digest, copy_digest]) from marts.duplicate_pairs"
    wanted, folder = {digest for (digest,) in select(settings, query)}, stills_folder(settings)
    present = {path.name for path in folder.iterdir()}
    for name in present - wanted:
        shutil.rmtree(folder / name)
    for digest in wanted - present:
        from ml.duplicates.stills import save_stills

        save_stills(MediaStore(settings).path(digest), folder / digest)
    return len(wanted - present)

"""The visual stage. It finds its work by what is missing, and loads no model to find none."""

from typing import TYPE_CHECKING

from ml.visual import queries
from ml.visual.places import model_version, reactions_file, sightings_folder
from storage.connections import select, transaction
from storage.media import MediaStore
from storage.settings import Settings
from storage.state import Fact, recall, remember

if TYPE_CHECKING:
    from ml.visual.writing import Writer

_UNJUDGED = """
    select distinct media.digest from raw.current_media as media
    where media.digest is not null and not exists (
        select from raw.visual_files where digest = media.digest and model_version = %s
    )
    order by media.digest
"""
_UNLISTED = """
    select digest from raw.visual_files as files
    where not exists (select from raw.media where digest = files.digest)
"""
_UNFUSED = """
    select distinct files.digest, videos.title, md5(videos.title) as title_hash
    from raw.current_media
    inner join raw.visual_files as files using (digest)
    inner join marts.dim_videos as videos using (platform, video_id)
    where files.aesthetic_score is not null and videos.title is not null and not exists (
        select from raw.visual_fusions
        where digest = files.digest and title_hash = md5(videos.title)::uuid
            and text_model_version = %s
    )
"""


def score_media(settings: Settings) -> int:
    """Bring the visual tables up to date, and count the files that were judged."""
    held = MediaStore(settings).digests()
    _forget_withdrawn(settings, held)
    # A file that is not in the store waits until it is.
    unjudged = [d for (d,) in select(settings, _UNJUDGED, [model_version()]) if d in held]
    if unjudged:
        _writer(settings).judge(unjudged)
    with transaction(settings) as work:
        text_version = recall(work, Fact.MODEL_VERSION) or "none"
        learnt_from = recall(work, Fact.REACTIONS_LEARNT_FROM)
        work.execute(_UNFUSED, [text_version])
        unfused = work.fetchall()
        work.execute(queries.EVIDENCE)
        [(pictures_digest,)] = work.fetchall()
    if unfused:
        _writer(settings).fuse(unfused, text_version)
    # A home that has never had a picture has nothing to learn, and nothing to unlearn.
    if pictures_digest or learnt_from:
        evidence = f"{model_version()} {text_version} {pictures_digest}"
        if unjudged or evidence != learnt_from or not reactions_file(settings).exists():
            _relearn(settings, evidence)
    return len(unjudged)


def _relearn(settings: Settings, evidence: str) -> None:
    _writer(settings).learn_reactions()
    with transaction(settings) as work:
        remember(work, Fact.REACTIONS_LEARNT_FROM, evidence)


def _forget_withdrawn(settings: Settings, held: set[str]) -> None:
    """A replay empties raw.media for a while, so a file also has to have left the store."""
    withdrawn = [digest for (digest,) in select(settings, _UNLISTED) if digest not in held]
    for digest in withdrawn:
        (sightings_folder(settings) / digest).unlink(missing_ok=True)
    with transaction(settings) as work:
        work.execute("delete from raw.visual_files where digest = any(%s)", [withdrawn])


def _writer(settings: Settings) -> "Writer":
    from ml.visual.writing import Writer

    return Writer(settings)

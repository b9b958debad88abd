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
# Without a model there are no predictions at all, and so none is missing.
_UNPREDICTED = """
    select digest from raw.visual_files as files
    where aesthetic_score is not null and exists (select from raw.visual_reactions)
        and not exists (select from raw.visual_reactions where digest = files.digest)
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
    if unfused := select(settings, _UNFUSED, [text_version]):
        _writer(settings).fuse(unfused, text_version)
    _update_reactions(settings, text_version)
    return len(unjudged)


def _update_reactions(settings: Settings, text_version: str) -> None:
    """A new model predicts for every picture again, so it waits until there is more to learn."""
    with transaction(settings) as work:
        learnt_from = recall(work, Fact.REACTIONS_LEARNT_FROM)
    [(picture_count, mark)] = select(settings, queries.EVIDENCE)
    has_learnt = reactions_file(settings).exists()
    if not (picture_count or has_learnt):
        return
    evidence = f"{model_version()} {text_version} {mark}"
    if evidence != learnt_from or not has_learnt:
        _writer(settings).learn_reactions()
        with transaction(settings) as work:
            remember(work, Fact.REACTIONS_LEARNT_FROM, evidence)
    elif unpredicted := [digest for (digest,) in select(settings, _UNPREDICTED)]:
        _writer(settings).predict_reactions(unpredicted)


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

"""What the marts know of a work: its audience, and its copies elsewhere."""

from django.http import Http404

from portal import marts
from portal.exchange.models import Work
from portal.links import video_key


def figures_of(work: Work) -> marts.Row | None:
    """Read as its owner, so that sharing ends with the owner's own grant."""
    try:
        video = marts.granted_video(work.owner, work.figures_of) if work.figures_of else None
    except Http404:
        return None
    return video if video and video.may_correct else None


def copies_of(work: Work) -> list[marts.Row]:
    """The published videos that hold this work, other than its owner's."""
    found = marts.rows("sightings", work.owner, work_id=work.pk, sees_all=False)
    return [video for video in found if video_key(video) != work.figures_of]

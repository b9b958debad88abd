"""Chooses among the files that a PeerTube video offers for download."""

from crawlers.sites.contract import Offer
from crawlers.sites.values import Payload, count_of

# Lines of picture. More would only take room.
_ENOUGH = 360


def offered_clips(video: Payload, most_bytes: int) -> list[Offer]:
    """One at most: the smallest that is sharp enough, or else the sharpest that is small enough."""
    if video.get("downloadEnabled") is not True:
        return []
    try:
        files = _files_of(video)
    except (AttributeError, TypeError):  # A list of another shape must not cost the comments.
        return []
    files.sort(key=lambda file: (file[1] > most_bytes, -min(file[0], _ENOUGH), file[1]))
    return [Offer("clip", url, size) for _, size, url in files[:1]]


def _files_of(video: Payload) -> list[tuple[int, int, str]]:
    """Each one's lines, bytes and address."""
    holders = [video, *(video.get("streamingPlaylists") or [])]
    return [
        (lines, count_of(file.get("size")) or 0, file["fileDownloadUrl"])
        for holder in holders
        for file in holder.get("files") or []
        # Sound alone has no lines.
        if (lines := count_of((file.get("resolution") or {}).get("id")))
        and isinstance(file.get("fileDownloadUrl"), str)
    ]

"""Compares works with each other and with collected clips, through the near-duplicate index."""

import io
import logging
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from uuid import UUID

import numpy as np
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from ml.duplicates.catalogue import Catalogue, Match
from ml.duplicates.fingerprints import Fingerprint, fingerprint
from ml.duplicates.library import collected_catalogue
from ml.duplicates.places import version
from portal.exchange.intake import LIMITS
from portal.exchange.models import Event, Sighting, Stage, Work
from portal.exchange.published import copies_of
from portal.exchange.record import note
from portal.exchange.sealing import LostFileError
from portal.links import video_key
from storage.connections import select

log = logging.getLogger(__name__)

# Of the shorter work.
_TWINS_SHARE = 0.5

_COLLECTED = """
    select media.platform, media.video_id, digest
    from raw.current_media as media
    inner join raw.fingerprints as taken using (digest)
    where media.kind = 'clip' and taken.version = %s and taken.codes is not null
"""
_DIGEST = f"""
    select md5(concat(%s, string_agg(clip::text, '' order by clip))) as digest
    from ({_COLLECTED}) as clip
"""


class _Fingerprints(Mapping[UUID, Fingerprint]):
    """Each is read only when the index proposes its work."""

    def __init__(self, works: dict[UUID, Work]) -> None:
        self._works = works

    def __getitem__(self, work_id: UUID) -> Fingerprint:
        return _fingerprint_of(self._works[work_id])

    def __iter__(self) -> Iterator[UUID]:
        return iter(self._works)

    def __len__(self) -> int:
        return len(self._works)


def index(work: Work, original: Path) -> None:
    taken = fingerprint(original, LIMITS)
    np.save(codes := io.BytesIO(), taken.codes)
    work.files.codes.write([codes.getvalue()])
    work.files.fingerprint.write([taken.to_bytes()])
    work.change(fingerprint_version=version())


def likest_of_others(work: Work) -> tuple[Work, float] | None:
    """Another member's work that this one duplicates, and the seconds that they share."""
    others = Work.objects.exclude(owner=work.owner)
    # A copy that waits for review must not hold up the owner of the work that it copied.
    matches = _matches(work, others.exclude(stage=Stage.HELD, resembles__owner=work.owner))
    return matches[0] if matches else None


def twins_of(work: Work) -> list[Work]:
    """The owner's works that are mostly this footage. Episodes that share an opening are not."""
    return [
        other
        for other, seconds in _matches(work, Work.objects.filter(owner=work.owner))
        if seconds >= _TWINS_SHARE * min(work.duration_seconds or 0, other.duration_seconds or 0)
    ]


def report_copies() -> int:
    """Look for listed works among the collected clips. Tell owners of new finds, and count them."""
    listed = Work.objects.filter(stage=Stage.LISTED)
    (collected,) = select(settings.REELPULSE, _DIGEST, [version(), version()])
    lost = []
    if due := listed.exclude(compared_with=collected.digest):
        clips = select(settings.REELPULSE, _COLLECTED, [version()])
        catalogue = collected_catalogue(settings.REELPULSE)
        for work in due:
            try:
                matches = catalogue.matches(_fingerprint_of(_indexed(work)))
            except LostFileError as error:
                lost.append(error)
                continue
            _keep_sightings(work, {match.key: _shared_seconds(match) for match in matches}, clips)
            work.change(compared_with=collected.digest)
    told_count = sum(map(_tell_owner, listed.filter(sighting__is_told=False).distinct()))
    if lost:
        raise lost[0]
    return told_count


def _matches(work: Work, others: QuerySet[Work]) -> list[tuple[Work, float]]:
    """Those that share footage with the work, the likest first, each with the seconds shared."""
    works = others.filter(stage__in=(Stage.LISTED, Stage.HELD)).in_bulk()
    codes = {}
    for other in works.values():
        try:
            codes[other.pk] = np.load(io.BytesIO(_indexed(other).files.codes.read()))
        except LostFileError as error:  # Or nobody else could upload until it is removed.
            log.warning("A work is not compared. %s", error)
    matches = Catalogue(_Fingerprints(works), codes).matches(_fingerprint_of(work))
    return [(works[match.key], _shared_seconds(match)) for match in matches]


@transaction.atomic
def _keep_sightings(work: Work, seconds_by_digest: dict[str, float], clips: list[Any]) -> None:
    """A row outlives its video, so that one which comes back is not told twice."""
    sightings = Sighting.objects.filter(work=work)
    sightings.update(shared_seconds=0)
    for platform, video_id, digest in clips:
        if digest in seconds_by_digest:
            shared = {"shared_seconds": seconds_by_digest[digest]}
            sightings.update_or_create(shared, work=work, platform=platform, video_id=video_id)


@transaction.atomic
def _tell_owner(work: Work) -> int:
    untold = [video for video in copies_of(work) if not video.is_told]
    for video in untold:
        note(Event.SIGHTED, work, video=f"{video.name} ({video.url or video_key(video)})")
    Sighting.objects.filter(pk__in=[video.id for video in untold]).update(is_told=True)
    return len(untold)


def _indexed(work: Work) -> Work:
    if work.fingerprint_version != version():
        with work.files.original.unsealed() as original:
            index(work, original)
    return work


def _fingerprint_of(work: Work) -> Fingerprint:
    return Fingerprint.from_bytes(work.files.fingerprint.read())


def _shared_seconds(match: Match[Any]) -> float:
    return sum(span.a_end - span.a_start for span in match.spans)

"""Names the licensee whose download a video was made from."""

import io
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from uuid import UUID

import numpy as np
from django.conf import settings
from django.utils import timezone
from django.utils.crypto import salted_hmac

from ml.watermark.reading import least_score, scores
from portal.exchange.models import Entry, Event
from portal.exchange.sealing import LostFileError, WorkFiles, exchange_key
from portal.exchange.transcoding import read_suspect
from portal.models import Member


class Finding(NamedTuple):
    licensee: str
    # None once the account is deleted.
    email: str | None
    work: str
    owner: str
    licence_id: str
    downloaded_at: datetime
    score: float


def secrets_of(licence_ids: list[UUID]) -> list[bytes]:
    """Without the home's key nobody can work out a pattern, to remove it or to frame its holder."""
    key = exchange_key(settings.REELPULSE)
    return [
        salted_hmac("watermark v1", licence_id.bytes, key, algorithm="sha256").digest()
        for licence_id in licence_ids
    ]


def trace(path: Path) -> list[Finding]:
    """Surest first. It reads the record, which outlives licences, works and accounts."""
    suspect = read_suspect(path)
    downloads = Entry.objects.filter(event=Event.DOWNLOADED).order_by("licence_id", "pk")
    by_work: dict[UUID, dict[UUID, Entry]] = defaultdict(dict)
    first_downloads = downloads.distinct("licence_id")
    for entry in first_downloads:
        assert entry.licence_id is not None
        by_work[entry.work_id][entry.licence_id] = entry
    findings, lost = [], []
    for work_id, entries in by_work.items():
        try:
            reference = WorkFiles(settings.REELPULSE, work_id).reference.read()
        except LostFileError as error:
            lost.append(error)
            continue
        found = scores(suspect, np.load(io.BytesIO(reference)), secrets_of(list(entries)))
        findings += [
            _finding(entry, score)
            for entry, score in zip(entries.values(), found, strict=True)
            if score >= least_score(len(first_downloads))
        ]
    if lost and not findings:  # "Nobody" might be wrong.
        raise lost[0]
    return sorted(findings, key=lambda finding: -finding.score)


def _finding(download: Entry, score: float) -> Finding:
    account = Member.objects.filter(pk=download.licensee_id or 0).first()
    return Finding(
        licensee=download.licensee_name,
        email=account.email if account else None,
        work=download.title,
        owner=download.owner_name,
        licence_id=str(download.licence_id),
        downloaded_at=timezone.localtime(download.at).replace(microsecond=0),
        score=round(score, 1),
    )

"""Judges the pictures and clips that a member tries as covers. None of them is kept."""

import base64
import io
import tempfile
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from PIL import Image

from ml.sentiment import load_model
from ml.video.decoding import Pixels
from ml.video.limits import LIMITS
from ml.visual import queries
from ml.visual.encoder.runtime import Encoder
from ml.visual.faults import FAULTS
from ml.visual.footage import Footage, read_footage
from ml.visual.fusion import Fused, fuse
from ml.visual.judge import Judge, Verdict
from ml.visual.reactions.assistant import suggest
from ml.visual.reactions.bayes import Reaction, TooLittleDataError
from ml.visual.reactions.stored import load_reactions
from ml.visual.sightings import sight
from portal import marts
from portal.models import Member

# A member waits for the page, and so do the others who need the same worker.
_LIMITS = replace(LIMITS, decoding_seconds=15)
_FRAMES_OF_A_CLIP = 3


@dataclass
class Candidate:
    name: str
    seconds: float | None
    preview: str
    verdict: Verdict
    fused: Fused | None = None
    reactions: list[Reaction] | None = None
    comments: list[str] | None = None


class Tried(NamedTuple):
    candidates: list[Candidate]
    # The faults of a clip that none of its frames shows, such as shake.
    clip_faults: list[str]
    is_partial: bool


@cache
def encoder() -> Encoder:
    """Kept only once it has loaded, so that a model which is mended needs no restart."""
    loaded = Encoder(settings.REELPULSE)
    loaded.load()
    return loaded


@cache
def _judge() -> Judge:
    return Judge()


def try_file(upload: "UploadedFile[Any]") -> Tried:
    """Raises `UnreadableMediaError`."""
    footage = _read(upload)
    sighting = sight(footage, encoder())
    candidates = [
        Candidate(str(upload.name), seconds, _preview(footage.frames[frame].pixels), verdict)
        for frame, seconds, verdict in _judge().covers(sighting)[:_FRAMES_OF_A_CLIP]
    ]
    moving = [fault for fault in _judge().verdict(sighting).faults if FAULTS[fault].is_of_motion]
    return Tried(candidates, moving, footage.note is not None)


def add_title(candidates: list[Candidate], title: str) -> None:
    scorer = load_model(models_dir=settings.REELPULSE.models_dir)
    polarities = [candidate.verdict.polarity for candidate in candidates]
    fusions = fuse(polarities, [title] * len(candidates), scorer)
    for candidate, fused in zip(candidates, fusions, strict=True):
        candidate.fused = fused


def add_reactions(candidates: list[Candidate], member: Member) -> None:
    """Comments are suggested only from the member's own videos."""
    try:
        model = load_reactions(settings.REELPULSE)
    except TooLittleDataError:
        return
    query = queries.COMMENTS_WITH_WORDS.format(videos="{mine}")

    @cache
    def comments_with(word: str) -> list[str]:
        return [row.text for row in marts.select(query, member, words=[word])]

    for candidate in candidates:
        candidate.reactions = expected = model.predict(candidate.verdict.concepts)
        comments = [text for reaction in expected for text in comments_with(reaction.word)]
        candidate.comments = suggest(comments, expected, candidate.verdict.pairs)


def _read(upload: "UploadedFile[Any]") -> Footage:
    with tempfile.NamedTemporaryFile() as copy:
        copy.writelines(upload.chunks())
        copy.flush()
        return read_footage(Path(copy.name), _LIMITS)


def _preview(pixels: Pixels) -> str:
    """Drawn again from the pixels, so that nothing of the member's file reaches the page."""
    Image.fromarray(pixels).save(drawn := io.BytesIO(), "JPEG", quality=85)
    return "data:image/jpeg;base64," + base64.b64encode(drawn.getvalue()).decode()

"""Turns a video's mentions into candidate topics, each with the measures that the filter weighs."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, TypedDict

from msgspec import Struct

from ml.text.language import Language, language_of
from ml.topics.knowledge.entities import HUMAN, Kind
from ml.topics.knowledge.store import Knowledge
from ml.topics.linker import Linker, Mention
from ml.topics.phrases import WITH_CAPITALS, Shape, is_unspaced
from ml.topics.videos import DESCRIPTION_LENGTH, Video

# Far under TagMe's 0.2: a word such as `pizza` is seldom a link, yet often a video's subject.
MIN_SCORE = 0.005
# Films, series, shows, albums, singles, songs, books, magazines and bands borrow everyday words.
_WORKS = frozenset(
    [
        "Q11424",
        "Q5398426",
        "Q15416",
        "Q482994",
        "Q208569",
        "Q134556",
        "Q7366",
        "Q7725634",
        "Q47461344",
        "Q41298",
        "Q215380",
    ]
)
# Words that editors use for a link are as good as an alias.
_KINDS = {kind.value: kind.value for kind in Kind} | {Kind.LINK_TEXT.value: Kind.ALIAS.value}


class Measures(Struct, array_like=True, gc=False):
    # Where the video names it. A place runs from 0, the start, to 1, which also means absent.
    title_share: float
    title_place: float
    description_count: int
    description_place: float
    tag_count: int
    tag_place: float
    stands_alone: bool
    field_count: int
    # How sure the link is.
    link_probability: float
    commonness: float
    probability: float
    kind: int
    token_count: int
    is_chinese: bool
    splits_a_word: bool
    ordinariness: float
    word_frequency: float
    is_common_noun: bool
    is_miscased: bool
    # What it is.
    popularity: float
    is_person: bool
    is_work: bool
    # Its affinity to the other candidates.
    coherence: float
    closest: float
    # The video and its channel.
    candidate_count: int
    has_tags: bool
    is_other_language: bool
    channel_share: float = 0


class Link(TypedDict):
    """A mention, as `topics link` prints it."""

    start: int
    end: int
    qid: str
    score: float


class Reading(NamedTuple):
    language: Language
    links: list[Link]
    # By the entity's id.
    candidates: dict[str, Measures]


def read(linker: Linker, videos: Sequence[Video]) -> list[Reading]:
    """Give all videos of a channel in one call."""
    return with_channel_shares(videos, read_apart(linker, videos))


def with_channel_shares(videos: Sequence[Video], readings: list[Reading]) -> list[Reading]:
    channels = defaultdict(list)
    for video, reading in zip(videos, readings, strict=True):
        if video.channel:
            channels[video.channel].append(reading.candidates)
    for channel in channels.values():
        _add_channel_shares(channel)
    return readings


def read_apart(linker: Linker, videos: Sequence[Video]) -> list[Reading]:
    """Without regard to their channels."""
    mentions = linker.mentions([video.text for video in videos])
    return list(map(partial(_reading, linker.knowledge), videos, mentions))


def _reading(knowledge: Knowledge, video: Video, mentions: list[Mention]) -> Reading:
    language = language_of(video.text[: min(video.description_end, 200)].lower())
    links: list[Link] = []
    by_id = defaultdict(list)
    for mention in mentions:
        qid, spot, score = knowledge.describe(mention.choice.entity).id, mention.spot, mention.score
        links.append({"start": spot.start, "end": spot.end, "qid": qid, "score": round(score, 3)})
        if score >= MIN_SCORE:
            by_id[qid].append(mention)
    candidates = {
        qid: _measure(video, own, knowledge.parents(qid), len(by_id), language)
        for qid, own in by_id.items()
    }
    return Reading(language, links, candidates)


def _measure(
    video: Video, own: list[Mention], parents: frozenset[str], rival_count: int, language: Language
) -> Measures:
    text, title_end, description_end, _ = video
    title, description, tags = [], [], []
    surest, kinds, stands_alone, title_length = own[0], set(), False, 0
    for mention in own:
        spot = mention.spot
        if spot.start < title_end:
            title.append(spot.start)
            title_length += spot.end - spot.start
        elif spot.start < description_end:
            description.append(spot.start - title_end)
        else:
            tags.append(spot.start)
        if spot.prior.link_probability > surest.spot.prior.link_probability:
            surest = mention
        kinds.add(_KINDS[mention.sense.kind])
        stands_alone |= spot.setting.stands_alone
    spot, sense, choice = surest.spot, surest.sense, surest.choice
    wording = spot.prior.wording
    return Measures(
        title_share=title_length / title_end if title else 0,
        title_place=title[0] / title_end if title else 1,
        description_count=len(description),
        description_place=min(description[0] / DESCRIPTION_LENGTH, 1) if description else 1,
        tag_count=len(tags),
        tag_place=min(text.count("\n", description_end, tags[0]) / 20, 1) if tags else 1,
        stands_alone=stands_alone,
        field_count=bool(title) + bool(description) + bool(tags),
        link_probability=spot.prior.link_probability,
        commonness=choice.commonness,
        probability=choice.probability,
        kind=min(kinds),
        token_count=wording.token_count,
        is_chinese=wording.has_chinese and bool(is_unspaced(spot.phrase)),
        splits_a_word=spot.setting.splits_a_word,
        ordinariness=wording.ordinariness,
        word_frequency=wording.usage.frequency,
        is_common_noun=sense.shape == Shape.LOWER,
        is_miscased=sense.shape != spot.setting.shape and sense.shape in WITH_CAPITALS,
        popularity=math.log1p(sense.popularity),
        is_person=HUMAN in parents,
        is_work=not _WORKS.isdisjoint(parents),
        coherence=choice.coherence,
        closest=choice.closest,
        candidate_count=rival_count,
        has_tags=description_end < len(text),
        is_other_language=language == Language.OTHER,
    )


def _add_channel_shares(channel: list[dict[str, Measures]]) -> None:
    """The share of the channel's other videos that name each candidate too."""
    counts = Counter(entity for candidates in channel for entity in candidates)
    for candidates in channel:
        for entity, measures in candidates.items():
            measures.channel_share = (counts[entity] - 1) / len(channel)

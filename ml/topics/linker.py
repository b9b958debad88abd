"""Links a text: spots, then a sense for each, then a score by which to prune."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from ml.topics.disambiguation import Ambiguity, Ballot, Choice
from ml.topics.knowledge.store import Knowledge, Sense
from ml.topics.priors import Priors, Weights, shipped_weights
from ml.topics.spotting import Spot, Spotter

# A longer text is linked in stretches of this many spots, since votes cost the square.
WINDOW = 80
_STRETCHES_A_BALLOT = 50
# The commonness of the one who is named in full, among those who share a part of the name.
_NAMED_IN_FULL = 0.5


class Mention(Struct, gc=False):
    spot: Spot
    sense: Sense
    choice: Choice

    @property
    def score(self) -> float:
        """TagMe's rho."""
        return (self.spot.prior.link_probability + self.choice.coherence) / 2


class Stretch(NamedTuple):
    text_index: int
    spots: list[Spot]
    voters: dict[str, Spot]


class Linker:
    def __init__(self, knowledge: Knowledge, weights: Weights | None = None) -> None:
        self.knowledge = knowledge
        self._weights = weights or shipped_weights()
        self._spotter = Spotter(knowledge.phrases, Priors(knowledge, self._weights))

    def mentions(self, texts: Sequence[str]) -> list[list[Mention]]:
        """For each text, every spot with its sense, in order. Nothing is pruned."""
        mentions: list[list[Mention]] = [[] for _ in texts]
        for stretches, ballot in self.ballots(texts):
            choices = iter(ballot.choices(self._weights.vote))
            for index, spots, voters in stretches:
                chosen = dict(zip(voters, choices, strict=False))
                mentions[index] += [_mention(spot, chosen[spot.phrase], spots) for spot in spots]
        return mentions

    def ballots(self, texts: Sequence[str]) -> Iterator[tuple[list[Stretch], Ballot]]:
        """Some stretches at a time, and a ballot with an entry for each voter of each."""
        remaining = self._stretches(texts)
        while stretches := list(islice(remaining, _STRETCHES_A_BALLOT)):
            phrases = []
            for number, (_, _, voters) in enumerate(stretches):
                people = _people_by_part(voters.values())
                phrases += [
                    _ambiguity(spot, people.get(key), number) for key, spot in voters.items()
                ]
            yield stretches, Ballot(phrases, self.knowledge.neighbours, self.knowledge.entity_count)

    def _stretches(self, texts: Sequence[str]) -> Iterator[Stretch]:
        for index, spots in enumerate(map(self._spotter.spots, texts)):
            for first in range(0, len(spots), WINDOW):
                yield Stretch(index, stretch := spots[first : first + WINDOW], _voters(stretch))


def _mention(spot: Spot, choice: Choice, spots: Sequence[Spot]) -> Mention:
    # The sense may come from another spot, where the name is written in full.
    sense = spot.prior.senses.get(choice.entity) or next(
        found for other in spots if (found := other.prior.senses.get(choice.entity))
    )
    return Mention(spot, sense, choice)


def _voters(spots: Sequence[Spot]) -> dict[str, Spot]:
    """A phrase means one thing throughout, and its likeliest spot speaks for it."""
    voters: dict[str, Spot] = {}
    for spot in spots:
        rival = voters.setdefault(spot.phrase, spot)
        if spot.prior.link_probability > rival.prior.link_probability:
            voters[spot.phrase] = spot
    return voters


def _people_by_part(spots: Collection[Spot]) -> dict[str, int]:
    """Who is named in full, by each surname that is also used alone."""
    parts = {spot.phrase for spot in spots if spot.prior.may_be_a_surname}
    return {
        part: next(iter(spot.prior.senses))
        for spot in spots
        if spot.phrase.count(" ") > 1
        for part in parts
        if spot.phrase.endswith(f" {part}")
    }


def _ambiguity(spot: Spot, named_in_full: int | None, text: int) -> Ambiguity:
    entities, shares = list(spot.prior.senses), spot.prior.commonness
    if named_in_full is not None and named_in_full not in entities:
        entities.append(named_in_full)
        shares = [*(share * (1 - _NAMED_IN_FULL) for share in shares), _NAMED_IN_FULL]
    return Ambiguity(entities, shares, spot.prior.link_probability, text)

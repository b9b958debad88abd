"""The stage's work: judges files, fuses them with titles and learns reactions, into `raw`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from psycopg2.extras import execute_values

from ml.sentiment import load_model
from ml.video.limits import UnreadableMediaError
from ml.visual import queries
from ml.visual.fusion import fuse
from ml.visual.judge import Judge, Verdict
from ml.visual.places import model_version
from ml.visual.reactions.bayes import ReactionModel, TooLittleDataError, learn
from ml.visual.reactions.stored import load_reactions, save_reactions
from ml.visual.reactions.words import Usage, mine_reactions
from ml.visual.sightings import Sighting, Sightings
from storage.connections import select, transaction
from storage.media import MediaStore
from storage.settings import Settings

_FILES_A_STEP = 64
_LINKS_A_WORD = 5
_LEAST_ODDS_RATIO = 1.2
_SCORED = "select digest from raw.visual_files where aesthetic_score is not null"

Row = Sequence[Any]


class Writer:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._media, self._sightings = MediaStore(settings), Sightings(settings)
        self._judge = Judge()

    def judge(self, digests: list[str]) -> None:
        """Each step commits, so that a retry goes on from where this stopped."""
        for start in range(0, len(digests), _FILES_A_STEP):
            step = digests[start : start + _FILES_A_STEP]
            seen = dict(
                zip(step, self._sightings.of_files(map(self._media.path, step)), strict=True)
            )
            files = [self._file_row(*entry) for entry in seen.items()]
            covers = [row for entry in seen.items() for row in self._cover_rows(*entry)]
            with transaction(self._settings) as work:
                work.execute("delete from raw.visual_files where digest = any(%s)", [step])
                execute_values(work, "insert into raw.visual_files values %s", files)
                execute_values(work, "insert into raw.visual_covers values %s", covers)

    def fuse(self, titled: list[Any], text_version: str) -> None:
        verdicts = self._verdicts({row.digest for row in titled})
        polarities = {digest: verdict.polarity for digest, verdict in verdicts}
        titled = [row for row in titled if row.digest in polarities]
        fusions = fuse(
            [polarities[row.digest] for row in titled],
            [row.title for row in titled],
            load_model(models_dir=self._settings.models_dir),
        )
        rows = [
            (row.digest, row.title_hash, text_version, *fused)
            for row, fused in zip(titled, fusions, strict=True)
        ]
        with transaction(self._settings) as work:
            work.execute(
                "delete from raw.visual_fusions where text_model_version != %s", [text_version]
            )
            execute_values(work, "insert into raw.visual_fusions values %s", rows)

    def learn_reactions(self) -> None:
        usages: defaultdict[str, list[Usage]] = defaultdict(list)
        for digest, *usage in select(self._settings, queries.USAGES):
            usages[digest].append(Usage(*usage))
        concepts = {digest: verdict.concepts for digest, verdict in self._verdicts(usages)}
        scorer = load_model(models_dir=self._settings.models_dir)
        words, counts = mine_reactions([usages[digest] for digest in concepts], scorer)
        try:
            model = learn(words, np.array(list(concepts.values())), counts)
        except TooLittleDataError as reason:
            self._publish(reason, [], [])
        else:
            scored = (digest for (digest,) in select(self._settings, _SCORED))
            self._publish(model, list(self._reaction_rows(model, scored)), self._link_rows(model))

    def predict_reactions(self, digests: list[str]) -> None:
        rows = list(self._reaction_rows(load_reactions(self._settings), digests))
        with transaction(self._settings) as work:
            execute_values(work, "insert into raw.visual_reactions values %s", rows)

    def _publish(
        self, learnt: ReactionModel | TooLittleDataError, reactions: list[Row], links: Iterable[Row]
    ) -> None:
        with transaction(self._settings) as work:
            work.execute("delete from raw.visual_reactions; delete from raw.visual_links")
            execute_values(work, "insert into raw.visual_reactions values %s", reactions)
            execute_values(work, "insert into raw.visual_links values %s", links)
            save_reactions(self._settings, learnt)

    def _verdicts(self, digests: Iterable[str]) -> Iterator[tuple[str, Verdict]]:
        for digest, sighting in self._sightings.of_collected(digests):
            yield digest, self._judge.verdict(sighting)

    def _file_row(self, digest: str, sighting: Sighting | UnreadableMediaError) -> Row:
        if isinstance(sighting, UnreadableMediaError):
            return digest, model_version(), *[None] * 6, f"The file {sighting.reason}"
        verdict = self._judge.verdict(sighting)
        return (
            *(digest, model_version(), verdict.sentiment_score, verdict.aesthetic_score),
            *(verdict.emotion, verdict.names, verdict.chinese_names, verdict.faults),
            sighting.note and f"The file {sighting.note}",
        )

    def _cover_rows(self, digest: str, sighting: Sighting | UnreadableMediaError) -> Iterator[Row]:
        if isinstance(sighting, Sighting) and sighting.is_clip:
            for rank, (_, seconds, still) in enumerate(self._judge.covers(sighting), start=1):
                scores = still.sentiment_score, still.aesthetic_score
                yield digest, rank, seconds, *scores, still.names, still.faults

    def _reaction_rows(self, model: ReactionModel, digests: Iterable[str]) -> Iterator[Row]:
        for digest, verdict in self._verdicts(digests):
            for rank, reaction in enumerate(model.predict(verdict.concepts), start=1):
                yield digest, rank, *reaction

    def _link_rows(self, model: ReactionModel) -> Iterator[Row]:
        names = self._judge.bank.concept_names()
        for word, odds in zip(model.words, np.exp(model.links.T), strict=True):
            for concept in np.argsort(-odds)[:_LINKS_A_WORD]:
                if odds[concept] >= _LEAST_ODDS_RATIO:
                    yield word, names[concept], round(float(odds[concept]), 2)

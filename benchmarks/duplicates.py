"""Measures duplicate retrieval beside PDQ: quality, fingerprinting speed, and search at scale.

python benchmarks/duplicates.py DATA [--only quality speed search] [--cache FOLDER]

DATA holds the data sets of docs/duplicates.md. Copies are made only of groups that training never
saw. With a cache, a later run reuses the copies and the training features.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import combinations
from pathlib import Path

import numpy as np
from joblib import Memory

from benchmarks import duplicates_pdq as pdq
from benchmarks.duplicates_copies import RECIPES, Copy, copies_of, frames_of, with_intro
from benchmarks.timing import stopwatch
from ml.duplicates.catalogue import PATIENCE, Catalogue
from ml.duplicates.comparison import compare
from ml.duplicates.fingerprints import Fingerprint, fingerprint, fingerprint_of, keyframes_of
from ml.duplicates.hashers import HASHERS
from ml.duplicates.index import RADIUS, CodeIndex
from ml.duplicates.network import Network
from ml.duplicates.places import SHIPPED
from ml.duplicates.recipe.corpus import TRAINING_GROUPS, Examples, clips_by_group, training_examples

STORED_KEYFRAMES = 1_000_000
Pair = frozenset[Path]


class Corpus:
    def __init__(self, data: Path, cache: Path) -> None:
        self.data, self.cache = data, cache
        self.groups = clips_by_group(data)
        self.real = [path for group in self.groups.values() for path in group]
        self.bases = [group[0] for group in self.groups.values()]
        self.unseen = [one[0] for name, one in self.groups.items() if name not in TRAINING_GROUPS]
        self.pairs = {Pair(two) for one in self.groups.values() for two in combinations(one, 2)}

    @cached_property
    def examples(self) -> Examples:
        return Memory(self.cache, verbose=0).cache(training_examples)(self.data)

    @cached_property
    def copies(self) -> dict[tuple[Path, str], Copy]:
        made = {base: copies_of(base, self.cache) for base in self.unseen}
        return {(base, edit): copy for base in made for edit, copy in made[base].items()}

    @cached_property
    def base_of(self) -> dict[Path, Path]:
        real = {path: group[0] for group in self.groups.values() for path in group}
        return real | {copy.path: base for (base, _), copy in self.copies.items()}

    def column(
        self,
        ranked: Callable[[Path], Iterable[Path]],
        finds: Callable[[Path, Path], bool],
        pairs: set[Pair],
    ) -> dict[str, str]:
        """One system's figures, from its ranking, its verdict on a copy, and its real pairs."""
        precisions = []
        for asked, base in self.base_of.items():
            if base in self.unseen:
                hits = [self.base_of[path] == base for path in ranked(asked) if path != asked]
                ranks = np.flatnonzero(hits) + 1
                relevant_count = list(self.base_of.values()).count(base) - 1
                precisions.append(((np.arange(len(ranks)) + 1) / ranks).sum() / relevant_count)
        missed = [edit for (base, edit), copy in self.copies.items() if not finds(copy.path, base)]
        return {
            "mAP": f"{np.mean(precisions):.3f}",
            f"real pairs, of {len(self.pairs)}": str(len(pairs & self.pairs)),
            "false pairs": str(len(pairs - self.pairs)),
            **{edit: f"{1 - missed.count(edit) / len(self.unseen):.0%}" for edit in RECIPES},
            f"misses, of {len(self.copies)}": str(len(missed)),
        }


def quality(corpus: Corpus) -> None:
    keyframes = {path: keyframes_of(path) for path in corpus.base_of}
    shipped, columns = Network.load(SHIPPED), {}
    share = (unrelated_distances(shipped, corpus.examples) < RADIUS).mean()
    for name, kind in HASHERS.items():
        hasher = shipped if name == "SMVH" else kind().fit(*corpus.examples).network_
        # Each gets the radius that lets in as many unrelated pictures as the shipped one's.
        radius = round(np.quantile(unrelated_distances(hasher, corpus.examples), share))
        prints = {path: fingerprint_of(frames, hasher) for path, frames in keyframes.items()}
        columns[name] = hasher_column(corpus, prints, RADIUS if hasher is shipped else radius)
        if hasher is shipped:
            details(corpus, prints)
    columns["PDQ"] = pdq_column(corpus)
    print("| |", " | ".join(columns), "|\n" + "|---" * (len(columns) + 1) + "|")
    for row in columns["PDQ"]:
        print(f"| {row} |", " | ".join(column[row] for column in columns.values()), "|")


def unrelated_distances(hasher: Network, examples: Examples) -> np.ndarray:
    codes = hasher.codes(examples.features)
    one, other = np.random.default_rng(0).integers(len(codes), size=(2, 500_000))
    is_unrelated = examples.originals[one] != examples.originals[other]
    return np.bitwise_count(codes[one] ^ codes[other]).sum(axis=1)[is_unrelated]


def hasher_column(corpus: Corpus, prints: dict[Path, Fingerprint], radius: int) -> dict[str, str]:
    everything, bases, real = (
        Catalogue({path: prints[path] for path in paths}, radius=radius)
        for paths in (prints, corpus.bases, corpus.real)
    )
    return corpus.column(
        lambda asked: everything.candidates(prints[asked]),
        lambda copy, base: (
            base in bases.candidates(prints[copy])[:PATIENCE]
            and bool(compare(prints[copy], prints[base]))
        ),
        pairs_in(real, corpus.real),
    )


def pairs_in(catalogue: Catalogue[Path], paths: list[Path]) -> set[Pair]:
    return {Pair((path, one.key)) for path, found in catalogue.matches_of(paths) for one in found}


def pdq_column(corpus: Corpus) -> dict[str, str]:
    hashes = {path: pdq.hashes_of(path) for path in corpus.base_of}
    return corpus.column(
        lambda asked: sorted(hashes, key=lambda b: pdq.score(hashes[asked], hashes[b]))[::-1],
        lambda copy, base: pdq.is_match(hashes[copy], hashes[base]),
        {Pair(two) for two in combinations(corpus.real, 2) if pdq.is_match(*map(hashes.get, two))},
    )


def details(corpus: Corpus, prints: dict[Path, Fingerprint]) -> None:
    """For the shipped hasher: wrong originals, errors in time, and a shared intro."""
    bases = Catalogue({path: prints[path] for path in corpus.bases})
    wrong, errors = [], []
    for (base, _), copy in corpus.copies.items():
        for match in bases.matches(prints[copy.path]):
            start, _, start_in_base, _ = match.spans[0]
            if match.key == base:
                errors.append(abs(copy.start_seconds + start * copy.speed - start_in_base))
            else:
                wrong.append((copy.path.stem, match.key.stem, match.similarity))
    print(f"Copies matched to a wrong original: {len(wrong)}", *wrong)
    print(f"Located within 0.5 s: {sum(error <= 0.5 for error in errors)} of {len(errors)}")
    intro = frames_of(corpus.groups["coffee"][0])[:60]
    episodes = [with_intro(base, intro, corpus.cache) for base in corpus.unseen]
    pairs = pairs_in(Catalogue({path: fingerprint(path) for path in episodes}), episodes)
    print(f"Pairs among {len(episodes)} distinct clips after one 4 s intro: {len(pairs)}", *pairs)


def speed(corpus: Corpus) -> None:
    """Clip by clip in turn, so that a busy machine slows both alike."""
    spent, video_seconds, byte_count = {"Reelpulse": np.zeros(2), "PDQ": np.zeros(2)}, 0, 0
    for path in corpus.real:
        _, times = timed(pdq.hashes_of, path)
        spent["PDQ"] += times
        found, times = timed(fingerprint, path)
        spent["Reelpulse"] += times
        video_seconds += found.duration_seconds
        byte_count += len(found.to_bytes())
    for name, (wall, cpu) in spent.items():
        print(
            f"{name}: {video_seconds / wall:.0f} s of video a second "
            f"({video_seconds / cpu:.0f} a CPU-second)"
        )
    print("As fast as PDQ, by the clock and by CPU:", (spent["PDQ"] / spent["Reelpulse"]).round(2))
    print(f"Stored for a minute of video: {byte_count / video_seconds * 60 / 1000:.0f} KB")


def search(corpus: Corpus) -> None:
    """The real originals are hidden among invented clips, whose codes blend two real pictures'."""
    prints = {path: fingerprint(path) for path in corpus.bases}
    keyframe_count = sum(one.thumbnails.shape[1] for one in prints.values())
    codes_a_keyframe = sum(len(one.codes) for one in prints.values()) / keyframe_count
    logits = Network.load(SHIPPED).activations(corpus.examples.features)[-1]
    random, stored = np.random.default_rng(0), [one.codes for one in prints.values()]
    for _ in range(STORED_KEYFRAMES // 120):  # Clips of 30 s.
        one, other = logits[random.integers(len(logits), size=(2, round(120 * codes_a_keyframe)))]
        stored.append(np.packbits(one + other > 0, axis=1))
    index, (wall, cpu) = timed(CodeIndex, stored)
    print(f"Indexed {sum(map(len, stored)):,} codes in {wall:.1f} s ({cpu:.1f} CPU-seconds)")
    spent, reached = [], []
    for base in corpus.unseen:
        for copy in copies_of(base, corpus.cache, ("crop", "3 s excerpt")).values():
            asked = fingerprint(copy.path)
            ranked, times = timed(index.ranked, np.vstack([asked.codes, asked.mirrored_codes]))
            spent.append(1000 * times)
            reached.append(corpus.bases.index(base) in ranked[:PATIENCE])
    for name, (wall, cpu) in {"median": np.median(spent, 0), "slowest": np.max(spent, 0)}.items():
        print(f"A clip's query, {name}: {wall:.0f} ms ({cpu:.0f} ms of CPU)")
    print(f"The original is among those compared for {sum(reached)} of {len(reached)} copies")


def timed(work: Callable, argument: object) -> tuple:
    """The result, and the seconds that it took by the clock and of CPU."""
    with stopwatch() as cost:
        result = work(argument)
    return result, np.array([cost.seconds, cost.cpu_seconds])


def main() -> None:
    parts = {part.__name__: part for part in (quality, speed, search)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--cache", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (cache := arguments.cache or Path(scratch)).mkdir(parents=True, exist_ok=True)
        corpus = Corpus(arguments.data.resolve(), cache)
        for name in arguments.only:
            parts[name](corpus)


if __name__ == "__main__":
    main()

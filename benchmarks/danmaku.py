"""Measures the noise models beside their baselines, then their speed, then the highlights.

python benchmarks/danmaku.py DATA [--only quality|weights|speed|highlights]

DATA holds the data sets of the model card. Quality is measured on the test videos only.
GCCED's ablations are trained here, and are left out without the deep extra.
"""

import argparse
import random
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from timing import REELPULSE, cost_of, stopwatch

from ml.arrays import Floats, Integers
from ml.danmaku import wording
from ml.danmaku.bursts import find_bursts
from ml.danmaku.denoiser import Denoiser, Remark
from ml.danmaku.examples import Examples
from ml.danmaku.fitting import fit, threshold_for
from ml.danmaku.linear import LinearModel, feature_groups, features
from ml.danmaku.loading import SHIPPED, load_denoiser
from ml.danmaku.metrics import evaluate, labelled_chances, measure
from ml.danmaku.pools import prepare
from ml.danmaku.recipe import corpus
from ml.danmaku.recipe.corpus import Line, as_examples
from ml.danmaku.recipe.shipped import learn_background, train_gcced
from ml.sentiment.recipe.corpora import Corpora
from reelpulse.danmaku_files import DanmakuFile
from reelpulse.output import Format, print_rows
from storage.settings import Settings

MORE_VIDEOS = (
    "bilibili_danmaku/pool_2021_01.xml",
    "bilibili_danmaku/pool_2021_to_2024.xml",
    "bilibili_danmaku/seg_2021.pb",
    "exports/bili_comments_danmaku_2026.xlsx",
    "exports/bili_danmaku_wangsqd_bom.csv",
)
WEIGHT_LABEL_COUNT = 10_000
TRIALS_A_TIMELINE = 20

Rows = Iterator[Sequence[object]]
Contenders = Iterator[tuple[str, Floats]]


def quality(corpora: Corpora) -> None:
    more = [
        Line(Path(name).stem, row.offset_ms, row.text)
        for name in MORE_VIDEOS
        for row in DanmakuFile.read(corpora.folder / "platforms" / name, Settings()).danmaku
    ]
    lines, test_lines = corpus.training_lines(corpora, more), corpus.test_lines(corpora)
    runs = [line if line.source == "runs" else line._replace(label="") for line in lines]
    test = as_examples(test_lines)

    def contenders() -> Contenders:
        for name, path in SHIPPED.items():
            yield f"{name}, as shipped", labelled_chances(load_denoiser(path), test)
        yield "blacklist", wording.cues(labelled_texts(test), "suspect").any(axis=1).astype(float)
        yield "n-grams, 7,000 labels", ngram_chances(as_examples(runs), test)
        yield "n-grams", ngram_chances(as_examples(lines), test)
        yield from linear_chances(corpora, runs, test, {"linear, 7,000 labels": ()})
        left_out = {f"linear without {name}": (name,) for name in ("context", "cues", "texture")}
        yield from linear_chances(corpora, lines, test, left_out)
        yield from gcced_chances(lines, test, ("graph", "context"))

    compare(test, contenders())
    views = {
        "both videos": test_lines,
        **{f"video {video}": own for video, own in by_video(test_lines).items()},
        "labelled rows alone": [line for line in test_lines if line.label],
        "each text alone": [Line(str(n), None, *line[2:]) for n, line in enumerate(test_lines)],
    }
    rows = ((name, *evaluate(load_denoiser(), as_examples(own))) for name, own in views.items())
    show("default_threshold auc average_precision good_removed noise_caught", rows)


def weights(corpora: Corpora) -> None:
    """The paper's labels: Bilibili's weight is 9 or more for good, and 1 or 2 for noise."""
    test_videos = {line.video for line in corpus.test_lines(corpora)}
    labels = {"good": "keep", "low": "noise", "": ""}
    everything = [
        Line(row["cid"], int(row["ms"]), row["text"], labels[row["label"]], "runs")
        for row in corpora.rows("danmaku/weighted")
    ]
    test = as_examples([line for line in everything if line.video in test_videos])
    lines = [line for line in everything if line.video not in test_videos]
    share = WEIGHT_LABEL_COUNT / sum(bool(line.label) for line in lines)
    chance = random.Random(0)
    lines = [line if chance.random() < share else line._replace(label="") for line in lines]

    def contenders() -> Contenders:
        yield "linear, as shipped", labelled_chances(load_denoiser(), test)
        yield "blacklist", wording.cues(labelled_texts(test), "suspect").any(axis=1).astype(float)
        yield "n-grams", ngram_chances(as_examples(lines), test)
        yield from linear_chances(corpora, lines, test, {"linear": ()})
        yield from gcced_chances(lines, test, (None, "graph", "context"))

    compare(test, contenders())


def compare(test: Examples, contenders: Contenders) -> None:
    is_noise = test.is_noise[test.is_labelled]
    rows = (
        (name, *measure(is_noise, chances, threshold_for(chances[~is_noise], 0.05)))
        for name, chances in contenders
    )
    show("cut_at_5%_of_good auc average_precision good_removed noise_caught", rows)


def labelled_texts(examples: Examples) -> list[str]:
    return [examples.pools.wordings[n] for n in examples.pools.wording_of[examples.is_labelled]]


def ngram_chances(training: Examples, test: Examples) -> Floats:
    ngrams = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), min_df=2, sublinear_tf=True)
    model = make_pipeline(ngrams, LogisticRegression(C=3, solver="liblinear"))
    model.fit(labelled_texts(training), training.is_noise[training.is_labelled])
    return np.asarray(model.predict_proba(labelled_texts(test))[:, 1])


def linear_chances(
    corpora: Corpora, lines: list[Line], test: Examples, left_out: dict[str, tuple[str, ...]]
) -> Contenders:
    examples, background = as_examples(lines), learn_background(corpora)
    found = features(examples.pools, background, examples.is_labelled)
    groups = feature_groups(examples.pools.take(np.arange(1)), background)
    group_of = np.repeat(list(groups), [block.shape[1] for block in groups.values()])
    for name, dropped in left_out.items():
        kept = (found * ~np.isin(group_of, dropped)).tocsr()
        model = LinearModel(background, fit(kept, examples.allowed[examples.is_labelled]))
        yield name, labelled_chances(Denoiser(model, 1), test)


def gcced_chances(lines: list[Line], test: Examples, left_out: Sequence[str | None]) -> Contenders:
    for part in left_out if find_spec("torch") else ():
        denoiser = train_gcced(lines, has_graph=part != "graph", has_context=part != "context")
        yield f"gcced without {part}" if part else "gcced", labelled_chances(denoiser, test)


def speed(corpora: Corpora) -> None:
    lines = max(timelines(corpora).values(), key=len)
    with tempfile.TemporaryDirectory() as folder:
        rows = []
        for count in (1_200, len(lines)):
            path = Path(folder, f"{count}.xml")
            items = (
                f'<d p="{(line.offset_ms or 0) / 1000},1,25,0,1700000000,0,a,{number}">'
                f"{escape(line.text)}</d>"
                for number, line in enumerate(random.Random(0).sample(lines, count), start=1)
            )
            path.write_text(f"<i>{''.join(items)}</i>", encoding="utf-8")
            for name in SHIPPED:
                options = (f"--model={name}", "--format=csv")
                seconds = cost_of(REELPULSE, "danmaku", "score", path, *options).cpu_seconds
                rows.append((name, count, round(seconds, 2), round(count / seconds)))
    show("command danmaku cpu_seconds a_second", iter(rows))

    distinct = list({prepare(line.text): line.text for line in lines}.values())
    random.Random(0).shuffle(distinct)

    def crowded() -> Rows:
        for name, path in SHIPPED.items():
            denoiser = load_denoiser(path)
            denoiser.judge([Remark("起", offset_ms=0)])
            for count in (2_000, 8_000, 32_000):
                remarks = [Remark(text, 0, n % 1000) for n, text in enumerate(distinct[:count])]
                prepare.cache_clear()
                with stopwatch() as cost:
                    denoiser.judge(remarks)
                yield name, count, round(cost.cpu_seconds / count * 1e6, 1)

    show("all_in_one_second distinct_danmaku microseconds_each", crowded())


def highlights(corpora: Corpora) -> None:
    """Plants 6-second bursts in real timelines, and sees whether each method reports them."""
    denoiser, kept = load_denoiser(), []
    for lines in timelines(corpora).values():
        verdicts = denoiser.judge([Remark(line.text, 0, line.offset_ms) for line in lines])
        offsets = [
            line.offset_ms for line, v in zip(lines, verdicts, strict=True) if not v.is_noise
        ]
        kept.append(np.array(offsets) // 1000)
    methods: dict[str, Callable[[Integers], list[tuple[int, int]]]] = {
        "bursts": lambda seconds: [burst[:2] for burst in find_bursts(seconds)],
        "busiest 10 s": busiest_stretches,
    }

    def rows() -> Rows:
        for name, method in methods.items():
            chance = np.random.default_rng(0)
            recovered = [
                np.mean(
                    [
                        recovers(method, seconds, extra, chance)
                        for seconds in kept * TRIALS_A_TIMELINE
                    ]
                )
                for extra in (2, 4)
            ]
            tops = [spans[0][0] for spans in map(method, kept) if spans]
            flat = [chance.integers(0, seconds.max(), len(seconds)) for seconds in kept * 4]
            yield (
                *(name, len(kept), *np.round(recovered, 3), sum(top < 10 for top in tops)),
                *(len(kept) - len(tops), round(np.mean([len(method(each)) for each in flat]), 2)),
            )

    columns = "method timelines found_at_3x found_at_5x first_is_opening with_none found_in_chance"
    show(columns, rows())


def recovers(
    method: Callable[[Integers], list[tuple[int, int]]],
    seconds: Integers,
    extra: int,
    chance: np.random.Generator,
) -> bool:
    """Adds `extra` times the rate of the minute around or of the video; 15 danmaku at least."""
    end = int(np.quantile(seconds, 0.99))
    start = int(chance.integers(10, end - 6))
    rate = max((abs(seconds - start - 3) <= 30).sum() / 61, len(seconds) / end)
    planted = chance.integers(start, start + 6, max(round(extra * rate * 6), 15))
    return any(first <= start + 3 < last for first, last in method(np.append(seconds, planted)))


def busiest_stretches(seconds: Integers) -> list[tuple[int, int]]:
    return [(10 * n, 10 * n + 10) for n in np.argsort(-np.bincount(seconds // 10))[:10].tolist()]


def timelines(corpora: Corpora) -> dict[str, list[Line]]:
    return by_video(list(corpus.timed_lines(corpora)))


def by_video(lines: list[Line]) -> dict[str, list[Line]]:
    videos = defaultdict(list)
    for line in lines:
        videos[line.video].append(line)
    return videos


def show(columns: str, rows: Rows) -> None:
    print_rows(columns.split(), rows, Format.TABLE)
    print()


if __name__ == "__main__":
    parts = {part.__name__: part for part in (quality, weights, speed, highlights)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else parts:
        parts[name](Corpora(arguments.data))

"""Measures the linker, the topic filter, and the speed of linking and of loading.

python benchmarks/topics.py DATA [--only aida|gold|videos|speed|dumps] [--home HOME]

DATA is the folder that docs/topics.md describes. Its knowledge is loaded into HOME, which is
temporary unless you name one to keep.
"""

import argparse
import bz2
import gzip
import json
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks import topics_gold as gold
from benchmarks.timing import REELPULSE, Cost, cost_of
from ml.topics.candidates import read
from ml.topics.filtering import load_filter
from ml.topics.knowledge.store import Knowledge
from ml.topics.linker import Linker
from ml.topics.ranking import rank
from ml.topics.recipe.gold import read_gold
from ml.topics.recipe.labelled import RECORDS, read_labelled, read_records, titles_alone

PRECISIONS = (0.5, 0.6, 0.7, 0.8, 0.9)
ZHWIKI_PACKED_BYTES = 3e9


def aida(data: Path, _: Path) -> None:
    for system, accuracy in gold.aida_accuracy(data).items():
        print(f"{system:<34}{accuracy:.1%}")


def gold_sets(data: Path, home: Path) -> None:
    linker, short = _linker(data, home), defaultdict(Counter)
    print(f"{'':<16}{'known: P, R, F1':<22}from end to end: P, R, F1")
    for name in (*gold.SHORT_SETS, *gold.OTHER_SETS):
        counts = gold.gold_counts(data, linker, name)
        _print_scores(f"{name}, {len(read_gold(data, name))} texts", counts, name)
        if name in gold.SHORT_SETS:
            for system, own in counts.items():
                short[system].update(own)
    _print_scores("The three short sets", short, "en_rss500")
    count, ours, prior = gold.question_recall(data, linker)
    print(f"zh_qald10: of {count} known entities, found {ours:.3f}; prior only {prior:.3f}")


def videos(data: Path, home: Path) -> None:
    linker, topic_filter = _linker(data, home), load_filter(home / "topics")
    labelled = read_labelled(data, "test")
    views = {
        "Both sites": labelled,
        **{
            site: [each for each in labelled if each.site == site]
            for site in ("Bilibili", "YouTube")
        },
        "Titles alone": titles_alone(labelled),
    }
    for name, view in views.items():
        readings = read(linker, [each.video for each in view])
        reachable = sum(
            not each.central.isdisjoint(reading.candidates)
            for each, reading in zip(view, readings, strict=True)
        )
        print(f"{name}: {len(view)} videos, {reachable / len(view):.0%} with a central candidate")
        for asked in PRECISIONS:
            passed = [
                [topic.qid in each.central for topic in ranked if topic.has_passed]
                for each, ranked in zip(view, rank(readings, topic_filter, asked), strict=True)
            ]
            right, given = sum(map(sum, passed)), sum(map(len, passed))
            print(
                f"  asked {asked:.0%}: {right} of {given} right, {right / max(given, 1):.1%}; "
                f"coverage {sum(map(bool, passed)) / len(view):.0%}"
            )


def speed(data: Path, home: Path) -> None:
    cost = _run(home, "load", data / "kb")
    print(f"loading: {cost.seconds:.1f} s ({cost.cpu_seconds:.1f} CPU-s), {cost.megabytes} MB")
    full = [row for name in RECORDS for row in read_records(data, name)]
    with gzip.open(data / "video_metadata" / "youtube_titles_with_comments.jsonl.gz") as lines:
        titles = [{"title": json.loads(line)["title"]} for line in lines]
    files = {"one video": full[:1], "those with tags": full, "every real record": full + titles}
    for name, rows in files.items():
        path = home / "videos.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        cost = _run(home, "link", path, "--format=jsonl")
        print(
            f"{name}: {len(rows):,} in {cost.seconds:.2f} s ({cost.cpu_seconds:.2f} CPU-s), "
            f"{len(rows) / cost.seconds:,.1f} a second, start-up included"
        )


def dumps(data: Path, home: Path) -> None:
    samples = data / "raw_format_samples"
    english = samples / "enwiki_pages_articles_sample.xml.bz2"
    packing = _unpacked_size(english) / english.stat().st_size
    # One real article under 150 titles: it times Chinese text, but says nothing of disk.
    page = (samples / "zhwiki_one_page.xml").read_text(encoding="utf-8")
    copies = "".join(page.replace("</title>", f"{number}</title>", 1) for number in range(150))
    chinese = home / "zhwiki.xml.bz2"
    chinese.write_bytes(bz2.compress(f"<mediawiki>{copies}</mediawiki>".encode()))

    fixed = _run(home / "empty", "load", samples / "zhwiki_one_page.xml").cpu_seconds
    rates, disk = {}, {}
    for path in (english, chinese, samples / "wikidata_dump_100_items.json.bz2"):
        cpu_seconds = _run(own := home / f"of {path.name}", "load", path).cpu_seconds
        size = _unpacked_size(path)
        rates[path] = size / (cpu_seconds - fixed)
        disk[path] = sum(file.stat().st_size for file in own.rglob("*.sqlite")) / size
        print(f"{path.name}: {rates[path] / 1e6:.1f} MB unpacked a CPU-second, after {fixed:.1f} s")
    size = ZHWIKI_PACKED_BYTES * packing
    print(
        f"zhwiki, at {size / 1e9:.0f} GB unpacked: {size / rates[chinese] / 3600:.1f} hours, "
        f"and {size * disk[english] / 1e9:.0f} GB of disk beside the dump"
    )


def _print_scores(title: str, counts: dict, name: str) -> None:
    ours = counts["mentions"]
    known, linked = ours["known", "wanted"], ours["all", "wanted"]
    print(f"{title}: the knowledge has {known} of {linked} linked mentions")
    for system, own in counts.items():
        scopes = ["known"] if name in gold.PARTLY_MARKED_SETS else ["known", "all"]
        figures = ["{:.3f} {:.3f} {:.3f}".format(*gold.scores(own, scope)) for scope in scopes]
        print(f"  {system:<14}{'     '.join(figures)}")


def _linker(data: Path, home: Path) -> Linker:
    _run(home, "load", data / "kb")
    return Linker(Knowledge(home / "topics"))


def _unpacked_size(path: Path) -> int:
    return len(bz2.decompress(path.read_bytes()))


def _run(home: Path, *arguments: object) -> Cost:
    return cost_of(REELPULSE, "topics", *arguments, home=home)


def main() -> None:
    parts = {"aida": aida, "gold": gold_sets, "videos": videos, "speed": speed, "dumps": dumps}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--home", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in [options.only] if options.only else parts:
            print(f"\n== {name}")
            is_kept = options.home and name != "dumps"
            parts[name](options.data, options.home if is_kept else Path(scratch))


if __name__ == "__main__":
    main()

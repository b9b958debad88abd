"""Times whole nights of `reelpulse run`, in homes that it makes under FOLDER.

python benchmarks/warehouse.py first-night FOLDER TEXTS... [--comments 1000000]
python benchmarks/warehouse.py later-night FOLDER TEXTS...

TEXTS are tables of real comments. `first-night` publishes that many comments into an empty home,
beside SnowNLP. `later-night` copies the 1,000,000 home ten times over, in SQL, and times a night
of 20,000 new comments there and on 100,000 stored.
"""

import argparse
import shutil
import statistics
from pathlib import Path

from homes import NightCost, copy_tenfold, land_studio, timed_night
from snownlp import SnowNLP
from timing import stopwatch

from reelpulse.output import Format, print_rows, stderr
from reelpulse.services.home import stop_everything
from storage.connections import select
from storage.settings import Settings
from storage.tables import read_texts

PEER_SAMPLE = 5_000
NIGHT_SIZE = 20_000
NIGHT_COUNT = 3


def published_home(
    folder: Path, texts: list[str], comment_count: int
) -> tuple[Settings, NightCost]:
    settings = Settings(home=folder / str(comment_count))
    stop_everything(settings)
    shutil.rmtree(settings.home)
    land_studio(settings, texts, comment_count)
    return settings, timed_night(settings)


def first_night(folder: Path, texts: list[str], comment_count: int) -> None:
    settings, cost = published_home(folder, texts, comment_count)
    (stored,) = select(
        settings,
        """
        select count(*) as comment_count, count(distinct text) as text_count,
            (array_agg(text order by md5(comment_id)))[:%s] as sample
        from marts.fct_comments
        """,
        [PEER_SAMPLE],
    )
    megabytes = postgres_megabytes(settings)
    stop_everything(settings)
    assert stored.comment_count == comment_count
    assert SnowNLP("预热").sentiments >= 0
    with stopwatch() as peer:
        chances = [SnowNLP(text).sentiments for text in stored.sample]
    peer_seconds = peer.cpu_seconds * comment_count / len(chances)
    stages = {**cost.stages, "starting and the rest": cost.seconds - sum(cost.stages.values())}
    print_rows(
        ("stage", "seconds", "share"),
        [(name, round(spent, 1), f"{spent / cost.seconds:.0%}") for name, spent in stages.items()],
        Format.TABLE,
    )
    print(
        f"{comment_count:,} comments, {stored.text_count:,} distinct: {cost.seconds:.0f} s, "
        f"against {peer_seconds:.0f} s for SnowNLP to score them "
        f"({peer_seconds / cost.seconds:.1f} times). Largest process: {cost.peak_megabytes} MB. "
        f"Postgres keeps {megabytes} MB."
    )


def later_night(folder: Path, texts: list[str]) -> None:
    small, _ = published_home(folder, texts, 100_000)
    large = Settings(home=folder / "10000000")
    if not large.home.exists():
        copy_tenfold(Settings(home=folder / "1000000"), large)
    seconds: dict[Path, list[float]] = {small.home: [], large.home: []}
    for night in range(1, NIGHT_COUNT + 1):
        for settings in (small, large):
            land_studio(settings, texts, NIGHT_SIZE, night=night)
            cost = timed_night(settings)
            seconds[settings.home].append(cost.seconds)
            stderr.print(settings.home.name, {name: round(s, 1) for name, s in cost.stages.items()})
    for settings in (small, large):
        (stored,) = select(settings, "select count(*) from marts.fct_comments")
        nights = ", ".join(f"{spent:.1f}" for spent in seconds[settings.home])
        print(f"{stored[0]:,} stored, in {postgres_megabytes(settings)} MB: nights of {nights} s")
        stop_everything(settings)
    on_small, on_large = map(statistics.median, seconds.values())
    print(f"Ratio of the medians: {on_large / on_small:.2f}")


def postgres_megabytes(settings: Settings) -> int:
    """Without schema `build`, which holds only the last night."""
    (size,) = select(
        settings,
        """
        select sum(pg_total_relation_size(oid)) from pg_class
        where relkind = 'r' and relnamespace::regnamespace::text in ('raw', 'marts', 'app')
        """,
    )
    return int(size[0]) // 10**6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("night", choices=["first-night", "later-night"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("texts", type=Path, nargs="+")
    parser.add_argument("--comments", type=int, default=1_000_000)
    arguments = parser.parse_args()
    texts = [text for path in arguments.texts for text in read_texts(path).texts if text.strip()]
    if arguments.night == "first-night":
        first_night(arguments.folder.resolve(), texts, arguments.comments)
    else:
        later_night(arguments.folder.resolve(), texts)


if __name__ == "__main__":
    main()

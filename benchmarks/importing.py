"""Times `reelpulse import` on a large CSV, beside `pandas.read_csv` on the same file.

python -m benchmarks.importing TEXTS [--rows 1000000]

TEXTS is any table of real comments. Each command runs as its own process, start-up included.
"""

import argparse
import csv
import random
import sys
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.timing import REELPULSE, cost_of
from crawlers.parsing import parse_page
from reelpulse.output import Format, print_rows
from reelpulse.services.home import stop_everything
from reelpulse.services.stores import start_stores
from storage.loader import load
from storage.settings import Settings
from storage.tables import read_texts

COLUMNS = ("file", "seconds", "cpu_seconds", "rows_a_second", "mb", "pandas_mb", "cpu_to_pandas")


def export_rows(texts: list[str], count: int, fetched: int) -> Iterator[tuple[object, ...]]:
    """MediaCrawler's Douyin columns, with a third of the comments being replies."""
    draw = random.Random(0).randrange
    yield (
        *("comment_id", "parent_comment_id", "create_time", "aweme_id", "content", "user_id"),
        *("nickname", "sub_comment_count", "like_count", "last_modify_ts"),
    )
    for number in range(count):
        own_id, user = 7_300_000_000_000_000_001 + number, draw(count)
        yield (
            *(own_id, own_id - 1 if number % 3 == 2 else 0, 1_700_000_000 + draw(10**7)),
            *(7_200_000_000_000_000_001 + number // 2000, texts[number % len(texts)], user),
            *(f"观众{user}", draw(5), draw(300), fetched + number),
        )


def sheet_rows(texts: list[str], count: int) -> Iterator[tuple[object, ...]]:
    """A home-made sheet: no ids, and times as Excel writes them."""
    draw = random.Random(0).randrange
    yield "昵称", "评论时间", "点赞数", "评论内容"
    for number in range(count):
        moment = datetime.fromtimestamp(1_700_000_000 + draw(10**7), UTC)
        written = moment.strftime("%Y/%-m/%-d %-H:%M")
        yield f"观众{draw(count)}", written, draw(300), texts[number % len(texts)]


def compare(name: str, rows: Iterator[tuple[object, ...]], count: int, home: Path) -> list[object]:
    path = home / "comments.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    peer = cost_of(sys.executable, "-c", f"import pandas; pandas.read_csv({str(path)!r})")
    ours = cost_of(REELPULSE, "import", path, home=home)
    ratio = round(ours.cpu_seconds / peer.cpu_seconds, 1)
    seconds = round(ours.seconds, 1), round(ours.cpu_seconds, 1)
    return [name, *seconds, round(count / ours.seconds), ours.megabytes, peer.megabytes, ratio]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path)
    parser.add_argument("--rows", type=int, default=1_000_000)
    arguments = parser.parse_args()
    texts, count = read_texts(arguments.texts).texts, arguments.rows
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        settings = Settings(home=home)
        start_stores(settings)
        try:
            results = [
                compare("export", export_rows(texts, count, 1_720_000_000_000), count, home),
                compare("sheet with no ids", sheet_rows(texts, count), count, home),
            ]
            load(settings, parse_page)
            newer = export_rows(texts, count, 1_730_000_000_000)
            results.append(compare("newer export of loaded rows", newer, count, home))
        finally:
            stop_everything(settings)
    print_rows(COLUMNS, results, Format.TABLE)


if __name__ == "__main__":
    main()

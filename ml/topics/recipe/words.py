"""Ranks the words that English writes in lower case."""

import csv
import gzip
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ml.topics.knowledge import wikitext
from ml.topics.knowledge.wikipedia import read_pages

# Within a sentence, where a capital means something.
_INNER_WORD = re.compile(r"(?<=[a-z,] )[A-Za-z][a-z]+(?:'t)?\b")


def ordinary_words(data: Path) -> list[str]:
    counts = Counter(word for text in _texts(data) for word in _INNER_WORD.findall(text))
    # People type names in lower case too, but far from always.
    weights = {
        word: count * (count / (count + counts[word.capitalize()])) ** 3
        for word, count in counts.items()
        if word.islower() and count >= counts[word.capitalize()] / 2
    }
    kept = [word for word, weight in weights.items() if weight >= 2.5]
    return ["a", "i", *sorted(kept, key=lambda word: (-weights[word], word))]


def _texts(data: Path) -> Iterator[str]:
    sample = data / "raw_format_samples" / "enwiki_pages_articles_sample.xml.bz2"
    for page in read_pages(sample, "enwiki"):
        yield wikitext.prose_of(wikitext.visible(page.text))
    with gzip.open(data / "video_metadata" / "youtube_titles_with_comments.jsonl.gz") as videos:
        for line in videos:
            yield from (comment["text"] or "" for comment in json.loads(line)["comments"])
    reviews = data.parent / "cross_domain" / "amazon_english.tsv.gz"
    with gzip.open(reviews, "rt", encoding="utf-8") as lines:
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            yield row["text"]

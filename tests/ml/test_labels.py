"""Labels that were added to Reelpulse's own CSV."""

from ml.danmaku.labels import read_examples
from ml.sentiment.labels import read_labels, read_training_labels
from reports.spreadsheets import write_csv

TEXTS = ["+1", "-_-", "=.=", "@用户 快来", "1.50", "'tis fine"]


def exported(path, label):
    with path.open("wb") as file:
        write_csv(["text", "label"], [(text, label) for text in TEXTS], file)
    return path


def test_sentiment_labels_come_back_as_they_were_written(tmp_path):
    path = exported(tmp_path / "labels.csv", "-1")

    assert read_labels(path) == read_training_labels([path]) == (TEXTS, ["negative"] * len(TEXTS))


def test_danmaku_labels_come_back_as_they_were_written(tmp_path):
    examples = read_examples([exported(tmp_path / "labels.csv", "keep")], lambda split: True)

    assert examples.pools.wordings == [text.replace("@用户", "@") for text in TEXTS]

"""Links the rows of a user's file."""

from pathlib import Path
from typing import Any

from ml.text.language import Language
from ml.topics.categories import Categories
from ml.topics.filtering import load_filter
from ml.topics.knowledge.store import Knowledge
from ml.topics.ranking import rank
from ml.topics.videos import is_plain, read_videos
from ml.topics.workers import read_on_all_cores


def link_file(
    path: Path, folder: Path, precision: float, *, is_brief: bool
) -> tuple[list[str], list[list[Any]]]:
    """The file's columns and rows, with ours after them. Brief ones are for reading on a screen."""
    table, videos = read_videos(path)
    knowledge, topic_filter = Knowledge(folder), load_filter(folder)
    topic_filter.threshold(precision)  # Refuse before the work, not after it.
    readings = read_on_all_cores(folder, videos)
    # A video's fields are joined into one text, which is what the offsets index.
    added = ["language", "mentions", "topics"]
    if not (is_plain(table) or is_brief):
        added.insert(0, "text")
    categories, rows = Categories(knowledge), []
    results = zip(
        table.rows, videos, readings, rank(readings, topic_filter, precision), strict=True
    )
    for cells, video, (language, links, _), ranked in results:
        topics = [
            {
                "qid": qid,
                "label": knowledge.label(qid, in_chinese=language == Language.CHINESE),
                "category": categories.of(qid).name,
                "score": round(score, 3),
            }
            for qid, score, has_passed in ranked
            if has_passed
        ]
        ours = [video.text, language.name.lower(), links, topics]
        if is_brief:
            ours[-2] = ", ".join(video.text[link["start"] : link["end"]] for link in links)
            ours[-1] = ", ".join(f"{topic['label']} ({topic['qid']})" for topic in topics)
        rows.append([*cells, *ours[-len(added) :]])
    # A column of the file that has one of our names, such as its own mentions, is kept too.
    return [*(f"input_{name}" if name in added else name for name in table.columns), *added], rows

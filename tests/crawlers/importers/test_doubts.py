"""A column named ID, which may number the comments or their authors."""

import pytest

from crawlers.importers.blocks import BLOCK_ROWS
from storage.errors import ReelpulseError

HEADER = "ID,video_id,评论,评论时间\n"
CROWD = "".join(f"{86_753_000 + number},a,好看{number},2024-01-01\n" for number in range(50))


@pytest.mark.parametrize(
    "second_comment",
    ["a,又来了,2024-01-01", "a,好看0,2024-01-02", "b,好看0,2024-01-01"],
    ids=["another text", "another day", "another video"],
)
def test_one_viewer_who_writes_twice_loses_no_comment(read, second_comment):
    sheet = f"{HEADER}{CROWD}86753000,{second_comment}\n"

    with pytest.raises(ReelpulseError, match="--column author_id=ID"):
        read(sheet)

    comments = read(sheet, columns={"author_id": "ID"})
    assert len({comment.comment_id for comment in comments}) == 51


def test_a_viewers_two_comments_may_be_far_apart(read):
    crowd = "".join(f"{86_753_000 + number},好看\n" for number in range(BLOCK_ROWS))

    with pytest.raises(ReelpulseError, match="--column author_id=ID"):
        read(f"ID,评论\n{crowd}86753000,又来了\n")


@pytest.mark.parametrize(
    "rows",
    [CROWD * 2, "1,a,好看,2024-01-01\n1,b,难看,2024-01-01\n"],
    ids=["an export twice", "rows counted for each video"],
)
def test_ids_that_repeat_for_other_reasons_raise_no_doubt(read, rows):
    ids = [row.partition(",")[0] for row in rows.splitlines()]

    assert [comment.comment_id for comment in read(HEADER + rows)] == ids

"""Words, aspects, floods and the two moving weeks, as nights amend them."""

import pytest

from ml.text.terms import query_words
from storage import batches
from storage.aspects import read_list
from storage.errors import ReelpulseError
from tests.cli import reelpulse
from tests.studio import at, comment, video

COPIED = "这条评论被复制了很多遍"


def posted(comment_id, text, day):
    return comment(comment_id, text, day, posted_at=at(day))


def found(studio, query):
    rows = studio.sql("select comment_id from fct_comments where words @> %s", query_words(query))
    return sorted(comment_id for (comment_id,) in rows)


def test_weeks_and_floods_follow_the_newest_day_forwards_and_back(studio):
    terms = "select term, week_count, prior_count from fct_recent_terms where term = any(%s)"
    watched = ["剧情", "配乐", "[doge]"]
    studio.land(
        posted("a", "剧情很精彩", 0),
        posted("b", "剧情太感人了[doge]", 7),
        *(posted(f"copy {n}", COPIED, 7) for n in range(4)),
        *(posted(f"short {n}", "好看", 7) for n in range(6)),
        video(day=0, title="甲"),
        video(day=1, title="乙"),
    )
    studio.night()
    first_night = studio.marts()
    assert sorted(studio.sql(terms, watched)) == [("[doge]", 1, 0), ("剧情", 1, 1)]
    assert first_night["fct_floods"] == []

    later = studio.land(
        posted("c", "配乐真好听", 14), posted("copy 4", COPIED, 7), video(day=2, title="甲")
    )
    studio.night()
    assert sorted(studio.sql(terms, watched)) == [("[doge]", 0, 1), ("剧情", 0, 1), ("配乐", 1, 0)]
    assert studio.sql("select text, copy_count from fct_floods") == [(COPIED, 5)]
    titles = studio.sql("select title from fct_video_titles order by title_number")
    assert titles == [("甲",), ("乙",), ("甲",)]

    batches.discard(studio.settings, [later])
    studio.night()
    assert studio.marts() == first_night


def test_search_and_a_list_of_aspects_saved_by_excel(studio, home, monkeypatch):
    texts = ["这部動畫片很好看，剧情棒", "小蓝瓶的BGM不错👍🏽", 'it\'s {a,"b"}\tNULL\\', "……"]
    studio.land(*(comment(str(number), text) for number, text in enumerate(texts)))
    studio.night()
    aspects = "select aspects from fct_comments order by comment_id"
    assert studio.sql(aspects) == [(["plot"],), (["sound"],), ([],), ([],)]

    path = home / "aspects.csv"
    assert reelpulse("warehouse", "aspects").stdout.strip() == str(path)
    assert ("plot", "剧情") in read_list(path)
    path.write_bytes("Aspect,Word\r\n产品, 小蓝瓶\r\n,\r\n音乐,Bgm\r\n".encode("gbk"))
    monkeypatch.setattr("ml.wording_stage._TEXTS_WORTH_A_PROCESS", 0)
    studio.night()

    assert studio.sql(aspects) == [([],), (["产品", "音乐"],), ([],), ([],)]
    assert len(studio.sql("select from fct_video_aspect_daily")) == 2
    searches = ["好看", "动画", "动画片 剧情", "ｂｇｍ", "小蓝瓶", "👍", "null", "难看"]
    expected = [["0"], ["0"], ["0"], ["1"], ["1"], ["1"], ["2"], []]
    assert [found(studio, query) for query in searches] == expected
    assert studio.night() == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name,term\nplot,剧情\n", "lacks a column"),
        ("aspect,word\nplot,剧情\nsound,配乐 音效\n", "line 3 is not an aspect and one word"),
        ("aspect,word\n,剧情\n", "line 2"),
    ],
)
def test_a_wrong_list_of_aspects_is_refused_with_its_place(tmp_path, content, cause):
    (path := tmp_path / "aspects.csv").write_text(content, encoding="utf-8")
    with pytest.raises(ReelpulseError, match=cause):
        read_list(path)

"""What a member finds on the pages, and in exports."""

import csv
import io
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from portal.links import link
from portal.views import comments
from storage.connections import select
from tests.portal import people
from tests.portal.people import page, texts
from tests.portal.story import HIT, HOSTILE_TEXT, HOSTILE_TITLE


@pytest.fixture
def client():
    return people.browser(people.member())


def found_count(client, path, **query):
    return int(re.search(r"Found: (\d+)", page(client, path, **query).text())[1])


def test_a_video_has_every_chart(client):
    video = page(client, "/video/", v=HIT)
    assert [caption.split(",")[0] for caption in texts(video, "figcaption")] == [
        "Views against the creator’s usual",
        "Views gained each day",
        "Comments by day posted",
        "Sentiment over time",
        "Keywords",
        "Danmaku along the video",
    ]
    assert "8.2× the usual at this age" in texts(video, ".tile small")


def test_each_bar_word_and_aspect_leads_to_as_many_comments_as_it_shows(client):
    video = page(client, "/video/", v=HIT)
    marks = [mark for mark in video.css("svg a") if re.search("sentiment=|keyword=", mark.html)]
    shown = {mark.attributes["href"]: mark.css_first("title").text().split()[-1] for mark in marks}
    for row in video.css(".aspects tr")[1:]:
        shown[row.css_first("a").attributes["href"]] = row.css("td")[2].text()
    assert len(shown) > 25
    assert {path: str(found_count(client, path)) for path in shown} == shown


def test_the_overviews_counts_lead_to_their_comments(client):
    for tile in page(client, "/").css("a.tile")[2:]:
        assert found_count(client, tile.attributes["href"]) == int(tile.css_first("strong").text())


def test_search_finds_words_within_a_sentence_in_either_script(client):
    for query in ("螺蛳粉", "螺螄粉"):
        assert texts(page(client, "/comments/", q=query), ".comment p") == ["同问，想去吃螺蛳粉"]
    assert found_count(client, "/comments/", q="！") == 0


def test_unanswered_comments_are_those_of_the_marts(client, site):
    (asked,) = select(site, "select count(*) from marts.unanswered_comments where video_id = 'hit'")
    assert found_count(client, "/comments/", v=HIT, kind="unanswered") == asked[0] > 25


def test_paging_shows_each_comment_once(client):
    seen, path = [], link("comments", kind="all", order="newest")
    while path:
        explorer = page(client, path)
        seen += [node.id for node in explorer.css(".comment")]
        following = explorer.css_first("[rel=next]")
        path = following and "/comments/" + following.attributes["href"]
    assert len(seen) == len(set(seen)) == found_count(client, "/comments/", kind="all")


def test_a_thread_shows_each_reply_under_what_it_answers(client):
    thread = page(client, "/comments/thread/", v=HIT, thread="question")
    assert [(node.id, node.attributes["class"][-1]) for node in thread.css(".comment")] == [
        ("cquestion", "0"),
        ("creply", "1"),
        ("cdeeper", "2"),
    ]


def test_videos_are_searched_ordered_and_compared(client):
    listed = page(client, "/videos/", q="日常", order="views")
    assert texts(listed, ".name") == ["日常第0期", "日常第1期", "日常第2期"]
    compared = page(client, "/compare/", v=[HIT, "bilibili:usual0"])
    assert texts(compared, ".comparison tr:nth-child(2) td") == ["45,000", "10,000"]
    assert len(compared.css(".chart")) == 2
    assert client.get("/compare/", {"v": HIT}).url == link("videos")


def test_a_correction_shows_at_once_and_returns_only_to_this_site(client, site):
    form = {"platform": "bilibili", "comment_id": "markup", "sentiment": "positive"}
    assert client.post(link("correct"), form | {"next": "//example.com/"}).url == link("comments")
    (comment,) = page(client, "/comments/", kind="corrected").css(".comment")
    assert texts(comment, "[aria-pressed=true], .badge") == [
        "Counted from the next run",
        "Positive",
    ]
    assert select(site, "select sentiment from app.corrections") == [("positive",)]


def test_settings_show_what_was_saved(client):
    chosen = {"digest": "weekly", "alerts": ["surge"], "language": "zh-hans"}
    client.post("/settings/", chosen | {"watched_words": "涂层，退货\r\n涂层"})
    shown = page(client, "/settings/")
    assert [box.attributes["value"] for box in shown.css("[checked]")] == [
        "weekly",
        "surge",
        "zh-hans",
    ]
    assert shown.css_first("textarea").text().split() == ["涂层", "退货"]
    assert "holds no word" in client.post("/settings/", chosen | {"watched_words": "？"}).text


def test_titles_and_comments_stay_text_on_every_page(client):
    both = [HIT, "bilibili:usual0"]
    for path in ("/", "/videos/", "/video/", "/compare/", "/comments/"):
        document = page(client, path, v=both if path == "/compare/" else HIT)
        assert not document.css("script, [onerror], .comment b, .voice b")
        assert HOSTILE_TITLE[:27] in document.text()
    assert HOSTILE_TEXT in texts(page(client, "/comments/", kind="all"), ".comment p")
    assert "default-src 'none'" in client.get("/").headers["Content-Security-Policy"]


def test_exports_hold_the_filtered_comments_and_run_no_formula(client, monkeypatch):
    query = {"v": HIT, "kind": "all"}
    content = client.get("/comments.csv", query).getvalue().decode("utf-8-sig")
    table = list(csv.DictReader(io.StringIO(content, newline="")))
    assert len(table) == found_count(client, "/comments/", **query)
    assert table[0]["text"] == "'" + HOSTILE_TEXT
    assert table[0]["posted_at"].endswith("12:00:00")

    workbook = io.BytesIO(client.get("/comments.xlsx", query).getvalue())
    sheet = CalamineWorkbook.from_filelike(workbook).get_sheet_by_index(0, load_merged_cells=False)
    header, first, *rest = sheet.to_python()
    assert (first[header.index("text")], len(rest) + 1) == (HOSTILE_TEXT, len(table))

    monkeypatch.setattr(comments, "_MOST_EXPORTED", 100)
    assert "at most 100 comments" in client.get("/comments.csv", query).text


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    path=st.sampled_from(["/videos/", "/video/", "/comments/", "/comments/thread/"]),
    query=st.dictionaries(
        st.sampled_from(["v", "q", "page", "since", "keyword", "thread", "part", "request"]),
        st.text(max_size=12) | st.sampled_from([HIT, "\0", "%", "'", "9999-12-31", "9" * 30]),
    ),
)
def test_no_query_breaks_a_page(client, path, query):
    assert client.get(path, query).status_code in {200, 400, 404}

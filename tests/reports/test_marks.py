"""What the site and its mail add to the charts: links, ranges, the cloud and pictures."""

import struct
from itertools import combinations
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from reports.charts import HEIGHT, WIDTH, Range, Series, line_chart, stacked_bar_chart
from reports.cloud import Word, word_cloud
from reports.pictures import picture_of


def test_only_bars_that_are_drawn_have_links():
    series = [Series("<a>", "#000", [2, 0, 1], ["/?a&b", "/none", "/last"])]
    chart = ElementTree.fromstring(stacked_bar_chart("Bars", ["x", "y", "z"], series))
    assert [(link.get("href"), link.findtext("rect/title")) for link in chart.iter("a")] == [
        ("/?a&b", "x, <a>: 2"),
        ("/last", "z, <a>: 1"),
    ]


def test_a_range_breaks_at_a_gap():
    usual = Range("Usual", "#000", [1, 1, None, 2], [3, 4, None, 9])
    chart = line_chart("Lines", list("abcd"), [Series("Views", "#000", [1, 2, 3, 4])], usual)
    polygons = ElementTree.fromstring(chart).iter("polygon")
    assert [len(polygon.get("points").split()) for polygon in polygons] == [4, 2]


@given(
    st.dictionaries(
        st.text("好看aW", min_size=1, max_size=30), st.integers(1, 10**6), min_size=1, max_size=60
    )
)
def test_a_cloud_shows_its_commonest_word_and_no_word_overlaps_or_sticks_out(uses):
    words = [Word(text, count, "#000", "/") for text, count in uses.items()]
    drawn = list(ElementTree.fromstring(word_cloud("Cloud", words)).iter("text"))
    assert max(uses[word.text] for word in drawn) == max(uses.values())
    boxes = []
    for word in drawn:
        x, y, width, size = (int(word.get(name)) for name in ("x", "y", "textLength", "font-size"))
        boxes.append((x, y - size / 2, x + width, y + size / 2))
    assert all(min(box) >= 0 and box[2] <= WIDTH and box[3] <= HEIGHT for box in boxes)
    for one, other in combinations(boxes, 2):
        assert one[2] <= other[0] or other[2] <= one[0] or one[3] <= other[1] or other[3] <= one[1]


def test_a_picture_draws_its_axes_and_keeps_its_words_as_text():
    def picture(label):
        return picture_of(stacked_bar_chart("评论", [label], [Series("正面", "#0d9488", [3])]))

    title, png, legend = picture("03-01")
    assert (title, legend) == ("评论", [("正面", "#0d9488")])
    assert struct.unpack(">II", png[16:24]) == (2 * WIDTH, 2 * HEIGHT)
    assert png != picture("03-02").png

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawlers.counts import parse_count


@pytest.mark.parametrize(
    ("text", "count"),
    [
        *[("1.2万", 12_000), ("3亿", 300_000_000), ("2.4k", 2_400), ("1.1M", 1_100_000)],
        *[("10万+", 100_000), ("1.2 w", 12_000), ("1,5K", 1_500), ("1.234万", 12_340)],
        *[("１２", 12), ("12.0", 12), ("1.2e3", 1_200), ("12条回复", 12), ("0", 0)],
        *[("", None), ("None", None), ("-", None), ("赞", None), ("#N/A", None)],
    ],
)
def test_counts_as_people_write_them(text, count):
    assert parse_count(text) == count


@pytest.mark.parametrize("text", ["many", "1.5", "-3", "12,34", "1e99", "9" * 30, "inf"])
def test_what_is_no_count_is_an_error(text):
    with pytest.raises(ValueError, match="not a count"):
        parse_count(text)


@given(st.integers(0, 10**12), st.sampled_from(["", ",", ".", " ", "\u00a0"]))
def test_any_grouping_of_thousands(count, mark):
    assert parse_count(f"{count:,}".replace(",", mark)) == count

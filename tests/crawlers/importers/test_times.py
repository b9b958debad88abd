from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawlers.counts import parse_count
from crawlers.importers import values
from crawlers.importers.options import DateOrder
from crawlers.importers.times import TimeReader
from storage.errors import ReelpulseError

SHANGHAI = ZoneInfo("Asia/Shanghai")


def local(*cells, order=None):
    reader = TimeReader(SHANGHAI, order)
    reader.settle_order(cells, "时间")
    return [f"{datetime.fromtimestamp(reader(cell), SHANGHAI):%F %R}" for cell in cells]


@pytest.mark.parametrize(
    "cell",
    [
        *("1706708700", "1706708700000", "1706708700.0", "45322.90625", "20240131214500"),
        *("2024-01-31 21:45", "2024/1/31 21:45:00", "2024.1.31 21:45", "2024--01--31 21:45:00"),
        *(
            "2024年1月31日 21时45分",
            "2024年1月31日 星期三 晚上9:45",
            "２０２４／１／３１ ２１：４５",
        ),
        *("2024-01-31T13:45:00Z", "2024-01-31 13:45:00 UTC", "2024-01-31 22:45:00+09"),
        *("31/01/2024 21:45", "1/31/2024 9:45 PM", "31 Jan 2024 21:45", "2024/1/31 9:45 PM"),
        *("2024-01-31 09:45 PM", "2024年1月31日 21:45", "2024-01-31T21:45:00"),
        *("24年1月31日 21:45", "2024年1月31日 晚上21:45", "发布于 2024-01-31 21:45"),
        *("2024-01-31 21:45 广东", "2024-01-31 21:45 IP属地：广东"),
        "Wed Jan 31 2024 22:45:00 GMT+0900 (日本标准时间)",
    ],
)
def test_one_moment_as_people_write_it(cell):
    assert local(cell) == ["2024-01-31 21:45"]


@pytest.mark.parametrize(
    ("clock", "moment"),
    [
        ("上午12:30", "2024-01-31 00:30"),
        ("中午11:30", "2024-01-31 11:30"),
        ("中午1:30", "2024-01-31 13:30"),
        ("下午12:30", "2024-01-31 12:30"),
        ("晚上12:30", "2024-02-01 00:30"),
    ],
)
def test_the_parts_of_a_day(clock, moment):
    assert local(f"2024/1/31 {clock}") == [moment]


def test_a_named_zone_is_not_dropped_like_a_region():
    with pytest.raises(ValueError, match="not a time"):
        local("2024-01-31 21:45 美东时间")


def test_a_day_starts_in_the_configured_zone():
    assert local("1704038400", "2024-01-01", "20240101") == ["2024-01-01 00:00"] * 3


@given(
    st.datetimes(datetime(2005, 1, 1), datetime(2025, 1, 1)),  # noqa: DTZ001
    st.sampled_from(["%F %T", "%Y/%-m/%-d %-H:%M", "%Y年%m月%d日%H:%M", "%b %d, %Y %I:%M %p"]),
)
def test_any_moment_comes_back(moment, pattern):
    assert local(moment.strftime(pattern)) == [f"{moment:%F %R}"]


def test_the_order_of_day_and_month_comes_from_the_column_or_the_user():
    assert local("01/02/2024", "13/02/2024")[0] == "2024-02-01 00:00"
    assert local("01/02/2024", "02/13/2024")[0] == "2024-01-02 00:00"
    assert local("24/1/8", "2024-1-9·上海") == ["2024-01-08 00:00", "2024-01-09 00:00"]
    assert local("01/02/24", order=DateOrder.MDY) == ["2024-01-02 00:00"]
    with pytest.raises(
        ReelpulseError, match=r"01/02/2024 in column '时间'.*--date-order dmy or mdy"
    ):
        local("01/02/2024", "03/03/2024")


@pytest.mark.parametrize("cell", ["3天前", "昨天 12:30", "06-12", "3月5日", "2 years ago", "12:30"])
def test_no_date_is_invented(cell):
    reader = TimeReader(SHANGHAI)

    assert (reader(cell), reader.relative_example) == (None, cell)


@pytest.mark.parametrize(
    "cell", ["soon", "2024-02-30", "12", "March 2024", "2999-01-01", "2024-01-31 10:00 CST"]
)
def test_a_wrong_time_is_an_error(cell):
    with pytest.raises(ValueError, match=r"not a time|in the future"):
        TimeReader(SHANGHAI)(cell)


@given(st.text("0123456789²٣ -+/.,:eE年月日万分秒TZ[]\"'", max_size=25))
def test_no_cell_parser_raises_anything_but_value_error(cell):
    parsers = [getattr(values, name) for name in dir(values) if name.startswith("parse_")]
    for parse in (*parsers, parse_count, TimeReader(SHANGHAI)):
        with suppress(ValueError):
            assert parse(cell) == parse(cell)

from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawlers.memory import History
from crawlers.revisits import next_visit
from crawlers.sites import identify
from storage.records import Outcome
from storage.settings import Settings
from tests.crawlers.harness import START, make_video, targets
from tests.crawlers.stand_ins.peertube import PeerTubeStandIn

TODAY = date(2025, 3, 1)


def history(age, **fields):
    published_at = datetime(2025, 3, 1, tzinfo=UTC) - timedelta(days=age)
    settled = {"outcome": Outcome.COMPLETE, "counted_on": TODAY, "swept_on": TODAY}
    return History(key="k", url="u", found_on=TODAY, published_at=published_at, **settled | fields)


@pytest.mark.parametrize(("age", "nights"), [(0, 1), (29, 1), (30, 3), (90, 7), (365, 30)])
def test_older_videos_are_visited_more_rarely(age, nights):
    assert next_visit(history(age), Settings(), TODAY) == TODAY + timedelta(days=nights)


@given(age=st.integers(-5, 5000), since_sweep=st.integers(0, 6))
def test_a_count_that_has_moved_brings_a_visit_by_the_next_sweep(age, since_sweep):
    swept_on = TODAY - timedelta(days=since_sweep)
    moved = history(age, swept_on=swept_on, swept_count=5, comment_count=6)
    assert TODAY < next_visit(moved, Settings(), TODAY) <= swept_on + timedelta(days=7)


def test_an_old_video_is_left_alone_unless_it_is_active(crawler):
    young = make_video(1)
    dormant, revived = (make_video(aid, posted=START - 10**8) for aid in (2, 3))
    with PeerTubeStandIn(young, dormant, revived) as site:
        for day in range(4):
            revived.views[0] += 100
            crawler.crawl(identify(site.url + site.creator_path, "peertube"), day=day)
    visits = [targets(site).count(f"/api/v1/videos/{site.id_of(one)}") for one in site.videos]
    assert visits == [4, 2, 4]

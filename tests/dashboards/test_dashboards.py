"""The real Superset, installed and started by the command, and used in Chromium."""

import httpx
import psutil
import pytest
from playwright.sync_api import expect

from reelpulse.services import superset
from reelpulse.services.daemon import family_of
from reelpulse.services.superset_assets import declared_dashboards
from tests import invented_studio
from tests.cli import reelpulse, rows
from tests.dashboards.viewer import PATIENCE_MS, signed_in

COMMENTS = "The most liked comments behind what you click or search"
DRAWING = "canvas, svg text, tbody td, .header-line"


@pytest.fixture
def served(studio):
    invented_studio.publish(studio)
    try:
        assert reelpulse("dashboards").stdout.strip() == superset.url(studio.settings)
        yield studio.settings
    finally:
        reelpulse("down")
    assert state_of_superset() == "down"


def state_of_superset():
    return {row["part"]: row["state"] for row in rows("status")}["superset"]


def column(answer, name):
    return [row[name] for row in answer.rows]


def test_every_chart_is_drawn_with_data_and_leads_to_its_comments(served):
    assert state_of_superset() == "up"
    assert {
        socket.laddr.ip
        for process in family_of(superset.daemon(served).process())
        for socket in process.net_connections()
        if socket.status == psutil.CONN_LISTEN
    } == {"127.0.0.1"}
    charts = httpx.URL(superset.url(served)).join("/api/v1/chart/")
    assert httpx.get(charts, trust_env=False).status_code == 401

    with signed_in(served) as viewer:
        # The last one stays open.
        for slug in sorted(declared_dashboards(), reverse=True):
            for title, answer in viewer.open(slug).items():
                assert answer.error is None, title
                assert any(value is not None for row in answer.rows for value in row.values()), (
                    title
                )
                drawing = viewer.chart(title).locator(".slice_container").locator(DRAWING)
                expect(drawing.first).to_be_visible(timeout=PATIENCE_MS)
            expect(viewer.page.locator(".ant-alert")).to_have_count(0)
        expect(viewer.chart(COMMENTS)).to_contain_text("照着做<b>真的</b>很好吃")

        thread = viewer.click("Threads that became arguments", "quarrel")[COMMENTS]
        assert len(thread.rows) == 6
        assert "放糖就是邪教，难吃死了" in column(thread, "in_reply_to")
        viewer.click("Threads that became arguments", "quarrel")

        assert viewer.choose("Word", "it's")[COMMENTS][1:] == ([], None)
        found = column(viewer.choose("Word", "广告")[COMMENTS], "comment")
        assert found
        assert all("广告" in text for text in found)
        assert viewer.problems == []

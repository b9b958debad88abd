"""The real Superset, installed and started by the command, and used in Chromium."""

import httpx
import pytest
from playwright.sync_api import expect

from reelpulse.services import superset
from reelpulse.services.superset_assets import declared_dashboards
from storage.connections import local_url
from tests import exposure, invented_studio
from tests.cli import reelpulse, rows
from tests.dashboards.viewer import PATIENCE_MS, signed_in

COMMENTS = "The most liked comments behind what you click or search"
DRAWING = "canvas, svg text, tbody td, .header-line"


@pytest.fixture
def served(studio, monkeypatch):
    for name, secret in exposure.OWN_SECRETS.items():
        monkeypatch.setenv(name, secret)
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


def only_the_password_opens_its_one_port(settings):
    exposure.assert_listens_only_on_loopback(settings, "superset")
    with httpx.Client(base_url=local_url(settings, "superset"), trust_env=False) as stranger:
        for path in ("chart", "dashboard", "database", "dataset"):
            assert stranger.get(f"/api/v1/{path}/").status_code == 401
        guess = {"provider": "db", "username": superset.ADMIN, "password": superset.ADMIN}
        assert stranger.post("/api/v1/security/login", json=guess).status_code == 401


def test_every_chart_is_drawn_with_data_and_leads_to_its_comments(served):
    assert state_of_superset() == "up"
    only_the_password_opens_its_one_port(served)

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

    exposure.assert_secrets_are_only_in_private_files(served)

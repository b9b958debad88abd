"""Uses the dashboards in Chromium as an analyst does, and keeps what their charts were told."""

from contextlib import contextmanager
from typing import NamedTuple

from playwright.sync_api import expect, sync_playwright

from crawlers.web.chromium import find_program
from reelpulse.services import superset
from reelpulse.services.superset_assets import declared_dashboards
from storage.vault import read_vault

PATIENCE_MS = 180_000
# Tall enough for any dashboard: Superset draws only the charts in view.
_WINDOW = {"width": 1440, "height": 2100}
_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


class Answer(NamedTuple):
    query: str
    rows: list[dict]
    error: str | None


@contextmanager
def signed_in(settings):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_program(playwright, settings),
            args=[_LOOPBACK_ONLY, "--no-proxy-server", "--disable-gpu"],
        )
        page = browser.new_page(viewport=_WINDOW, color_scheme="light", reduced_motion="reduce")
        page.set_default_timeout(PATIENCE_MS)
        page.goto(superset.url(settings))
        page.fill("#username", superset.ADMIN)
        page.fill("#password", read_vault(settings).superset_password)
        page.press("#password", "Enter")
        page.wait_for_url("**/superset/**", wait_until="commit")
        yield Viewer(settings, page)
        browser.close()


class Viewer:
    def __init__(self, settings, page):
        self.settings, self.page = settings, page
        self.problems = []
        self._titles, self._responses = [], {}
        page.on("response", self._note)
        page.on("pageerror", lambda error: self.problems.append(str(error)))

    def open(self, slug):
        """Each chart's answer, by its title, once all are drawn."""
        rows = declared_dashboards()[slug]["rows"]
        self._titles = [chart["title"] for row in rows for chart in row["charts"]]
        self._responses.clear()
        self.page.goto(superset.url(self.settings, slug))
        return self._answers()

    def choose(self, filter_name, value):
        """Type a value into a filter and apply it. Every chart answers again."""
        box = self.page.get_by_role("combobox", name=filter_name)
        box.press_sequentially(value)
        self.page.locator(".ant-select-item-option:visible", has_text=value).first.click()
        box.blur()
        self._responses.clear()
        self.page.get_by_role("button", name="Apply").click()
        return self._answers()

    def click(self, title, cell):
        """Click a cell of a table. Every other chart answers again."""
        self._responses.clear()
        self.chart(title).locator("td", has_text=cell).first.click()
        return self._answers(but=title)

    def chart(self, title):
        return self.page.locator(f'[data-test-chart-name="{title}"]')

    def _answers(self, but=None):
        return {title: self._answer(title) for title in self._titles if title != but}

    def _answer(self, title):
        chart = self.chart(title)
        chart_id = int(chart.get_attribute("data-test-chart-id"))
        for _ in range(PATIENCE_MS // 100):
            if chart_id in self._responses:
                break
            self.page.wait_for_timeout(100)
        body = self._responses[chart_id].json()
        expect(chart.locator(".loading")).to_have_count(0, timeout=PATIENCE_MS)
        if "result" not in body:
            return Answer("", [], str(body))
        result = body["result"][0]
        return Answer(result["query"], result["data"], result["error"])

    def _note(self, response):
        if "/api/v1/chart/data" in response.url:
            chart_id = response.request.post_data_json["form_data"].get("slice_id")
            self._responses[chart_id] = response
        if response.status >= 400:
            self.problems.append(f"{response.status} {response.url}")

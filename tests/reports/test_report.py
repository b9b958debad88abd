import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright

from crawlers.web.chromium import find_program
from reports.charts import round_ticks
from reports.findings import findings
from reports.overview import read_overview
from reports.page import write_report
from tests.studio import at, comment, counters, coverage, video

MARKUP = "<script>document.title='ran'</script><img src=x>"


@given(st.lists(st.integers(-(10**12), 10**12), max_size=5))
def test_ticks_are_few_and_span_the_values_and_zero(values):
    ticks = round_ticks(values)

    assert 2 <= len(ticks) <= 7
    assert all(ticks[0] <= value <= ticks[-1] for value in [0, *values])


def test_an_empty_warehouse_gives_a_report_that_says_so(stores, tmp_path):
    write_report(read_overview(stores), tmp_path / "report.html")

    assert "Nothing is published yet" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.fixture
def overview(studio):
    studio.land(
        video(title=MARKUP),
        counters(day=0, view_count=1000),
        counters(day=1, view_count=3500),
        coverage("login_required", fetched_count=60, advertised_count=4461),
        *(comment(f"a{n}", f"太好看了，超喜欢{MARKUP}") for n in range(30)),
        *(comment(f"b{n}", "太难看了，垃圾", day=1, posted_at=at(1)) for n in range(30)),
    )
    studio.owner_sql("""
        insert into app.corrections
        select 'bilibili', day || n, case day when 'a' then 'positive' else 'negative' end
        from unnest(array['a', 'b']) as day, generate_series(0, 29) as n
    """)
    studio.night()
    return read_overview(studio.settings)


def test_the_report_states_the_findings_offline_and_keeps_text_as_text(overview, stores, tmp_path):
    assert findings(overview) == [
        f"“{MARKUP}” grew most on 2025-03-02: 2,500 views.",
        f"Sentiment on “{MARKUP}” fell from +1.00 to -1.00 on 2025-03-02.",
        f"“{MARKUP}” is incomplete (login_required): 60 of 4,461 comments.",
    ]

    write_report(overview, path := tmp_path / "report.html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_program(playwright, stores))
        page, requested = browser.new_page(), []
        page.on("request", lambda request: requested.append(request.url))
        page.goto(path.as_uri())

        assert requested == [path.as_uri()]
        assert page.locator("script, img").count() == 0
        assert MARKUP in page.inner_text("table")
        assert page.locator("figure > svg").count() >= 2

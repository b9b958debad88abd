"""Times every cookbook and dashboard query, warm, on the home that REELPULSE_HOME names.

python benchmarks/queries.py [--cookbook-only]

The dashboards' queries are those that Superset sends while Chromium opens each dashboard, and
then filters it. Each is timed again as the analyst, once the browser is closed.
"""

import argparse
import statistics
import sys

from timing import stopwatch

from reelpulse.output import Format, print_rows
from reelpulse.services import superset
from reelpulse.services.stores import open_home
from reelpulse.services.superset_assets import declared_dashboards
from storage.connections import analyst_login, select, transaction
from storage.settings import Settings
from tests.cookbook import cookbook_queries
from tests.dashboards.viewer import signed_in

TARGET_MILLISECONDS = 300
REPEATS = 3


def dashboard_queries(settings: Settings) -> dict[str, str]:
    (busiest,) = select(
        settings,
        """
        select creator, video from marts.video_names
        inner join marts.fct_video_sentiment using (platform, video_id)
        order by comment_count desc limit 1
        """,
    )
    creator, video = ("Creator", busiest.creator), ("Video", busiest.video)
    filters = {
        "overview": [creator],
        "video": [video],
        "audience-voice": [creator, video, ("Word", "好看")],
    }
    was_running = superset.daemon(settings).is_running()
    superset.start(settings)
    names: dict[str, str] = {}
    try:
        with signed_in(settings) as viewer:
            for slug in declared_dashboards():
                visits = {slug: viewer.open(slug)}
                for name, value in filters.get(slug, []):
                    viewer.open(slug)
                    visits[f"{slug} by {name.lower()}"] = viewer.choose(name, value)
                for visit, answers in visits.items():
                    for title, answer in answers.items():
                        assert answer.error is None, answer.error
                        names.setdefault(answer.query, f"{visit}: {title}")
    finally:
        if not was_running:
            superset.daemon(settings).stop()
    return {name: query for query, name in names.items()}


def warm_time(settings: Settings, query: str) -> tuple[int, int]:
    """The median milliseconds after a first run, and the rows."""
    seconds = []
    with transaction(settings, analyst_login(settings)) as work:
        for _ in range(1 + REPEATS):
            with stopwatch() as cost:
                work.execute(query)
            seconds.append(cost.seconds)
        return round(1000 * statistics.median(seconds[1:])), work.rowcount


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cookbook-only", action="store_true")
    arguments = parser.parse_args()
    settings = open_home()
    queries = {f"cookbook: {title}": query for title, query in cookbook_queries().items()}
    if not arguments.cookbook_only:
        queries |= dashboard_queries(settings)
    rows = sorted((*warm_time(settings, query), name) for name, query in queries.items())
    print_rows(("ms", "rows", "query"), rows, Format.TABLE)
    (stored,) = select(settings, "select sum(comment_count) from marts.fct_video_sentiment")
    times = [milliseconds for milliseconds, _, _ in rows]
    slow_count = sum(milliseconds > TARGET_MILLISECONDS for milliseconds in times)
    print(
        f"{len(rows)} queries on {stored[0]:,} comments: median {statistics.median(times):.0f} ms, "
        f"slowest {times[-1]} ms, {slow_count} over {TARGET_MILLISECONDS} ms."
    )
    sys.exit(bool(slow_count))


if __name__ == "__main__":
    main()

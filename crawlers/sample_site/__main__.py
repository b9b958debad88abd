"""Serves the sample site until interrupted: `python -m crawlers.sample_site`."""

import threading
from contextlib import suppress
from datetime import date, timedelta
from typing import Annotated

import typer

from crawlers.sample_site import SampleSite


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 0,
    day: Annotated[
        int, typer.Option(min=0, help="The day of the story that ended last night.")
    ] = 2,
) -> None:
    """Serve the invented sample site on loopback."""
    first_day = date.today() - timedelta(days=day + 1)  # noqa: DTZ011
    with SampleSite(first_day, port=port) as site, suppress(KeyboardInterrupt):
        site.advance_to(day)
        print(f"The sample site is at {site.url}/ (Ctrl-C stops it). To follow it:")
        for source in site.sources():
            own = " --own" if source.is_own else ""
            print(f"  reelpulse watch add {source.url} --site {source.site}{own}", flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    typer.run(serve)

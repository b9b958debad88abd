"""The demo: the real nightly DAG, over a few simulated nights of the bundled sample site."""

import os
import shutil
from datetime import datetime, time, timedelta

from crawlers.sample_site import QUICK_SETTINGS, SampleSite
from ml.topics.knowledge.loading import DEMO_KNOWLEDGE, load, sources_at
from reelpulse.output import stderr
from reelpulse.runs.follow import run_night, run_optional_stages
from reelpulse.runs.launch import launcher
from reelpulse.services.home import stop_everything
from reelpulse.services.stores import start_stores
from reports.overview import Overview, read_overview
from storage.errors import ReelpulseError
from storage.settings import Settings
from storage.watchlist import watch

NIGHT_COUNT = 3
_RUN_TIME = time(0, 30)
# Marks a folder that the demo made, and so may delete.
_MARKER = ".reelpulse-demo"


def enter_empty_demo_home() -> Settings:
    """Point this process and its children at a home of their own, and at no user's servers."""
    user = Settings()
    for name in [name for name in os.environ if name.upper().startswith("REELPULSE_")]:
        del os.environ[name]
    chosen = {
        **QUICK_SETTINGS,
        "home": user.folder() / "demo",
        "cache_dir": user.cache_dir,
        "browser": user.browser or "",
    }
    os.environ.update({f"REELPULSE_{name.upper()}": str(value) for name, value in chosen.items()})
    settings = Settings()
    marker = settings.folder() / _MARKER
    if marker.exists():
        stop_everything(settings)
        shutil.rmtree(settings.home)
    elif any(settings.home.iterdir()):
        raise ReelpulseError(f"The demo needs {settings.home}, which holds other files: move them.")
    (settings.folder() / _MARKER).touch()
    return settings


def simulate_nights(settings: Settings) -> Overview:
    first_day = datetime.now(settings.timezone).date() - timedelta(days=NIGHT_COUNT)
    try:
        start_stores(settings)
        load(settings.folder("topics"), sources_at([DEMO_KNOWLEDGE]))
        with SampleSite(first_day=first_day) as site, launcher(settings) as runs:
            for source in site.sources():
                watch(settings, source)
            for night in range(NIGHT_COUNT):
                day = first_day + timedelta(days=night)
                stderr.print(f"Night {night + 1} of {NIGHT_COUNT}: {day}")
                site.advance_to(night)
                as_of = datetime.combine(day + timedelta(days=1), _RUN_TIME, settings.timezone)
                run_night(settings, runs, as_of=as_of.isoformat())
            run_optional_stages(settings, runs)
        return read_overview(settings)
    finally:
        stop_everything(settings)

"""The dashboards and the long-running servers that benchmarks/interfaces.py times."""

import subprocess
from collections.abc import Iterator
from functools import partial

import psutil
from interfaces_trials import CommandError, Step, Trial
from timing import REELPULSE, environment

from reelpulse.services import airflow, superset
from reelpulse.services.daemon import family_of, kill_all
from reelpulse.services.stores import start_stores
from reelpulse.services.superset_assets import declared_dashboards
from storage.connections import owner_login, sqlalchemy_url
from storage.settings import Settings
from tests.dashboards.viewer import signed_in
from tests.servers import mongo_url_on, running_broker


def servers(trial: Trial) -> Iterator[Step]:
    settings = trial.settings
    yield trial.command("dashboards", unit="The home's first start")
    with signed_in(settings) as viewer:
        for slug in declared_dashboards():
            opening = partial(viewer.open, slug)
            yield Step(f"Dashboard: {slug}", opening, unit="Until every chart is drawn")
    superset.daemon(settings).stop()
    yield trial.command("dashboards", unit="A later start")
    superset.daemon(settings).stop()
    with running_broker(settings) as broker_url:
        yield Step("`worker`", partial(_start_worker, settings, broker_url), unit="Until ready")
    yield trial.command("up")
    yield trial.command("down")
    start_stores(settings)


def _start_worker(settings: Settings, broker_url: str) -> None:
    master = {
        "REELPULSE_BROKER_URL": broker_url,
        "REELPULSE_MASTER_URL": airflow.ui_url(settings),
        "REELPULSE_MONGO_URL": mongo_url_on(settings),
        "REELPULSE_POSTGRES_URL": sqlalchemy_url(owner_login(settings)).replace("+psycopg2", ""),
    }
    with psutil.Popen(
        [REELPULSE, "worker"],
        env=environment(settings.home) | master,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as worker:
        is_ready = any(b" ready." in line for line in worker.stdout)
        kill_all(family_of(worker))
    if not is_ready:
        raise CommandError("The worker ended before it was ready.")

"""The members' site, served by gunicorn."""

import os
import sys
from collections.abc import Iterable
from functools import partial
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication

from ml.cores import core_count
from portal.addresses import SERVER
from reelpulse.services.daemon import Daemon, is_listening
from storage.settings import Settings

# Each thread holds a connection to Postgres, which allows 100.
_MOST_WORKERS = 4
_THREADS = 3


def daemon(settings: Settings) -> Daemon:
    return Daemon(settings, SERVER)


def start(settings: Settings) -> None:
    server = daemon(settings)
    if server.is_running():
        return
    port = server.claim_port()
    options = [
        f"--bind={settings.listen_host}:{port}",
        f"--workers={core_count(_MOST_WORKERS)}",
        f"--threads={_THREADS}",
        # The port opens only once the site has loaded, and the workers share its memory.
        "--preload",
        "--no-control-socket",
        "--graceful-timeout=5",
    ]
    server.start(
        [sys.executable, "-P", "-m", "gunicorn", *options, f"{__name__}:application()"],
        env={**os.environ, "REELPULSE_HOME": str(settings.home)},
        cwd=settings.folder("run"),
    )
    server.wait_until(lambda: is_listening(port))


def application() -> WSGIApplication:
    """The site, joined to what it needs of the crawlers and of Airflow."""
    from django.core.handlers.wsgi import WSGIHandler
    from django.urls import reverse

    from crawlers.sites import identify
    from ml.text.terms import query_words
    from portal.bootstrap import start_django
    from reelpulse.runs.waking import wake

    start_django()
    from portal.exchange.views.support import WAKE
    from portal.forms import IDENTIFY

    # Load the views and the dictionary now, so that no first visitor waits for them.
    reverse("overview")
    query_words("预热")
    site = WSGIHandler()
    joints = {IDENTIFY: identify, WAKE: partial(wake, Settings(), "exchange")}

    def respond(environ: dict[str, Any], start_response: StartResponse) -> Iterable[bytes]:
        return site(environ | joints, start_response)

    return respond

"""One published warehouse, and Django in this process. Each test starts with no members."""

import os
import tempfile
from unittest.mock import patch

import django
import pytest
from django.conf import settings as django_settings
from django.db import connections
from django.test import override_settings

from portal.bootstrap import start_django
from reelpulse.services.stores import start_stores
from storage.connections import owner_login, portal_login, transaction
from storage.settings import Settings
from tests.portal.mailbox import Mailbox
from tests.portal.story import land_story
from tests.portal.windows import open_window, public_url  # noqa: F401
from tests.servers import mongo_url_on, postgres_url_on
from tests.studio import Studio

# The tests import models, so Django starts before there is a database. `warehouse` gives it one.
_home = tempfile.TemporaryDirectory()
_early = {
    "REELPULSE_HOME": _home.name,
    "REELPULSE_POSTGRES_URL": "host=/none user=none dbname=none",
}
with patch.dict(os.environ, _early, clear=True, DJANGO_SETTINGS_MODULE="portal.settings"):
    django.setup()


@pytest.fixture(scope="session")
def warehouse(mongo_server, postgres_server):
    """The variables that name a home with the story published in it."""
    from portal.settings import database

    variables = {
        "REELPULSE_HOME": _home.name,
        "REELPULSE_MONGO_URL": mongo_url_on(mongo_server),
        "REELPULSE_POSTGRES_URL": postgres_url_on(postgres_server),
    }
    with patch.dict(os.environ, variables):
        settings = Settings()
        start_stores(settings)
        land_story(studio := Studio(settings))
        studio.night()
        for alias, login in (("default", portal_login), ("owner", owner_login)):
            django_settings.DATABASES[alias].update(database(login(settings)))
        with override_settings(REELPULSE=settings):
            start_django()
    yield variables
    connections.close_all()


@pytest.fixture(autouse=True)
def site(warehouse, home, monkeypatch):
    """The home's settings, as the site has them."""
    for name, value in warehouse.items():
        monkeypatch.setenv(name, value)
    settings = Settings(public_url="http://localhost")
    with transaction(settings) as work:
        work.execute("""
            delete from app.corrections; delete from app.watchlist; delete from raw.run_failures;
            truncate app.portal_member, app.portal_entry, app.axes_accessattempt cascade
        """)
    hashers = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    with override_settings(REELPULSE=settings, PASSWORD_HASHERS=hashers):
        yield settings


@pytest.fixture
def mailbox(site, monkeypatch):
    """A real SMTP server on loopback, which the site is set to use."""
    with Mailbox() as server:
        for name, value in server.settings.items():
            setattr(site, name, value)
            monkeypatch.setenv(f"REELPULSE_{name.upper()}", str(value))
        yield server

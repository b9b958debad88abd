"""Starts Django for the home that the environment names."""

import os

import django
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connections
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock

from storage.formats import NewerFormatError
from storage.schema import admit_portal


def start_django() -> None:
    """Make the models importable, and bring the site's tables, role and sessions up to date."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
    django.setup()
    with FileLock(settings.REELPULSE.folder("run") / "site.lock"):
        _refuse_newer_tables()
        call_command("migrate", database="owner", verbosity=0, skip_checks=True)
        models = apps.get_models(include_auto_created=True)
        admit_portal(settings.REELPULSE, [model._meta.db_table for model in models])
    call_command("clearsessions")
    connections.close_all()


def _refuse_newer_tables() -> None:
    """Django itself passes over a migration that it does not know."""
    known = MigrationLoader(connections["owner"])
    if any(app == "portal" for app, _ in known.applied_migrations.keys() - known.disk_migrations):
        raise NewerFormatError("the members' tables")

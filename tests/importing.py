"""Imports a file in the test's own process."""

from crawlers.importers.importer import Importer
from crawlers.importers.options import ImportOptions
from storage.landing import LandingZone


def import_file(settings, path, options=None):
    with LandingZone(settings) as zone:
        return Importer(settings, zone).run(path, options or ImportOptions())

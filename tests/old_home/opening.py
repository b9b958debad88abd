"""Puts the saved home of an earlier release in place, exactly as that release left it."""

import gzip
import shutil
from pathlib import Path

from bson import json_util

from storage.connections import transaction
from storage.landing import LandingZone
from storage.settings import Settings

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/postgres.sql.gz"))


def lay_out(release=RELEASES[0]):
    """The databases must be empty. The watchlist names a site that is gone: crawl nothing."""
    settings = Settings()
    shutil.copy(release / "secrets.json", settings.folder())
    with transaction(settings) as work:
        work.execute(gzip.decompress((release / "postgres.sql.gz").read_bytes()))
    with LandingZone(settings) as zone, (release / "mongodb.jsonl").open(encoding="utf-8") as lines:
        for name, document in map(json_util.loads, lines):
            zone.database[name].insert_one(document)
    return settings

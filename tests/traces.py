"""Searches all that a home stores, knowing nothing of where things should be."""

from contextlib import suppress

from storage.connections import transaction
from storage.landing import LandingZone


def tables_as_text(settings, login=None):
    with transaction(settings, login) as work:
        work.execute("""
            select format('%I.%I', schemaname, tablename) from pg_tables
            where schemaname not in ('pg_catalog', 'information_schema')
        """)
        tables = {}
        for (name,) in work.fetchall():
            work.execute(f"select whole::text from {name} as whole")
            tables[name] = "\n".join(sorted(row for (row,) in work))
    return tables


def traces_of(settings, *texts):
    """The tables, collections and files that hold any of the texts."""

    def has_any(content):
        return any(text.encode() in content for text in texts)

    stored = tables_as_text(settings)
    with LandingZone(settings) as zone:
        for name in zone.database.list_collection_names():
            stored[name] = repr(list(zone.database[name].find()))
    places = {place for place, content in stored.items() if has_any(content.encode())}
    for path in settings.home.rglob("*"):
        with suppress(FileNotFoundError):  # A server may delete it meanwhile.
            if path.is_file() and has_any(path.read_bytes()):
                places.add(str(path.relative_to(settings.home)))
    return places

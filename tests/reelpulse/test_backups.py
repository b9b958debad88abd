"""A restored home gives the same answers and the same pseudonyms, and replaces nothing."""

import json
import sqlite3
import zipfile
from contextlib import closing
from functools import partial

import pytest

from crawlers.parsing import parse_page
from reelpulse.backups import warehouse
from reelpulse.backups.erasure_notes import leave_notes
from reelpulse.backups.restoring import restore_home
from reelpulse.backups.saving import save_home
from reelpulse.commands.backups import restore
from reelpulse.runs import erasing
from reelpulse.services.home import stop_everything
from reelpulse.services.stores import open_home
from storage import erasure
from storage.errors import ReelpulseError
from storage.landing import LandingZone
from storage.marts import declared_views
from storage.masking import Pseudonyms
from storage.settings import Settings
from tests.cli import reelpulse, rows
from tests.old_home.opening import lay_out
from tests.servers import mongo_url_on, postgres_url_on
from tests.studio import Studio
from tests.traces import tables_as_text, traces_of

KEPT_FILES = ["aspects.csv", "labels/我的.csv", "models/x/v1.npz", "sessions/a.json", "novel/a/b"]


@pytest.fixture
def original(mongo_url, postgres_url):
    lay_out()
    return open_home()


@pytest.fixture
def move_to(tmp_path, monkeypatch):
    """Point the commands at a new home, with embedded stores unless others are given."""

    def move(**urls):
        for name in ("postgres_url", "mongo_url"):
            monkeypatch.setenv(f"REELPULSE_{name.upper()}", urls.get(name, ""))
        monkeypatch.setenv("REELPULSE_HOME", str(tmp_path / "new home"))
        return tmp_path / "new home"

    yield move
    stop_everything(Settings())


def everything_in(settings):
    studio = Studio(settings)
    tables = tables_as_text(settings)
    del tables["raw.state"]  # It says when the last backup was made.
    views = {view.name for view in declared_views()} - {"freshness"}  # It reads the clock.
    as_text = "select whole::text from {} as whole order by 1"
    with LandingZone(settings) as zone:
        store = zone.database
        documents = {
            name: list(store[name].find().sort("_id")) for name in store.list_collection_names()
        }
    return {
        **tables,
        **{name: studio.sql(as_text.format(name)) for name in views},
        **documents,
        "pseudonym": Pseudonyms(settings).author_key("bilibili", "7"),
    }


def test_a_restored_home_is_the_same_home(original, home, move_to, tmp_path):
    for name in [*KEPT_FILES, "logs/run.log", "models/registry.lock"]:
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(name, encoding="utf-8")
    (home / "settings.toml").write_text("crawl_shards = 7")
    (home / "novel" / "loop").symlink_to(home)
    Studio(original).sql("create table sandbox.notes as select 'mine' as note")
    Studio(original).owner_sql("create view sandbox.forbidden as select * from raw.batches")
    with closing(sqlite3.connect(original.folder("superset") / "superset.db")) as charts:
        charts.executescript("pragma journal_mode = wal; create table charts as select 'pie'")
        backup = reelpulse("backup", cwd=tmp_path).stdout.strip()
    as_it_was = everything_in(original)
    assert (home / "settings.toml").stat().st_mode & 0o077 == 0
    assert "拍得真好" in as_it_was["marts.fct_comments"]
    assert next(row for row in rows("status") if row["part"] == "backup")["state"] == "ok"

    new_home = move_to()
    assert "part of sandbox is not restored" in reelpulse("restore", backup).stderr

    restored = Settings()
    assert everything_in(restored) == as_it_was
    assert restored.crawl_shards == 7
    assert [(new_home / name).read_text(encoding="utf-8") for name in KEPT_FILES] == KEPT_FILES
    assert not any((new_home / name).exists() for name in ("logs/run.log", "models/registry.lock"))
    with closing(sqlite3.connect(new_home / "superset" / "superset.db")) as charts:
        assert charts.execute("select * from charts").fetchall() == [("pie",)]
    Studio(restored).sql("drop table sandbox.notes")  # The analyst still owns it.
    assert [member["email"] for member in rows("members", "list")] == ["admin@example.com"]
    for private in (tmp_path / backup, new_home / "secrets.json", new_home / "sessions"):
        assert private.stat().st_mode & 0o077 == 0
    assert "is in use" in reelpulse("restore", backup, succeeds=False).stderr


def test_a_restore_spares_databases_in_use_and_can_be_tried_again(
    original, move_to, tmp_path, monkeypatch, postgres_url, postgres_server, mongo_server
):
    backup, as_it_was = save_home(original, tmp_path / "home.zip"), everything_in(original)
    move_to(postgres_url=postgres_url)
    with pytest.raises(ReelpulseError, match="The database at postgres_url is in use"):
        restore_home(backup)

    move_to(postgres_url=postgres_url_on(postgres_server), mongo_url=mongo_url_on(mongo_server))
    with monkeypatch.context() as halfway:
        halfway.setattr(warehouse, "migrate", lambda settings: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            restore_home(backup)
    with pytest.raises(ReelpulseError, match="run it again"):
        open_home()

    assert everything_in(restore_home(backup)[0]) == as_it_was == everything_in(original)


def test_a_restore_erases_again_whoever_was_forgotten_since(
    original, move_to, tmp_path, monkeypatch, postgres_server, mongo_server
):
    studio = Studio(original)
    erasure.request(original, erasure.Person(["a" * 24]))
    backup = save_home(original, tmp_path)
    erasure_id = erasure.request(original, erasure.writer_of(original, "90000002", None))
    leave_notes(original)
    # The run finds more of their posts, in batches that it has just loaded.
    studio.owner_sql(
        """
        insert into app.erased_posts
        select erasure_id, entity, platform, 'later', text_digest
        from app.erased_posts where erasure_id = %s
        """,
        erasure_id,
    )
    leave_notes(original)
    requests = """
        select requested_at, author_keys, post_id
        from app.erasures left join app.erased_posts using (erasure_id) order by 1, 3
    """
    asked_for = studio.owner_sql(requests)
    assert [post_id for *_, post_id in asked_for] == [None, "90000002", "later"]
    move_to(postgres_url=postgres_url_on(postgres_server), mongo_url=mongo_url_on(mongo_server))
    # tests/reelpulse/test_forget.py has the whole run.
    monkeypatch.setattr(erasing, "run_erasures", partial(erasure.clear, parse=parse_page))

    restore(backup)

    assert Studio(Settings()).owner_sql(requests) == asked_for
    assert traces_of(Settings(), "太贵了吧").isdisjoint({"pages", "raw.comments"})


def test_a_bad_backup_is_refused_before_anything_is_written(original, move_to, tmp_path):
    backup = save_home(original, tmp_path)
    whole, bad = backup.read_bytes(), tmp_path / "bad.zip"
    with zipfile.ZipFile(backup) as archive:
        manifest = json.loads(archive.read("manifest.json"))
    new_home = move_to()

    middle = len(whole) // 2
    for content in (b"", whole[:middle], whole[:middle] + bytes(8) + whole[middle + 8 :]):
        bad.write_bytes(content)
        with pytest.raises(ReelpulseError, match="damaged"):
            restore_home(bad)
    for change in ({"format_version": 99}, {"migrations": ["9999_future"]}):
        with zipfile.ZipFile(bad, "w") as archive:
            archive.writestr("manifest.json", json.dumps(manifest | change))
        with pytest.raises(ReelpulseError, match="A newer Reelpulse wrote this backup"):
            restore_home(bad)
    assert "There is no home" in reelpulse("backup", tmp_path, succeeds=False).stderr
    assert not new_home.exists()


def test_a_backup_overwrites_only_a_backup(original, home, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("mine")

    for place, cause in ((notes, "not a backup"), (home, "inside"), (notes / "x", "not written")):
        with pytest.raises(ReelpulseError, match=cause):
            save_home(original, place)

    assert notes.read_text() == "mine"
    assert save_home(original, save_home(original, tmp_path)).exists()

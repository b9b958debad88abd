import pytest

from reelpulse.services.stores import start_stores
from storage.errors import ReelpulseError
from storage.landing import FORMAT_VERSION, LandingZone
from storage.schema import migrate
from storage.settings import Settings


def test_an_upgrade_adds_what_a_mart_lacks_and_keeps_rows_and_views(studio):
    studio.owner_sql("""
        alter table marts.dim_videos drop column director cascade;
        insert into marts.dim_creators values ('bilibili', 'c1', '名字', true);
        update raw.state set value = 'an older project' where name = 'shaped_by'
    """)
    studio.sql("create view sandbox.mine as select name from dim_creators")

    migrate(studio.settings)

    assert studio.sql("select director from dim_videos") == []
    assert studio.sql("select * from mine") == [("名字",)]


def test_a_newer_warehouse_is_refused(studio):
    studio.owner_sql("insert into app.migrations (name) values ('9999_future')")

    with pytest.raises(ReelpulseError, match="A newer Reelpulse"):
        migrate(studio.settings)


def test_a_newer_landing_zone_is_refused(studio):
    studio.land()
    with LandingZone(studio.settings) as zone:
        zone.database.batches.update_many({}, {"$set": {"format_version": FORMAT_VERSION + 1}})

    with pytest.raises(ReelpulseError, match="A newer Reelpulse"):
        studio.load()


def test_a_home_with_another_hash_key_is_refused(stores, tmp_path):
    start_stores(stores)

    with pytest.raises(ReelpulseError, match="another hash key"):
        start_stores(Settings(home=tmp_path / "another"))

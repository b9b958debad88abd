"""Whatever happens between building a night and publishing it, readers lose nothing."""

import signal

import pytest

from plugins import night_steps
from reelpulse.services import postgres
from reelpulse.services.daemon import Daemon
from storage.errors import ReelpulseError
from storage.landing import LandingZone
from storage.schema import migrate
from storage.settings import Settings
from tests.studio import Studio, comment


@pytest.fixture
def studio_with_its_own_postgres(mongo_url):
    postgres.start(settings := Settings())
    migrate(settings)
    yield Studio(settings)
    postgres.daemon(settings).stop()


def test_a_night_that_loses_its_footing_publishes_nothing(
    studio_with_its_own_postgres, monkeypatch
):
    studio = studio_with_its_own_postgres
    studio.land(comment("1"))
    studio.night()
    last_good = studio.marts()
    studio.land(comment("2"))

    def crash_postgres():
        Daemon(studio.settings, "postgres", stop_signal=signal.SIGQUIT).stop()
        postgres.start(studio.settings)

    def change_the_zone():
        monkeypatch.setenv("REELPULSE_TIMEZONE", "Asia/Tokyo")

    for mishap in (crash_postgres, change_the_zone):
        with monkeypatch.context() as meanwhile:
            meanwhile.setattr(night_steps, "marts_gate", mishap)
            with pytest.raises(ReelpulseError, match="Nothing is lost"):
                studio.night()
        assert studio.marts() == last_good

    studio.night()
    assert studio.sql("select comment_id from fct_comments order by 1") == [("1",), ("2",)]


def test_batches_of_another_landing_zone_are_not_taken_for_loaded_ones(studio):
    studio.land(comment("1"))
    studio.load()
    with LandingZone(studio.settings) as zone:
        zone.database.client.drop_database(zone.database)
    studio.land(comment("2"))

    with pytest.raises(ReelpulseError, match="another landing zone"):
        studio.load()

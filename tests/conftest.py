"""Real servers, started once. Each test gets its own home and its own databases on them."""

import gc
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from reelpulse.services import mongodb, postgres
from storage.landing import LandingZone
from storage.schema import migrate
from storage.settings import Settings
from tests.servers import mongo_url_on, postgres_url_on

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"

# Importing Airflow writes files into its home, which must not be the developer's.
_airflow_home = tempfile.TemporaryDirectory()
os.environ["AIRFLOW_HOME"] = _airflow_home.name

# As in a real run: Airflow and dbt make millions of lasting objects.
gc.set_threshold(200_000)

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The longest go first, so that no core is left waiting for one at the end."""
    items.sort(key=lambda item: item.path.parent.name not in {"end_to_end", "faults"})


@pytest.fixture(scope="session")
def shared_data():
    """Real recordings and corpora, which are other people's and so are not in the repository."""
    if not SHARED_DATA.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"{SHARED_DATA} is missing")
    return SHARED_DATA


@pytest.fixture(scope="session", autouse=True)
def _no_settings_from_the_shell():
    for name in list(os.environ):
        if name.startswith("REELPULSE_") and name not in {
            "REELPULSE_CACHE_DIR",
            "REELPULSE_BROWSER",
        }:
            del os.environ[name]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the developer's own home."""
    monkeypatch.setenv("REELPULSE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def mongo_server(tmp_path_factory):
    host = Settings(home=tmp_path_factory.mktemp("mongodb"))
    mongodb.start(host)
    yield host
    mongodb.daemon(host).stop()


@pytest.fixture(scope="session")
def postgres_server(tmp_path_factory):
    host = Settings(home=tmp_path_factory.mktemp("postgres"))
    postgres.start(host)
    yield host
    postgres.daemon(host).stop()


@pytest.fixture
def mongo_url(mongo_server, monkeypatch):
    """Points the test's settings at an empty MongoDB database."""
    url = mongo_url_on(mongo_server)
    monkeypatch.setenv("REELPULSE_MONGO_URL", url)
    return url


@pytest.fixture
def postgres_url(postgres_server, monkeypatch):
    """Points the test's settings at an empty Postgres database."""
    url = postgres_url_on(postgres_server)
    monkeypatch.setenv("REELPULSE_POSTGRES_URL", url)
    return url


@pytest.fixture
def landing(mongo_url):
    with LandingZone(Settings()) as zone:
        yield zone


@pytest.fixture
def stores(mongo_url, postgres_url):
    """Settings for an empty landing zone and a migrated, empty warehouse."""
    settings = Settings()
    migrate(settings)
    return settings


@pytest.fixture
def studio(stores):
    from tests.studio import Studio

    return Studio(stores)

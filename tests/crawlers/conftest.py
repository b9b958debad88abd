import uuid

import pytest

from storage.connections import LOOPBACK, OWNER
from storage.vault import read_vault
from tests.crawlers.harness import Crawler


@pytest.fixture
def crawler(mongo_url):
    return Crawler()


@pytest.fixture(scope="module")
def shared_crawler(mongo_server, tmp_path_factory):
    """For a module whose tests all look at one crawl, and so start Chromium once."""
    vault = read_vault(mongo_server)
    server = f"{OWNER}:{vault.mongo_password}@{LOOPBACK}:{vault.ports['mongodb']}"
    url = f"mongodb://{server}/test_{uuid.uuid4().hex}?authSource=admin"
    return Crawler(home=tmp_path_factory.mktemp("home"), mongo_url=url)

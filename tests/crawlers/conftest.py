import pytest

from tests.crawlers.harness import Crawler
from tests.servers import mongo_url_on


@pytest.fixture
def crawler(mongo_url):
    return Crawler()


@pytest.fixture(scope="module")
def shared_crawler(mongo_server, tmp_path_factory):
    """For a module whose tests all look at one crawl, and so start Chromium once."""
    return Crawler(home=tmp_path_factory.mktemp("home"), mongo_url=mongo_url_on(mongo_server))

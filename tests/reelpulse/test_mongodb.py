import resource

from reelpulse.services import mongodb
from storage.settings import Settings

OPEN_FILES = resource.RLIMIT_NOFILE


def test_the_server_may_open_more_files_than_a_login_allows():
    settings, (_, most) = Settings(), resource.getrlimit(OPEN_FILES)
    resource.setrlimit(OPEN_FILES, (1024, most))

    mongodb.launch(settings)
    limits = mongodb.daemon(settings).process().rlimit(OPEN_FILES)
    mongodb.daemon(settings).stop()

    assert limits == (most, most)

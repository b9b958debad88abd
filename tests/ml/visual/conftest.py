import pytest

from ml.visual.encoder.runtime import Encoder
from ml.visual.footage import read_footage
from ml.visual.judge import Judge
from ml.visual.sightings import sight
from storage.settings import Settings


@pytest.fixture(scope="session")
def encoder():
    return Encoder(Settings())


@pytest.fixture(scope="session")
def judge():
    return Judge()


@pytest.fixture(scope="session")
def verdict_on(encoder, judge):
    return lambda path: judge.verdict(sight(read_footage(path), encoder))

import shutil
from fractions import Fraction

import av
import numpy as np
import pytest

from portal.exchange.transcoding import encode
from tests.clips import RATE, scene
from tests.portal.exchange.market import Trader


@pytest.fixture(autouse=True)
def _no_files_of_other_tests(site):
    shutil.rmtree(site.home / "exchange", ignore_errors=True)


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """Six seconds, so two segments, with a tone."""
    wave = np.sin(np.arange(6 * 48_000) / 17, dtype=np.float32) / 4
    tone = av.AudioFrame.from_ndarray(np.stack([wave, wave]), "fltp", "stereo")
    tone.sample_rate, tone.pts = 48_000, 0
    path = tmp_path_factory.mktemp("exchange") / "clip.mp4"
    with av.open(str(path), "w") as output:
        output.metadata["location"] = "+31.2304+121.4737/"
        encode(output, scene(1, size=(384, 216)), Fraction(RATE), 20, [tone])
    return path.read_bytes()


@pytest.fixture
def mei():
    return Trader("mei", "mei")


@pytest.fixture
def lan():
    return Trader("lan")


@pytest.fixture
def bo():
    return Trader("bo")


@pytest.fixture
def admin():
    return Trader("admin", is_admin=True)

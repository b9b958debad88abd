import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from ml.video.decoding import Clip
from ml.watermark.alignment import Suspect
from ml.watermark.marking import Marker, signs_of, thumbnail
from ml.watermark.reading import least_score, scores
from tests.clips import RATE, scene, write_clip

SECRETS = [str(number).encode() for number in range(300)]
FRAMES = scene(3, seconds=2, size=(384, 216))


def marked(secret, frames=FRAMES):
    return np.stack(list(map(Marker(secret).mark, frames)))


def named_in(frames, folder, original=FRAMES):
    """Whom a copy names after it is halved and encoded again."""
    small = [np.asarray(Image.fromarray(frame).reduce(2)) for frame in frames]
    with Clip(write_clip(folder / "leak.mp4", small, crf=28)) as clip:
        suspect = Suspect(clip.frames(RATE, 640))
    found = scores(suspect, np.stack(list(map(thumbnail, original[::3]))), SECRETS)
    return [number for number, score in enumerate(found) if score >= least_score(len(SECRETS))]


@pytest.mark.parametrize(
    "alter",
    [
        lambda frames: frames,
        lambda frames: frames[10:],
        lambda frames: frames[:, :, ::-1],
        lambda frames: frames[:, 8:-12, 20:-10],
        lambda frames: np.pad(frames, ((0, 0), (60, 60), (0, 0), (0, 0))),
        lambda frames: frames - frames // 5,
    ],
    ids=["whole", "cut", "mirrored", "cropped", "bars", "dimmed"],
)
def test_a_copy_names_its_secret_and_an_unmarked_one_nobody(alter, tmp_path):
    assert named_in(alter(marked(b"7")), tmp_path) == [7]
    assert named_in(alter(FRAMES), tmp_path) == []


def test_two_copies_averaged_name_both(tmp_path):
    blend = (marked(b"7") / 2 + marked(b"9") / 2).round().astype(np.uint8)
    assert named_in(blend, tmp_path) == [7, 9]


def test_real_clips_name_their_secret(shared_data, tmp_path):
    for name in ("bikes.mp4", "toy_frog.webm", "cups.mp4", "carphone.mp4"):
        with Clip(shared_data / "videos" / "distinct" / name) as clip:
            frames = [frame for frame, _ in zip(clip.frames(RATE, 640), range(24), strict=False)]
        assert named_in(marked(b"7", frames), tmp_path, frames) == [7], name
        assert named_in(frames, tmp_path, frames) == [], name


def test_the_mark_is_faint():
    error = np.square(marked(b"7") - FRAMES.astype(float)).mean()
    assert 10 * np.log10(255**2 / error) > 40


def test_the_pattern_of_a_secret_never_changes():
    # SHAKE-256 of nothing begins 46 b9.
    assert np.packbits(signs_of(b"")[0, :16] > 0).tobytes() == b"\x46\xb9"


@settings(max_examples=15)
@given(
    arrays(
        np.uint8, st.tuples(st.integers(1, 3), st.integers(2, 50), st.integers(2, 50), st.just(3))
    )
)
def test_any_frames_can_be_marked_and_unmarked_ones_name_nobody(frames):
    assert np.abs(marked(b"7", frames) - frames.astype(int)).max() <= 8
    found = scores(Suspect(frames), np.stack(list(map(thumbnail, frames))), SECRETS)
    assert all(score < least_score(len(SECRETS)) for score in found)

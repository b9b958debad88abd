"""Files as people really have them."""

import io
from unittest.mock import create_autospec

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image

from ml.video.decoding import Clip
from ml.video.limits import UnreadableMediaError
from ml.visual.craft import measure
from ml.visual.footage import MOST_KEYFRAMES, frames_at, read_footage
from tests.clips import scene, write_clip, write_sound
from tests.ml.visual.drawing import bar_chart, night_sky, saved

PICTURE = Image.fromarray(scene(0, seconds=0.1)[0])
TURNED = Image.Exif()
TURNED[ExifTags.Base.Orientation] = 6


def encoded(picture, kind):
    picture.save(file := io.BytesIO(), kind)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "picture", "options"),
    [
        ("cmyk.jpg", PICTURE.convert("CMYK"), {"quality": 95}),
        ("lossy.webp", PICTURE, {"quality": 95}),
        ("palette.gif", PICTURE, {}),
        ("alpha.png", PICTURE.convert("RGBA"), {}),
        ("rotated.jpg", PICTURE.rotate(90, expand=True), {"exif": TURNED, "quality": 95}),
        ("misnamed.mp4", PICTURE, {"format": "PNG"}),
        ("phone.jpg", PICTURE, {"format": "MPO", "save_all": True, "append_images": [PICTURE]}),
    ],
)
def test_a_picture_is_the_same_however_it_was_saved(tmp_path, name, picture, options):
    [frame], note = read_footage(saved(picture, tmp_path / name, **options))

    assert note is None
    assert np.abs(frame.pixels.astype(int) - np.asarray(PICTURE)).mean() < 6


def test_an_animated_gif_is_a_clip_and_other_animations_give_their_first_frame(tmp_path):
    later = {"save_all": True, "append_images": [night_sky(0)], "duration": [1000, 2000]}

    gif = read_footage(saved(bar_chart(0), tmp_path / "a.gif", **later))
    assert [frame.craft.brightness > 0.5 for frame in gif.frames] == [True, False]
    for name in ("a.webp", "a.png"):
        [frame], note = read_footage(saved(bar_chart(0), tmp_path / name, **later))
        assert frame.craft.brightness > 0.5
        assert "is animated" in note


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "is empty"),
        (b"<html>404</html>", "is not a known kind of picture or video"),
        (encoded(PICTURE, "JPEG")[:1500], "is cut short or damaged"),
        (encoded(Image.new("1", (9000, 9000)), "PNG"), "is 9000 x 9000"),
        (b"\0\0\0\x18ftypheic" + bytes(100), "is a HEIC picture"),
    ],
    ids=["empty", "page", "cut", "huge", "heic"],
)
def test_what_cannot_be_read_is_refused_by_name(tmp_path, content, reason):
    (path := tmp_path / "cover.jpg").write_bytes(content)
    with pytest.raises(UnreadableMediaError, match=f"cover.jpg {reason}"):
        read_footage(path)


def test_a_gif_that_breaks_off_in_its_second_frame_gives_its_first(tmp_path):
    first = PICTURE.resize((16, 9))
    path = saved(first, tmp_path / "a.gif", save_all=True, append_images=[first.rotate(180)])
    whole = path.read_bytes()
    start = whole.rindex(b",\0\0\0\0")
    for end in range(start, start + 10):
        path.write_bytes(whole[:end])
        assert read_footage(path).frames


def test_sound_alone_is_refused(tmp_path):
    with pytest.raises(UnreadableMediaError, match="has sound but no picture"):
        read_footage(write_sound(tmp_path / "song.mp4"))


@settings(max_examples=60)
@given(st.sampled_from(["JPEG", "PNG", "WEBP", "GIF", "AVIF"]), st.data())
def test_a_damaged_picture_is_read_or_refused_and_never_crashes(tmp_path_factory, kind, data):
    content = bytearray(encoded(PICTURE.resize((32, 18)), kind))
    place = data.draw(st.integers(0, len(content) - 1))
    content[place : place + data.draw(st.integers(0, 400))] = data.draw(st.binary(max_size=4))
    (path := tmp_path_factory.getbasetemp() / "damaged").write_bytes(content)
    try:
        frames = read_footage(path).frames
    except UnreadableMediaError:
        return
    assert np.isfinite([frame.craft for frame in frames]).all()


@settings(max_examples=30)
@given(st.integers(1, 640), st.integers(1, 640), st.sampled_from([0, 1, 255]))
def test_any_shape_of_picture_gets_measures_in_range(height, width, brightest):
    pixels = np.random.default_rng(0).integers(0, brightest + 1, (height, width, 3), np.uint8)
    assert all(0 <= value <= 1.001 for value in measure(pixels))


def test_a_long_clip_gives_eight_keyframes_that_can_be_fetched_again(tmp_path, monkeypatch):
    path = write_clip(tmp_path / "long.mp4", scene(0, seconds=16, size=(96, 54)))

    frames = read_footage(path).frames

    assert len(frames) == MOST_KEYFRAMES
    assert frames[0].seconds < 2.5 < 13 < frames[-1].seconds
    scale = create_autospec(Clip._scaled, side_effect=Clip._scaled)
    monkeypatch.setattr(Clip, "_scaled", scale)
    again = frames_at(path, [frame.seconds for frame in reversed(frames)], 640)
    assert np.array_equal(again, [frame.pixels for frame in reversed(frames)])
    assert scale.call_count <= 33


def test_a_clip_that_is_cut_short_is_scored_as_far_as_it_goes(tmp_path):
    whole = write_clip(tmp_path / "whole.mkv", scene(0)).read_bytes()
    (path := tmp_path / "cut.mkv").write_bytes(whole[: len(whole) // 2])
    assert "only a part was scored" in read_footage(path).note

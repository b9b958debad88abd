import io

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from ml.video.decoding import Clip
from ml.video.keyframes import read_keyframes
from ml.video.limits import Limits, UnreadableMediaError
from ml.video.pictures import read_picture
from tests.clips import scene, write_clip, write_sound

FRAMES = scene(1)


def keyframes(source, **options):
    return read_keyframes(source, **{"per_second": 2, "side": 192, "most": 100} | options)


def problem_of(source, **options):
    try:
        return keyframes(source, **options).problem
    except UnreadableMediaError as error:
        return error.problem


def is_like(found, expected):
    return found.shape == expected.shape and np.abs(found - expected.astype(int)).mean() < 6


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("clips") / "whole.mp4"
    return write_clip(path, FRAMES, options={"movflags": "faststart"})


@pytest.mark.parametrize("suffix", ["mp4", "mov", "mkv", "flv", "ts"])
def test_every_container_gives_the_same_keyframes_whatever_it_is_called(tmp_path, suffix):
    path = write_clip(tmp_path / f"a.{suffix}", FRAMES).rename(tmp_path / "http:片 %d.jpg")
    found = keyframes(path)
    assert is_like(found.pixels, FRAMES[::6])
    assert (found.duration_seconds, found.problem) == (pytest.approx(6, abs=0.1), None)


def test_an_open_file_is_read_and_left_open(clip):
    file = io.BytesIO(clip.read_bytes())
    assert is_like(keyframes(file).pixels, FRAMES[::6])
    assert not file.closed


@pytest.mark.parametrize("degrees", [90, 180, -90])
def test_a_phone_s_rotation_is_undone(tmp_path, degrees):
    stored = np.rot90(FRAMES, -degrees // 90, axes=(1, 2))
    path = write_clip(tmp_path / "a.mp4", stored, rotation=degrees)
    assert is_like(keyframes(path).pixels, FRAMES[::6])


def test_rare_colour_tags_stop_nothing(tmp_path):
    path = write_clip(tmp_path / "a.mp4", FRAMES, colorspace=10, color_trc=9, color_primaries=3)
    assert is_like(keyframes(path).pixels, FRAMES[::6])


def test_a_variable_frame_rate_gives_the_frame_on_show(tmp_path):
    path = write_clip(tmp_path / "a.mkv", FRAMES[::12], times=[0, 0.1, 0.2, 2.4, 2.9, 3.4])
    assert is_like(keyframes(path).pixels[:7], FRAMES[::12][[0, 2, 2, 2, 2, 3, 4]])


def test_black_bars_go_and_a_dark_side_stays(tmp_path):
    barred = write_clip(tmp_path / "a.mp4", np.pad(FRAMES, [(0, 0), (42, 42), (0, 0), (0, 0)]))
    assert keyframes(barred).pixels.shape[1:3] in {(106, 192), (108, 192)}
    night = write_clip(tmp_path / "b.mp4", np.pad(FRAMES, [(0, 0), (84, 0), (0, 0), (0, 0)]))
    assert keyframes(night).pixels.shape[1:3] == (192, 192)


@pytest.mark.parametrize("options", [{}, {"live": "1"}], ids=["stated length", "none"])
def test_a_long_clip_is_covered_in_longer_steps(tmp_path, options):
    found = keyframes(write_clip(tmp_path / "a.mkv", FRAMES, options=options), most=3)
    assert (len(found.pixels), found.per_second) == (3, pytest.approx(0.5, abs=0.01))


def test_what_is_no_whole_video_is_named(tmp_path, clip):
    def holding(name, content):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    whole, indexed_last = clip.read_bytes(), write_clip(tmp_path / "a.mp4", FRAMES).read_bytes()
    matroska = write_clip(tmp_path / "a.mkv", FRAMES).read_bytes()
    with holding("sparse.mp4", whole).open("r+b") as enormous:
        enormous.truncate(5 << 30)
    expected = {
        holding("empty.mp4", b""): "empty",
        holding("page.mp4", b"<html>Not found</html>"): "unreadable",
        holding("half.mp4", whole[: len(whole) // 2]): "truncated",
        holding("half.mkv", matroska[: len(matroska) // 2]): "truncated",
        holding("no index.mp4", indexed_last[:5000]): "truncated",
        write_sound(tmp_path / "song.m4a"): "audio_only",
        write_clip(tmp_path / "day.mkv", FRAMES[:2], times=[0, 86_400]): "too_large",
        tmp_path / "sparse.mp4": "too_large",
        tmp_path / "absent.mp4": "missing",
    }
    assert {path: problem_of(path) for path in expected} == expected
    assert problem_of(clip, limits=Limits(pixel_count=10_000)) == "too_large"
    assert problem_of(clip, limits=Limits(decoding_seconds=0)) == "too_slow"


def test_a_playlist_is_not_followed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_clip(tmp_path / "part.ts", FRAMES)
    lists = {
        "a.m3u8": "#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\npart.ts\n#EXT-X-ENDLIST\n",
        "b.mp4": "ffconcat version 1.0\nfile part.ts\n",
    }
    for name, text in lists.items():
        (tmp_path / name).write_text(text)
        with pytest.raises(UnreadableMediaError, match="not a known kind of video"):
            Clip(tmp_path / name)


@settings(max_examples=60, suppress_health_check=[HealthCheck.too_slow])
@given(st.lists(st.tuples(st.integers(0, 3000), st.integers(0, 255)), max_size=12))
def test_damage_gives_frames_or_a_named_problem(clip, damage):
    content = bytearray(clip.read_bytes())
    for place, value in damage:
        content[place] = value
    problem = problem_of(io.BytesIO(content), side=32)
    assert problem in {None, "truncated", "unreadable", "too_large"}


def test_a_picture_is_upright_and_on_white(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(FRAMES[0])).save(tmp_path / "a.jpg", exif=exif, quality=95)
    assert is_like(read_picture(tmp_path / "a.jpg", side=192), FRAMES[0])
    Image.new("RGBA", (400, 200)).save(tmp_path / "b.png")
    assert is_like(read_picture(tmp_path / "b.png", side=100), np.full((50, 100, 3), 255))
    Image.new("RGB", (9000, 2), "red").save(tmp_path / "strip.png")
    assert read_picture(tmp_path / "strip.png", side=100).shape == (1, 100, 3)
    (tmp_path / "c.jpg").write_bytes((tmp_path / "a.jpg").read_bytes()[:2000])
    with pytest.raises(UnreadableMediaError, match="cut short"):
        read_picture(tmp_path / "c.jpg", side=100)


def test_a_phone_s_largest_photo_is_read_and_other_pictures_keep_the_lower_limit(tmp_path):
    Image.new("L", (8160, 6120), 128).save(tmp_path / "a.jpg")
    assert read_picture(tmp_path / "a.jpg", side=400).shape == (300, 400, 3)
    Image.new("1", (8160, 6120)).save(tmp_path / "a.png")
    with pytest.raises(UnreadableMediaError, match="over 40,000,000 pixels"):
        read_picture(tmp_path / "a.png", side=400)
    with pytest.raises(UnreadableMediaError, match="over 1,000 pixels"):
        read_picture(tmp_path / "a.jpg", side=400, limits=Limits(jpeg_pixel_count=1000))

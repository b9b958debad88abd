from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from ml.duplicates.catalogue import Catalogue
from ml.duplicates.comparison import compare, swapped
from ml.duplicates.fingerprints import Fingerprint, fingerprint_of
from ml.duplicates.index import CodeIndex
from ml.duplicates.network import Network
from ml.duplicates.places import SHIPPED
from ml.duplicates.recipe import edits
from ml.video.keyframes import Keyframes
from tests import clips

HASHER = Network.load(SHIPPED)


@cache
def scene(seed, seconds=6, backdrop=None):
    return clips.scene(seed, seconds, (160, 90), backdrop)


def printed(*parts):
    """The fingerprint of scenes joined end to end, without the cost of a codec."""
    frames = np.concatenate(parts)
    blended = frames[: len(frames) // 3 * 3].reshape(-1, 3, *frames.shape[1:]).mean(axis=1)
    return fingerprint_of(Keyframes(blended.astype(np.uint8), 4, len(frames) / clips.RATE), HASHER)


@pytest.fixture(scope="module")
def catalogue():
    return Catalogue({seed: printed(scene(seed, 12)) for seed in range(4)})


@pytest.mark.parametrize(
    "edit",
    [
        *(edits.crop, edits.mirror, edits.logo, edits.subtitles, edits.blurred_frame),
        *(edits.titled_frame, edits.portrait_crop, edits.recolour, edits.tilt),
        edits.quarter_turn,
    ],
)
def test_an_edited_excerpt_is_found_and_located(catalogue, edit):
    step, frames = edit(np.random.default_rng(0)), scene(1, 12)[61:97]
    edited = [step(Image.fromarray(one), n / clips.RATE) for n, one in enumerate(frames)]

    (match,) = catalogue.matches(printed(edited))

    assert (match.key, match.is_mirrored) == (1, edit is edits.mirror)
    assert match.spans == [pytest.approx((0, 3, 5, 8), abs=0.5)]


@pytest.mark.parametrize("speed", [0.5, 1.5, 2])
def test_another_speed_is_followed(catalogue, speed):
    (match,) = catalogue.matches(printed(scene(2, 12)[np.arange(24, 96, speed).astype(int)]))

    assert match.spans == [pytest.approx((0, 6 / speed, 2, 8), abs=0.6)]


def test_each_piece_of_a_compilation_is_located(catalogue):
    pieces = scene(0, 12)[96:], scene(9, 3), scene(3, 12)[36:72], scene(0, 12)[12:48]

    spans = {match.key: match.spans for match in catalogue.matches(printed(*pieces))}

    assert spans == {
        0: [pytest.approx((0, 4, 8, 12), abs=0.5), pytest.approx((10, 13, 1, 4), abs=0.5)],
        3: [pytest.approx((7, 10, 3, 6), abs=0.5)],
    }


def test_an_excerpt_of_a_long_clip_with_fewer_keyframes_is_located():
    frames = clips.scene(7, 100, (96, 54))
    sparse = fingerprint_of(Keyframes(frames[::6], 2, 100), HASHER)

    assert compare(printed(frames[840:912]), sparse).spans == [
        pytest.approx((0, 6, 70, 76), abs=0.6)
    ]


def test_one_half_of_a_split_screen_is_found(catalogue):
    duet = np.concatenate([scene(9), scene(2, 12)[:72]], axis=2)

    assert [match.key for match in catalogue.matches(printed(duet))] == [2]


def test_blank_frames_match_nothing_and_hide_no_copy():
    black, white = np.zeros_like(scene(1)), np.full_like(scene(1), 255)

    assert compare(printed(black, white), printed(black, white)) is None
    assert compare(printed(scene(1), black, scene(2)), printed(scene(3), black, scene(4))) is None
    assert compare(printed(black, scene(1, 3), white), printed(scene(1, 3))).similarity > 0.9


def test_a_shared_intro_or_outro_is_no_match_and_hides_no_copy():
    intro, outro = scene(20, 4), scene(21, 3)
    channel = {seed: printed(intro, scene(seed, 4), outro) for seed in range(9)}
    cut = printed(intro, scene(8, 4)[:, :, ::-1], scene(30, 1))

    assert list(Catalogue(channel).matches_of([0])) == [(0, [])]
    assert Catalogue(channel).candidates(cut)[0] == 8


def test_two_takes_on_one_set_are_no_match():
    takes = [printed(scene(seed, backdrop=1)) for seed in (5, 6, 7)]

    assert compare(takes[0], takes[1]) is compare(takes[0], takes[2]) is None
    episodes = [printed(scene(20), scene(seed, 4, backdrop=1), scene(21, 3)) for seed in (5, 6)]
    assert compare(*episodes) is None


def test_a_still_picture_matches_only_where_it_is_the_whole_clip():
    card = scene(1)[:1].repeat(48, axis=0)

    assert compare(printed(card), printed(scene(2), card))
    assert not compare(printed(scene(3), card, scene(4)), printed(scene(2), card, scene(5)))


def test_the_order_of_a_pair_and_storing_it_change_nothing():
    whole, part = printed(scene(1, 12)), printed(scene(1, 12)[50:100])
    there, back = compare(whole, part), compare(Fingerprint.from_bytes(part.to_bytes()), whole)

    assert (there.similarity, there.spans) == (back.similarity, swapped(back.spans))


@settings(max_examples=25)
@given(st.integers(1, 12), st.integers(2, 60), st.integers(2, 60), st.integers(0, 255))
def test_any_shape_of_noise_is_compared_without_fault(count, height, width, brightest):
    pixels = np.random.default_rng(0).integers(0, brightest + 1, (count, height, width, 3))
    clip = fingerprint_of(Keyframes(pixels.astype(np.uint8), 4, count / 4), HASHER)

    for match in Catalogue({"itself": clip}).matches(clip):
        assert match.similarity <= 1
        assert all(0 <= second <= count / 4 for span in match.spans for second in span)


def test_an_index_too_large_to_scan_finds_a_clip_by_its_altered_codes():
    random = np.random.default_rng(0)
    codes = random.integers(0, 256, (3000, 40, 32), np.uint8)
    flips = np.packbits(random.random((40, 256)) < 0.15, axis=1)

    assert CodeIndex(list(codes)).ranked(codes[1234] ^ flips)[0] == 1234

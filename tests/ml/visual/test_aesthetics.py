from itertools import islice

import numpy as np
import pytest
from PIL import Image, ImageFilter

from ml.video.decoding import Clip
from ml.visual import faults
from ml.visual.craft import measure
from ml.visual.footage import read_footage
from ml.visual.motion import FRAMES_PER_SECOND, Motion, Tracker, summarise
from ml.visual.sightings import sight
from tests.clips import write_clip
from tests.ml.visual import spoiling

_SPECKS = np.random.default_rng(0).integers(0, 256, (45, 160, 1), np.uint8).repeat(3, axis=2)
PANORAMA = np.asarray(Image.fromarray(_SPECKS).resize((1280, 360), Image.Resampling.NEAREST))
VIEW = PANORAMA[:180, :320]
STILL = Motion()


def motion_of(frames):
    tracker = Tracker()
    for frame in frames:
        tracker.add(frame)
    return summarise(tracker.steps)


def faults_of(pixels, motion=STILL):
    return faults.named(faults.severities(measure(np.asarray(pixels, np.uint8)), motion))


def panned(steps):
    return [PANORAMA[:180, left : left + 320] for left in np.cumsum(steps)]


def test_each_fault_of_a_frame_is_named_and_a_sound_frame_has_none():
    red, green = VIEW * [1, 0.2, 0.2], VIEW * [0.6, 1, 0.1]
    hollow = red.copy()
    hollow[40:140, 70:250] = (128, 25, 25)

    assert faults_of(red) == []
    assert faults_of(spoiling.blurred([red.astype(np.uint8)], 0.01)[0]) == ["blurry"]
    assert faults_of(red * 0.2) == ["dark"]
    assert faults_of(VIEW) == ["dull"]
    assert faults_of(red * 0.15 + 210)[:2] == ["flat", "washed_out"]
    assert faults_of(np.hstack([red[:, :160], green[:, 160:]])) == ["clashing"]
    assert faults_of(hollow) == ["busy_edges"]


def test_a_sharp_subject_on_a_soft_background_is_depth_of_field_and_no_blur():
    portrait = np.array(Image.fromarray(VIEW).filter(ImageFilter.GaussianBlur(5)))
    portrait[45:135, 80:240] = VIEW[45:135, 80:240]

    assert measure(portrait).depth_of_field > 0.8 > 0.35 > measure(VIEW).depth_of_field
    assert "blurry" not in faults_of(portrait)


def test_shake_is_told_from_a_pan_a_cut_and_a_moving_subject():
    walking = [VIEW.copy() for _ in range(15)]
    for tick, frame in enumerate(walking):
        frame[60:120, 15 * tick : 15 * tick + 50] = 255
    # A clip of 25 frames a second, read at 15.
    uneven_pan = motion_of(panned([3, 6, 6] * 5))

    assert "shaky" in faults_of(VIEW, motion_of(spoiling.shaken([VIEW] * 15, 0.02)))
    assert uneven_pan.shake < 0.001
    assert uneven_pan.camera_speed == pytest.approx(5 * FRAMES_PER_SECOND / 320, rel=0.2)
    assert "rushed" in faults_of(VIEW, motion_of(panned([25] * 15)))
    assert motion_of(([VIEW] * 4 + [PANORAMA[180:, 600:920]] * 4) * 3).shake < 0.001
    assert motion_of(walking).shake < 0.001 < motion_of(walking).subject_motion


@pytest.mark.parametrize("name", ["butterfly.mp4", "dog_walk.mp4", "gnome_launching.mp4"])
def test_a_spoiled_clip_ranks_below_its_original(shared_data, tmp_path, verdict_on, name):
    """benchmarks/visual.py does this with every clip."""
    with Clip(shared_data / "videos/distinct" / name) as clip:
        frames = list(islice(clip.frames(FRAMES_PER_SECOND, 320), 30, 45))
    steady = spoiling.shaken(frames, 0)
    versions = {
        None: steady,
        "blurry": spoiling.blurred(steady, 0.01),
        "dark": spoiling.darkened(steady, 0.4),
        "shaky": spoiling.shaken(frames, 0.02),
    }

    verdicts = {
        fault: verdict_on(write_clip(tmp_path / "clip.mp4", version, FRAMES_PER_SECOND))
        for fault, version in versions.items()
    }

    original = verdicts.pop(None)
    for fault, verdict in verdicts.items():
        assert verdict.aesthetic_score < original.aesthetic_score
        assert fault in verdict.faults


def test_the_best_cover_is_the_one_sound_moment(tmp_path, encoder, judge):
    sound = (VIEW * [1, 0.5, 0.2]).astype(np.uint8)
    frames = [sound * 0] * 3 + [sound] * 3 + spoiling.blurred([sound], 0.02) * 3
    clip = write_clip(tmp_path / "clip.mp4", frames, rate=2)

    best, *others = judge.covers(sight(read_footage(clip), encoder))

    assert 1.5 <= best.seconds < 3
    assert all(other.verdict.faults for other in others if not 1.5 <= other.seconds < 3)

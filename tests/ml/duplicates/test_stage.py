"""Clips from their landing to the marts."""

import numpy as np
import pytest
from PIL import Image

from ml.duplicates import library, stage
from ml.duplicates.places import still_ticks, stills_folder
from ml.duplicates.stills import save_stills
from storage import batches
from storage.landing import LandingZone
from storage.media import MediaStore
from storage.media_landing import claim
from storage.records import Media
from tests import studio as records
from tests.clips import scene, write_clip, write_sound

FOOTAGE = scene(1, seconds=8)


def run(studio):
    steps = (stage.fingerprint_clips, stage.match_new_clips, stage.picture_matches)
    return [step(studio.settings) for step in steps]


def upload(studio, video_id, path, day=0, creator=None, views=100):
    file = MediaStore(studio.settings).put([path.read_bytes()])
    key = {"platform": "bilibili", "video_id": video_id, "observed_at": records.at(9)}
    batch_id = studio.land(
        records.video(**key, creator_id=creator or video_id, published_at=records.at(day)),
        records.counters(**key, view_count=views),
        Media(**key, kind="clip", **file._asdict()),
    )
    with LandingZone(studio.settings) as zone:
        claim(zone, zone.batches()[-1], file.digest)
    return batch_id


def test_copies_reach_the_marts_and_follow_undo_and_replay(studio, tmp_path, monkeypatch):
    def clip(name, frames):
        return write_clip(tmp_path / f"{name}.mp4", frames)

    whole = clip("whole", FOOTAGE)
    (tmp_path / "cut.mp4").write_bytes(whole.read_bytes()[:3000])
    first_batch = upload(studio, "first", clip("first", FOOTAGE[:, ::2, ::2]), 0, "mei", 1000)
    upload(studio, "hers again", whole, 1, "mei", 50)
    upload(studio, "same file", whole, 2, views=700)
    upload(studio, "other", clip("other", scene(2)))
    upload(studio, "blank", clip("blank", FOOTAGE * 0))
    upload(studio, "song", write_sound(tmp_path / "song.m4a"))
    upload(studio, "cut", tmp_path / "cut.mp4")
    assert run(studio) == [0, 0, 0]
    studio.night()

    assert run(studio) == [6, 3, 2]
    assert run(studio) == [0, 0, 0]
    statuses = "select video_id, status from video_media where status != 'matched' order by 1"
    assert studio.sql(statuses) == [
        ("blank", "blank"),
        ("cut", "truncated"),
        ("song", "audio_only"),
    ]
    clusters = """
        select video_id, copy_count, foreign_copy_count, taken_view_count from duplicate_clusters
    """
    assert studio.sql(clusters) == [("first", 2, 1, 700)]

    upload(studio, "excerpt", clip("excerpt", FOOTAGE[36:72]), 3, views=5)
    batches.discard(studio.settings, [first_batch])
    studio.night(replay=True)

    assert run(studio) == [1, 1, 2]
    assert studio.sql(clusters) == [("hers again", 2, 2, 705)]
    pairs = "select video_id, copy_video_id, (spans -> 0 ->> 'a_start')::float from duplicate_pairs"
    assert sorted(studio.sql(pairs)) == [
        ("hers again", "excerpt", 3),
        ("hers again", "same file", 0),
        ("same file", "excerpt", 3),
    ]
    assert len(MediaStore(studio.settings).digests()) == 6
    assert studio.owner_sql("select count(*) from raw.fingerprints") == [(6,)]
    assert len(list(stills_folder(studio.settings).iterdir())) == 2

    for module in (stage, library):
        monkeypatch.setattr(module, "version", lambda: "another")
    assert run(studio) == [6, 3, 0]
    assert len(studio.sql(pairs)) == 3


def test_a_clip_that_kills_the_decoder_or_is_missing_stops_no_other(studio, tmp_path, monkeypatch):
    store = MediaStore(studio.settings)
    content = write_clip(tmp_path / "a.mp4", FOOTAGE[:36]).read_bytes()
    fatal, sound, lost = (store.put([one]).digest for one in (b"fatal", content, content + b"\0"))
    store.remove(lost)
    studio.owner_sql("""
        insert into raw.batches (batch_id, opened_at, status, published_record_count)
        values (1, now(), 'published', 3)
    """)
    for digest in (fatal, sound, lost):
        insert = "insert into raw.media values (1, 0, 'p', %s, now(), 'clip', %s)"
        studio.owner_sql(insert, digest, digest)
    real = library.fingerprint
    monkeypatch.setattr(library, "fingerprint", lambda p: 1 / 0 if p.name == fatal else real(p))

    for _ in range(stage.MOST_ATTEMPTS):
        with pytest.raises(ZeroDivisionError):
            run(studio)
    run(studio)

    problems = "select digest, problem from raw.fingerprints"
    assert dict(studio.owner_sql(problems)) == {fatal: "unreadable", sound: None, lost: "missing"}
    store.put([content + b"\0"])
    assert run(studio)[:2] == [1, 1]


def test_stills_of_a_short_stretch_in_a_long_clip_come_from_that_stretch(tmp_path):
    times = [0, 601, 602, 603, 604, 1200]
    frames = [np.full((36, 64, 3), 40 * shade, np.uint8) for shade in range(1, 7)]
    clip = write_clip(tmp_path / "long.mkv", frames, times=times)
    span = {"a_start": 0, "a_end": 3, "b_start": 601, "b_end": 604}
    ticks = [*still_ticks([span], "b").values(), 10_000]
    *shared, past_the_end = paths = [tmp_path / f"{tick}.jpg" for tick in ticks]

    save_stills(clip, dict(zip(ticks, paths, strict=True)))

    assert [np.mean(Image.open(path)) for path in shared] == pytest.approx([80, 120, 160], abs=5)
    assert past_the_end.read_bytes() == b""

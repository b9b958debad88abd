"""From landed posters and comments to marts and predictions, with the real model."""

import io
import subprocess
import sys
from unittest.mock import patch

import pytest

from ml.visual.encoder.runtime import Encoder
from ml.visual.places import reactions_file, sightings_folder
from ml.visual.reactions.bayes import TooLittleDataError
from ml.visual.stage import score_media
from ml.visual.writing import Writer
from storage import batches, records
from storage.media import MediaStore
from tests import studio as invented
from tests.cli import invoke, rows
from tests.clips import scene, write_clip
from tests.ml.visual.drawing import bar_chart, night_sky, saved

SAID = {
    night_sky: ["真的好浪漫", "太浪漫了", "看着好治愈", "很喜欢"],
    bar_chart: ["讲得真专业，很实用", "非常实用", "好实用", "很喜欢"],
}
VIEWS = ("video_visuals", "video_covers", "video_reactions", "reaction_links")
IDLE_RUN = """
import sys
from ml.visual.stage import score_media
from storage.settings import Settings
assert score_media(Settings()) == 0
assert not {"numpy", "onnxruntime", "av"} & sys.modules.keys()
"""


def visual(*arguments):
    return rows("visual", *arguments, run=invoke)


def media(studio, video_id, content, kind="poster"):
    stored = MediaStore(studio.settings).put([content])
    when = invented.at(0)
    return records.Media(
        platform="bilibili", video_id=video_id, observed_at=when, kind=kind, **stored._asdict()
    )


def videos(studio, seeds):
    for draw, texts in SAID.items():
        for seed in seeds:
            video_id = f"{draw.__name__} {seed}"
            yield invented.video(video_id=video_id, title="太美好了")
            yield media(studio, video_id, saved(draw(seed), io.BytesIO(), format="PNG").getvalue())
            for number, text in enumerate(texts):
                yield invented.comment(f"{video_id} {number}", text, video_id=video_id)


def check_that_only_growth_or_an_erasure_teaches_again(studio):
    commented = "update marts.fct_video_sentiment set comment_count = comment_count + 1"
    lesson_counts = {
        f"{commented} where video_id = 'night_sky 0'": 0,
        "delete from raw.visual_reactions where digest < '4'": 0,
        commented: 1,
        "insert into app.erasures (author_keys, finished_at) values ('{}', now())": 1,
    }
    for change, count in lesson_counts.items():
        studio.owner_sql(change)
        with patch.object(Writer, "learn_reactions") as learn:
            score_media(studio.settings)
        assert learn.call_count == count, change


def test_a_night_is_scored_once_and_an_undo_takes_its_scores_and_lessons_away(
    studio, tmp_path, monkeypatch
):
    assert score_media(studio.settings) == 0
    clip = write_clip(tmp_path / "clip.mp4", scene(0, seconds=2)).read_bytes()
    studio.land(
        *videos(studio, [0]),
        media(studio, "night_sky 0", clip, "clip"),
        invented.video(video_id="broken"),
        media(studio, "broken", b"<html>"),
    )
    most_videos = studio.land(*videos(studio, range(1, 15)))
    studio.night()

    assert score_media(studio.settings) == 32

    visuals = (
        "select concepts_chinese[1], fused_sentiment, note from video_visuals where video_id = %s"
    )
    assert studio.sql(visuals, "bar_chart 3")[0][0].endswith("图表")
    assert {row[1] for row in studio.sql(visuals, "night_sky 0")} == {"positive"}
    assert "not a known kind" in studio.sql(visuals, "broken")[0][2]
    assert studio.sql("select video_id, rank from video_covers order by rank") == [
        ("night_sky 0", 1),
        ("night_sky 0", 2),
    ]
    likeliest = "select distinct left(video_id, 3), reaction from video_reactions"
    assert set(studio.sql(f"{likeliest} where rank = 1 and kind = 'poster'")) == {
        ("nig", "浪漫"),
        ("bar", "实用"),
    }
    assert ("chart",) in studio.sql("select concept from reaction_links where reaction = '实用'")
    subprocess.run([sys.executable, "-c", IDLE_RUN], check=True)

    sky, chart = (saved(draw(99), tmp_path / f"{draw.__name__}.png") for draw in SAID)
    assert visual("reactions", sky)[0]["reaction"] == "浪漫"
    assert visual("find", "實用", sky, chart)[0]["file"] == str(chart)
    assert visual("find", "浪漫", "--limit=1")[0]["video"].startswith("bilibili:night_sky")
    suggested = [row["comment"] for row in visual("suggest", sky)]
    assert suggested[:2] == ["真的好浪漫", "看着好治愈"]

    predicted = studio.sql(predictions := "select * from video_reactions order by 2, 3, 4")
    check_that_only_growth_or_an_erasure_teaches_again(studio)
    assert studio.sql(predictions) == predicted
    reactions_file(studio.settings).unlink()
    for stored in sorted(sightings_folder(studio.settings).iterdir())[:4]:
        stored.write_bytes(b"")
    assert score_media(studio.settings) == 0
    assert studio.sql(predictions) == predicted

    monkeypatch.setattr(Encoder, "embed", lambda *_: pytest.fail("It was embedded again."))
    batches.discard(studio.settings, [most_videos])
    studio.land(invented.video(1, video_id="bar_chart 0", title="太糟糕了，非常失望"))
    studio.night(replay=True)
    assert score_media(studio.settings) == 0

    assert [len(studio.sql(f"select from {view}")) for view in VIEWS] == [4, 2, 0, 0]
    assert studio.sql(visuals, "bar_chart 0")[0][1] == "negative"
    with pytest.raises(TooLittleDataError, match="there are 0"):
        visual("reactions", sky)
    store = MediaStore(studio.settings)
    in_use = {digest for (digest,) in studio.owner_sql("select digest from raw.media")}
    for digest in store.digests() - in_use:
        store.remove(digest)
    score_media(studio.settings)
    assert studio.owner_sql("select count(*) from raw.visual_files") == [(4,)]
    # The three that can be read, and the two that the commands saw.
    assert len(list(sightings_folder(studio.settings).iterdir())) == 5

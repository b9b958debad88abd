import os
import shutil
import subprocess
import sys

import pytest
from airflow.sdk.exceptions import AirflowSkipException
from PIL import Image

from dags.visual import score_pictures
from ml.visual import extra
from ml.visual.sightings import Sightings
from storage.errors import ReelpulseError
from storage.settings import Settings
from tests.cli import invoke, reelpulse, rows
from tests.clips import scene, write_clip
from tests.ml.visual.drawing import bar_chart, night_sky, saved


def test_each_file_of_a_folder_gets_a_row_and_a_bad_one_stops_no_other(tmp_path):
    (folder := tmp_path / "封面 2025").mkdir()
    (folder / "a broken.jpg").write_text("<html>")
    sky = saved(night_sky(0), folder / "b.PNG")
    write_clip(folder / "c.mp4", scene(0, seconds=1))
    shutil.copy(sky, folder / os.fsdecode("d封面.png".encode("gbk")))
    for stray in ("._b.png", "notes.txt"):
        (folder / stray).write_text("no picture")

    broken, picture, clip, copy = rows("visual", "score", folder, "--title", "好美的夜空")

    assert (broken["sentiment_score"], picture["note"]) == (None, None)
    assert "not a known kind of picture or video" in broken["note"]
    assert picture["file"] == str(sky)
    assert picture["fused_sentiment"] == "positive"
    assert len(picture["concepts"]) == len(picture["concepts_chinese"]) > 0
    assert 0 < clip["aesthetic_score"] < 1
    assert copy | {"file": None} == picture | {"file": None}


def test_covers_are_ranked_and_written_at_full_size(tmp_path):
    clip = write_clip(tmp_path / "trip.mp4", scene(0, seconds=2, size=(800, 450)))

    best, second = rows("visual", "covers", clip, "--out", tmp_path / "covers", run=invoke)

    assert best["aesthetic_score"] >= second["aesthetic_score"]
    with Image.open(
        tmp_path / f"covers/trip-cover-1-at-{best['offset_seconds']:.2f}s.jpg"
    ) as cover:
        assert cover.size == (800, 450)


@pytest.mark.parametrize(
    ("command", "file", "cause"),
    [
        ("score", "gone.jpg", "There is no"),
        ("score", "empty.jpg", "empty.jpg is empty"),
        ("score", "huge.png", "huge.png is 12000 x 9000"),
        ("reactions", "empty.jpg", "Reactions are learnt from your videos' posters and comments"),
    ],
)
def test_a_failure_is_one_line_and_no_rows(tmp_path, command, file, cause):
    (tmp_path / "empty.jpg").touch()
    if file == "huge.png":  # A phone's 108 megapixels, of which Pillow warns.
        saved(Image.new("1", (12000, 9000)), tmp_path / file)

    result = reelpulse("visual", command, tmp_path / file, "--format=csv", succeeds=False)

    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
    assert cause in result.stderr


def test_a_picture_is_embedded_once_whatever_its_name(tmp_path, encoder):
    first = Sightings(Settings(), encoder).of_file(saved(bar_chart(0), tmp_path / "a.png"))
    without_a_model = Settings(cache_dir=tmp_path, vision_model_dir=tmp_path)
    assert Sightings(without_a_model).of_file(saved(bar_chart(0), tmp_path / "b.png")) == first


def test_without_the_extra_the_stage_is_skipped_and_the_command_says_what_to_install(monkeypatch):
    monkeypatch.setattr(extra, "is_installed", lambda: False)

    with pytest.raises(AirflowSkipException, match="vision extra"):
        score_pictures()
    with pytest.raises(ReelpulseError, match=r"reelpulse\[vision\]"):
        invoke("visual", "score", ".")


def test_scoring_without_a_title_imports_no_text_model():
    imports = "import sys, ml.visual.judge, reelpulse.picture_files; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", imports], text=True).split()
    assert "ml.sentiment" not in loaded

import json
import shutil
from itertools import combinations
from pathlib import Path

import pytest

from ml.duplicates.recipe.corpus import clips_by_group
from tests.cli import reelpulse, rows
from tests.clips import scene, write_clip, write_sound


def test_bad_files_are_named_and_the_rest_are_matched(tmp_path, home):
    whole = write_clip(tmp_path / "原片.mkv", scene(1, 8))
    (folder := tmp_path / "found").mkdir()
    excerpt = write_clip(folder / "excerpt.MP4", scene(1, 8)[12:48])
    (folder / "cut.mkv").write_bytes(whole.read_bytes()[:-9000])
    (folder / "empty.mp4").touch()
    (folder / "notes.txt").write_text("No clip.")
    write_sound(folder / "song.mp4")
    with Path(shutil.copy(excerpt, folder / "enormous.mp4")).open("r+b") as enormous:
        enormous.truncate(5 << 30)

    result = reelpulse("duplicates", "find", whole, folder, whole, "--format=jsonl")

    pairs = {(row["a"], row["b"]): row for row in map(json.loads, result.stdout.splitlines())}
    assert len(pairs) == 3
    span = {"a_start": 1, "a_end": 4, "b_start": 0, "b_end": 3}
    assert pairs[str(whole), str(excerpt)]["spans"] == [pytest.approx(span, abs=0.3)]
    notes = [line.partition(":")[0] for line in result.stderr.splitlines()]
    assert notes[:-1] == [
        "Note (truncated)",
        "Skipped (empty)",
        "Skipped (too_large)",
        "Skipped (audio_only)",
    ]
    assert not home.exists()


def test_a_folder_without_clips_is_an_error(tmp_path):
    assert "No clip" in reelpulse("duplicates", "find", tmp_path, succeeds=False).stderr


def test_real_copies_are_paired_and_real_lookalikes_are_not(shared_data):
    """The quicker half of the real clips. benchmarks/duplicates.py takes them all."""
    names = "bikes bunny_burrow bunny_opening car_park carphone cars_overhead gnome_launching"
    names += " gnome_switching toy_elf toy_frog toy_pig toy_rabbit"
    groups = [clips_by_group(shared_data)[name] for name in names.split()]

    found = rows("duplicates", "find", *(path for group in groups for path in group))

    expected = {pair for group in groups for pair in combinations(map(str, group), 2)}
    assert {(row["a"], row["b"]) for row in found} == expected

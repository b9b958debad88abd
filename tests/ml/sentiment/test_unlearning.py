import pytest

from ml.sentiment import unlearning
from ml.sentiment.registry import Registry
from ml.sentiment.unlearning import unlearn
from tests.ml.sentiment.planted import promote

THEIRS, SHORT, OTHERS = "长颈鹿拍得实在太差了", "真难看", "这一期的配乐很好听"


def files_of(registry):
    return sorted(path.stem for path in registry.folder.glob("*.npz"))


@pytest.fixture
def registry(tmp_path):
    return Registry(tmp_path)


def test_the_champion_gives_way_to_the_last_that_never_met_them(registry, tmp_path):
    promote(registry, OTHERS)
    promote(registry, OTHERS, THEIRS)
    promote(registry, OTHERS, THEIRS, SHORT)
    registry.roll_back("v1")
    promote(registry, OTHERS, SHORT, domain="platform:douyin")
    registry.roll_back("v3")

    unlearn(tmp_path, [THEIRS, SHORT], were_labels=False)

    assert (registry.read().champion, files_of(registry)) == ("v1", ["v1", "v4"])
    assert registry.read().next_name() == "v5"
    registry.roll_back("v4")
    unlearn(tmp_path, [SHORT], were_labels=True)
    assert (registry.read().domains, files_of(registry)) == ({}, ["v1"])


def test_a_rollback_passes_over_a_deleted_model(registry, tmp_path):
    promote(registry, THEIRS)
    promote(registry, OTHERS)

    unlearn(tmp_path, [THEIRS], were_labels=False)

    assert (registry.read().champion, registry.roll_back()) == ("v2", "shipped")


def test_a_full_vocabulary_goes_by_what_it_could_have_read(registry, tmp_path, monkeypatch):
    monkeypatch.setattr(unlearning, "MAX_FEATURES", 5)
    promote(registry, OTHERS)
    promote(registry, OTHERS, domain="platform:douyin")

    unlearn(tmp_path, [THEIRS], were_labels=False)
    assert files_of(registry) == ["v1"]

    unlearn(tmp_path, [THEIRS], were_labels=True)
    assert (registry.read().champion, files_of(registry)) == ("shipped", [])

"""What the nights do after the sentiment champion changes."""

import numpy as np
import pytest

from ml.sentiment.linear import LinearModel
from ml.sentiment.registry import Entry, Registry
from ml.stage import accept_models
from ml.training_stage import challenge_by_domain
from storage.errors import ReelpulseError
from storage.labels import correct_comment
from tests.cli import reelpulse
from tests.dialects import ANIME, COOKING, PLAIN, invented_comments
from tests.studio import at, comment, danmaku, video

PRAISE, BLAME = "太好看了，超喜欢", "难看死了，垃圾"


def promote_a_model_that_hates_everything(settings, domain=None):
    registry = Registry(settings.models_dir)
    with registry.editing() as state:
        gloom = LinearModel(["好"], np.zeros((1, 3)), np.array([99.0, 0, 0]), is_normalised=False)
        gloom.save(registry.file_of("v1"))
        state.entries.append(Entry("v1", state.champion, at(0), "", "", domain))
        state.install("v1", domain)


def test_a_new_champion_rescores_the_newest_first_and_spares_corrections(studio, monkeypatch):
    studio.land(
        comment("new", PRAISE, posted_at=at(3)),
        comment("new, corrected", PRAISE, posted_at=at(2)),
        comment("old", PRAISE, posted_at=at(1)),
        danmaku("oldest", PRAISE, sent_at=at(0)),
    )
    studio.night()
    correct_comment(studio.settings, "new, corrected", None, "neutral")
    promote_a_model_that_hates_everything(studio.settings)
    monkeypatch.setenv("REELPULSE_RESCORE_LIMIT", "2")
    sentiments = """
        select array(select sentiment from fct_comments order by posted_at desc)
            || array(select sentiment from fct_danmaku)
    """

    studio.night()
    assert studio.sql(sentiments) == [(["negative", "neutral", "positive", "positive"],)]
    studio.night()
    assert studio.sql(sentiments) == [(["negative", "neutral", "negative", "negative"],)]
    assert studio.sql("select positive_count, negative_count from fct_video_sentiment") == [(0, 2)]

    assert studio.night() == 0
    assert len(studio.owner_sql("select distinct model_version from raw.scores")) == 1


def test_a_champion_that_shifts_the_classes_is_stopped_until_it_is_rolled_back_or_accepted(studio):
    studio.land(*(comment(str(n), f"第{n}集{(PRAISE, BLAME)[n % 2]}") for n in range(200)))
    studio.night()
    last_good = studio.marts()
    promote_a_model_that_hates_everything(studio.settings)

    with pytest.raises(ReelpulseError, match=r"new sentiment model moves a class.*rollback"):
        studio.night()
    assert studio.marts() == last_good

    Registry(studio.settings.models_dir).roll_back()
    assert studio.night() == 0

    Registry(studio.settings.models_dir).roll_back("v1")
    reelpulse("sentiment", "accept")
    studio.night()
    assert studio.sql("select distinct sentiment from fct_comments") == [("negative",)]


def test_a_category_gets_its_own_model_and_its_comments_say_so(studio):
    dialects = {"动画": ANIME, "美食": COOKING}
    written = {name: invented_comments(slang, 900, list(PLAIN)) for name, slang in dialects.items()}
    for name, (texts, _) in written.items():
        rows = [comment(f"{name}{n}", text, video_id=name) for n, text in enumerate(texts)]
        studio.land(video(video_id=name, title=name, category=name), *rows)
    studio.night()
    assert challenge_by_domain(studio.settings) == []

    labelled = list(zip(*written["美食"], strict=True))[:400]
    table = "\n".join(f"{text}\t{label}" for text, label in [("text", "label"), *labelled])
    (studio.settings.folder("labels") / "cooking.tsv").write_text(table, "utf-8")
    # The platform has those labels too, but a model of its own would score none of them.
    [category] = challenge_by_domain(studio.settings)
    assert category.startswith("category:美食: Promoted v1"), category

    accept_models(studio.settings)
    studio.night()
    models = "select distinct video_id, split_part(model_version, '-', 1) from fct_comments"
    assert set(studio.sql(models)) == {("动画", "deep"), ("美食", "v1")}
    assert studio.night() == 0

    assert Registry(studio.settings.models_dir).roll_back() == "shipped"
    category, platform = challenge_by_domain(studio.settings)
    assert "these very labels" in category
    assert platform.startswith("platform:bilibili: The champion stays. The source has 0")
    accept_models(studio.settings)
    studio.night()
    assert set(studio.sql(models)) == {("动画", "deep"), ("美食", "deep")}


def test_a_video_that_changes_category_gets_its_model_and_that_model_meets_the_gate(studio):
    promote_a_model_that_hates_everything(studio.settings, "category:美食")
    studio.land(*(comment(str(n), f"第{n}集{(PRAISE, BLAME)[n % 2]}") for n in range(200)))
    studio.night()
    assert studio.night() == 0

    studio.land(video(day=1, title="红烧肉", category="美食"))
    studio.night()
    with pytest.raises(ReelpulseError, match="new sentiment model moves a class"):
        studio.night()

    accept_models(studio.settings)
    studio.night()
    assert studio.sql("select distinct sentiment from fct_comments") == [("negative",)]

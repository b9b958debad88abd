"""The shipped models, on invented danmaku and on the test videos."""

import pickle
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.danmaku import denoiser as denoising
from ml.danmaku.denoiser import Remark
from ml.danmaku.loading import SHIPPED, find_model, load_denoiser, save_denoiser, version_of
from ml.danmaku.metrics import evaluate
from ml.danmaku.recipe import corpus
from ml.sentiment.recipe.corpora import Corpora
from storage.errors import ReelpulseError

COOKING = [
    f"{start}{dish}{end}"
    for start in ("这个", "师傅的", "刚出锅的")
    for dish in ("红烧肉", "糖醋鱼", "酱汁")
    for end in ("看着真香", "颜色好漂亮", "火候刚好", "要炖多久")
]
remarks = st.builds(
    Remark,
    st.text(max_size=12) | st.sampled_from(COOKING),
    st.integers(0, 2),
    st.none() | st.integers(0, 20_000) | st.integers(-(2**63), 2**63),
    st.none() | st.integers(1, 9),
)


@pytest.fixture(scope="module")
def default():
    return load_denoiser()


@pytest.fixture(scope="module", params=SHIPPED)
def shipped(request):
    return load_denoiser(SHIPPED[request.param])


def kitchen(pool=0):
    return [Remark(text, pool, 10_000 + 300 * number) for number, text in enumerate(COOKING)]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("正品球鞋低价出，加微信 shoes8866", "advert"),
        ("jdhfkjsdhfksjdf", "meaningless"),
        ("2026.3.14 打卡", "meaningless"),
        ("还有3个小伙伴你们好呀", "meaningless"),
        (" \u200b", "meaningless"),
        ("许愿明年考研一次上岸", "irrelevant"),
        ("前面刷屏的你们够了", "irrelevant"),
        ("哈哈哈哈哈", None),
        ("666", None),
        ("？？？", None),
        ("這紅燒肉也太香了吧", None),
        ("太咸了吧，难吃", None),
        ("this looks delicious", None),
    ],
)
def test_noise_is_flagged_with_its_reason(default, text, reason):
    assert default.judge([Remark(text, 0, 15_000), *kitchen()])[0].noise_reason == reason


def test_a_remark_is_likelier_noise_under_a_video_about_something_else(default):
    football = [Remark(f"{number}号这脚射门太漂亮了", 1, 300 * number) for number in range(60)]
    at_home, astray = (Remark("糖醋鱼的酱汁", pool, 15_000) for pool in (0, 1))

    first, second, *_ = default.judge([at_home, astray, *kitchen(), *football])

    assert second.noise_probability > 3 * first.noise_probability


def test_a_flood_neither_vouches_for_itself_nor_drowns_its_neighbours(default):
    flood = [Remark("加群 88776655 领资源", 0, 10_000 + number) for number in range(3000)]

    verdicts = default.judge([*kitchen(), *flood])

    assert [verdict.is_noise for verdict in verdicts] == [False] * len(COOKING) + [True] * 3000


@settings(max_examples=60)
@given(st.lists(remarks, max_size=12), st.randoms())
def test_a_verdict_depends_only_on_its_own_pool_in_any_order(shipped, given_remarks, chance):
    verdicts = dict(zip(given_remarks, shipped.judge(given_remarks), strict=True))
    own = [remark for remark in given_remarks if remark.pool == 0]
    chance.shuffle(own)

    for remark, verdict in zip(own, shipped.judge(own), strict=True):
        assert verdict == verdicts[remark]
        assert 0 <= verdict.noise_probability <= 1
        assert verdict.is_noise == (verdict.noise_probability > shipped.threshold)
        assert (verdict.noise_reason == "script") == remark.is_script


def test_working_in_steps_changes_no_verdict(default, monkeypatch):
    mixed = [remark for pool in range(4) for remark in kitchen(pool)[pool * 5 :]]
    random.Random(0).shuffle(mixed)
    at_once = default.judge(mixed)

    monkeypatch.setattr(denoising, "_ROWS_A_STEP", 20)

    assert default.judge(mixed) == at_once


def test_a_saved_model_judges_the_same_under_a_version_of_its_own(shipped, tmp_path):
    save_denoiser(shipped, tmp_path / "denoiser.npz")
    path = find_model(str(tmp_path))

    assert load_denoiser(path).judge(kitchen()) == shipped.judge(kitchen())
    assert version_of(path) not in map(version_of, SHIPPED.values())


def test_a_damaged_or_pickled_model_is_refused(tmp_path):
    path = tmp_path / "denoiser.npz"
    np.savez(path, threshold=np.array([{}], object))
    for content in (path.read_bytes(), b"", SHIPPED["linear"].read_bytes()[:9999], pickle.dumps(1)):
        path.write_bytes(content)
        with pytest.raises(ReelpulseError, match="damaged"):
            load_denoiser(path)


def test_a_model_of_other_features_is_refused(default, tmp_path):
    older = replace(default.model, weights=default.model.weights[:-1])
    save_denoiser(replace(default, model=older), tmp_path / "denoiser.npz")

    with pytest.raises(ReelpulseError, match="outdated"):
        load_denoiser(tmp_path / "denoiser.npz")


def test_on_the_test_videos_the_default_is_as_good_as_documented(default, shared_data):
    figures = evaluate(default, corpus.as_examples(corpus.test_lines(Corpora(shared_data))))

    assert figures.auc >= 0.84
    assert figures.good_removed <= 0.05

"""The page on which a member tries covers."""

import io

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from selectolax.lexbor import LexborHTMLParser

from ml.visual import extra
from ml.visual.bank import PairBank
from ml.visual.places import reactions_file
from ml.visual.reactions.bayes import ReactionModel
from ml.visual.reactions.stored import save_reactions
from portal import covers
from tests.clips import write_clip
from tests.ml.visual import spoiling
from tests.ml.visual.drawing import bar_chart, night_sky, saved
from tests.portal import people

HOSTILE_NAME = "<img src=x onerror=alert(1)>%(name)s.png"


@pytest.fixture(autouse=True)
def _prepared(site):
    covers.encoder()
    yield
    reactions_file(site).unlink(missing_ok=True)


def upload(name, picture):
    return SimpleUploadedFile(name, saved(picture, io.BytesIO(), format="PNG").getvalue())


def tried(client, *files, title=""):
    response = client.post("/cover/", {"uploads": files, "title": title})
    assert response.status_code == 200
    return LexborHTMLParser(response.text)


def test_pictures_are_ranked_with_advice_and_a_bad_one_is_named(site):
    kept = set(site.home.rglob("*"))
    dim = night_sky(0).point(lambda value: value // 5)
    files = [upload("dim.png", dim), upload(HOSTILE_NAME, night_sky(0))]
    broken = SimpleUploadedFile("broken.jpg", b"<html>")

    page = tried(people.browser(people.member()), *files, broken, title="好美的夜空")

    assert people.texts(page, ".cover h2 span") == [HOSTILE_NAME, "Looks best", "dim.png"]
    assert people.texts(page, ".cover .warning")[0].startswith("It is dark")
    assert people.texts(page, ".message.error")[0].startswith("broken.jpg cannot be read")
    assert people.texts(page, ".cover dt").count("With the title") == 2
    assert "too few posters with comments" in page.text()
    assert set(site.home.rglob("*")) == kept


def test_a_clip_offers_frames_and_is_told_of_its_shake_in_chinese(tmp_path):
    frames = spoiling.shaken([np.asarray(bar_chart(0))] * 30, 0.02)
    clip = SimpleUploadedFile("trip.mp4", write_clip(tmp_path / "a.mp4", frames, 15).read_bytes())

    page = tried(people.browser(people.member(), headers={"Accept-Language": "zh-CN"}), clip)

    assert len(page.css(".cover img")) == 2
    assert people.texts(page, ".message.info") == ["trip.mp4 · 镜头晃动：使用三脚架或稳定器。"]
    assert "图表" in page.css_first(".chips").text()


def test_comments_are_suggested_only_from_a_members_own_videos(site):
    links = np.zeros((len(PairBank().concept_names()), 1))
    save_reactions(site, ReactionModel(["喜欢"], np.ones(1), links, np.zeros(1)))

    mine, strangers = (
        tried(people.browser(member), upload("sky.png", night_sky(0)))
        for member in (people.member(), people.member("stranger", None))
    )

    assert people.texts(mine, ".reactions td")[0] == people.texts(strangers, ".reactions td")[0]
    assert ["喜欢" in text for text in people.texts(mine, ".voice")] == [True]
    assert people.texts(strangers, ".voice") == []


def test_too_many_files_or_none_are_refused():
    client = people.browser(people.member())
    seven = [SimpleUploadedFile("a.png", b"x") for _ in range(7)]

    assert people.texts(tried(client, *seven), ".error")[0].startswith("Up to 6 files")
    assert people.texts(tried(client), ".error") == ["This field is required."]
    assert (
        "a.png cannot be read" in tried(client, SimpleUploadedFile("a.png", b"x"), title="A").text()
    )


def test_without_the_extra_the_page_says_whom_to_ask(monkeypatch):
    monkeypatch.setattr(extra, "is_installed", lambda: False)
    page = people.page(people.browser(people.member()), "/cover/")
    assert "Ask your operator" in page.text()
    assert not page.css("input[type=file]")

"""`reelpulse forget` leaves nothing of a person, and nothing brings them back."""

import csv

import pytest

from crawlers.engine import crawl_shard
from crawlers.importers.options import ImportOptions
from crawlers.night import Night
from crawlers.parsing import parse_page
from crawlers.planning import plan_shards
from crawlers.sample_site import QUICK_SETTINGS
from crawlers.sample_site.model import SampleComment, SampleDanmaku
from ml.sentiment.registry import Registry
from reelpulse.backups.saving import save_home
from reelpulse.cli import app
from reelpulse.health import findings
from storage.erased import read_erased
from storage.errors import ReelpulseError
from storage.labels import correct_comment
from storage.landing import LandingZone
from storage.masking import Pseudonyms
from storage.settings import Settings
from tests.cli import reelpulse
from tests.crawlers.harness import FIRST_DAY, START, make_video, sample_site, video_source
from tests.importing import import_file
from tests.ml.sentiment.planted import promote
from tests.studio import Studio
from tests.traces import traces_of

THEM, OTHER = 7001, 7002
THEIR_WORDS = ["穿山甲", "猫头鹰", "长颈鹿", "北极熊", "梅花鹿"]
HEADER = ["comment_id", "user_id", "text", "like_count"]
EXPORTED = [
    ["90000001", THEM, "长颈鹿拍得太差了", 900],
    ["90000002", THEM, "好看", 0],
    ["90000003", OTHER, "好看", 0],
    ["90000004", THEM, "北极熊这一行被拒收", "many"],
]


def their_video():
    video = make_video(170001)
    flood = "穿山甲今天又来这里刷屏啦"
    video.comments += [SampleComment(80000001 + n, flood, THEM, START + 9 + n) for n in range(5)]
    video.comments += [SampleComment(80000009, "别刷了", OTHER, START + 60, 80000001, 80000001)]
    for number in range(60):
        text, user = ("猫头鹰太可爱了", THEM) if number < 30 else (f"第{number}次看", OTHER)
        second = 30 if user == THEM else 2 * (number - 30)
        video.danmaku.append(SampleDanmaku(70000000 + number, text, second * 1000, user, START + 9))
    return video


def write(path, lines):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(lines)
    return path


def test_a_forgotten_person_is_gone_and_stays_gone(stores, tmp_path):
    settings, video = Settings(**QUICK_SETTINGS), their_video()
    studio = Studio(settings, parse_page)
    key = Pseudonyms(settings).author_key("bilibili", str(THEM))

    def crawl(run_id):
        with sample_site(video) as site:
            night = Night(run_id, FIRST_DAY)
            (shard,) = plan_shards(settings, [video_source(site, video)], night)
            crawl_shard(settings, night, shard, read_erased(settings))

    def bring(lines):
        options = ImportOptions(platform="bilibili", video=video.bvid)
        return import_file(settings, write(tmp_path / "export.csv", lines), options)

    crawl("first")
    bring([HEADER, *EXPORTED])
    studio.night()
    correct_comment(settings, "90000001", None, "neutral")
    labelled = [["text", "label"], [EXPORTED[0][2], "negative"], ["好看", "positive"]]
    labels = write(settings.folder("labels") / "mine.csv", labelled)
    reelpulse("members", "add-admin", "admin@example.com", input="quiet river 77\n")
    reelpulse("members", "mail")
    bring([HEADER, ["90000005", THEM, "梅花鹿还没入库", 0]])
    assert traces_of(settings, *THEIR_WORDS) >= {
        *("pages", "raw.comments", "raw.danmaku", "raw.quarantine", "raw.wordings"),
        *("raw.danmaku_highlights", "marts.fct_danmaku_highlights", "marts.fct_floods"),
        *("marts.fct_recent_terms", "build.stg_texts", "app.portal_mail", "labels/mine.csv"),
    }
    trial = reelpulse("forget", "--comment=80000001", "--dry-run")
    assert "would erase 7 comment(s)" in trial.stderr

    promote(registry := Registry(settings.models_dir), EXPORTED[0][2])
    registry.roll_back()  # So that the scores before and after the replay have one model.
    save_home(settings, tmp_path)

    said = reelpulse("forget", f"--user={THEM}").stderr

    assert "Erased 8 comment(s) and 30 danmaku" in said
    assert "that had learnt from them: v1." in said
    assert "Warning" not in said
    assert not list(settings.models_dir.rglob("*.npz"))
    (note,) = tmp_path.glob("reelpulse-erasures-*/*.json")
    assert key in note.read_text()
    assert traces_of(settings, *THEIR_WORDS) == set()
    assert traces_of(settings, key) == {"app.erasures"}
    assert studio.owner_sql("select * from app.corrections") == []
    unused_scores = """
        select count(*) from raw.scores where text_hash not in (
            select md5(text)::uuid from raw.comments union select md5(text)::uuid from raw.danmaku
        )
    """
    assert studio.owner_sql(unused_scores) == [(0,)]
    assert labels.read_text("utf-8-sig").split() == ["text,label", "好看,positive"]
    others = [("80000009", "别刷了"), ("90000003", "好看")]
    assert studio.sql("select comment_id, text from fct_comments order by 1") == others
    assert studio.sql("select count(*) from fct_danmaku") == [(30,)]
    assert "erasure" not in {finding.part for finding in findings(settings)}
    without_them = studio.marts()

    with LandingZone(settings) as zone:  # Now the crawl reads everything again.
        zone.database.crawl_notes.drop()
        zone.database.crawl_videos.drop()
    crawl("second")
    bring([HEADER, *EXPORTED[::-1]])
    bring([["comment_id", "text"], *([line[0], line[2]] for line in EXPORTED[:3])])
    assert traces_of(settings, *THEIR_WORDS, key) == {"app.erasures"}
    studio.night(replay=True)

    assert traces_of(settings, *THEIR_WORDS, key) == {"app.erasures"}
    for name, published in studio.marts().items():
        if name not in {"fct_crawl_coverage", "fct_video_daily", "dim_videos", "fct_video_titles"}:
            assert published == without_them[name], name


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Name one person"),
        (["12345"], "is not an author key"),
        (["--user=12345"], "give --platform"),
        (["--comment=12345"], "No comment 12345 is loaded"),
    ],
)
def test_a_request_that_names_nobody_records_nothing(studio, arguments, cause):
    with pytest.raises(ReelpulseError, match=cause):
        app(["forget", *arguments])

    assert studio.owner_sql("select * from app.erasures") == []

"""Noise, timelines and highlights, night after night."""

from dataclasses import replace

from ml.danmaku import stage
from ml.danmaku.loading import load_denoiser, own_file, save_denoiser
from reports.overview import read_overview
from reports.page import write_report
from storage import batches
from tests.studio import comment, danmaku, video

CHATTER = ["这个厨房好干净", "刀工不错", "师傅的手真稳", "这锅看着很重"]
CHEERS = ["龙虾太好看了", "龙虾太好看了", "这龙虾真漂亮", "好大的龙虾，太棒了"]
ADVERT = "兼职日赚300，加微信abc12345"


def chatter(video_id):
    for second in range(0, 120, 2):
        text = CHATTER[second // 2 % 4]
        yield danmaku(f"{video_id} {second}", text, offset_ms=second * 1000, video_id=video_id)


def burst(name, texts, second, **fields):
    for number in range(40):
        offset_ms = second * 1000 + number * 70
        yield danmaku(f"{name} {number}", texts[number % len(texts)], offset_ms=offset_ms, **fields)


def staged_videos(studio):
    return studio.owner_sql("select distinct video_id from build.stg_danmaku order by 1")


def test_timelines_follow_danmaku_that_come_move_and_go(studio, tmp_path):
    studio.land(
        *chatter("v1"),
        *chatter("v2"),
        *burst("advert", [ADVERT], 31),
        danmaku("script", '[0,0,"1-1",4.5,"字"]', offset_ms=1000, mode=7),
        danmaku("untimed", "刀工真不错"),
        danmaku("wanderer", "龙虾来了", offset_ms=5000, video_id="900", part_id="900"),
    )
    cheers = studio.land(*burst("cheer", CHEERS, 81))
    studio.night()

    assert studio.sql("""
        select noise_reason, count(*) from fct_danmaku where is_noise group by 1 order by 1
    """) == [("advert", 40), ("script", 1)]
    assert studio.sql("""
        select offset_seconds, danmaku_count, noise_count, kept_count,
            positive_count + neutral_count + negative_count
        from fct_danmaku_timeline where video_id = 'v1' and offset_seconds in (1, 3, 32) order by 1
    """) == [(1, 1, 1, 0, 0), (32, 15, 14, 1, 1)]
    # The flood of adverts is as dense as the cheers, and is no highlight.
    assert studio.sql("""
        select video_id, rank, start_seconds, end_seconds, danmaku_count,
            typical_texts[1], keywords[1], net_sentiment > 0.5
        from fct_danmaku_highlights
    """) == [("v1", 1, 81, 84, 41, CHEERS[0], "龙虾", True)]
    write_report(read_overview(studio.settings), tmp_path / "report.html")
    assert f"「{CHEERS[0]}」" in (tmp_path / "report.html").read_text(encoding="utf-8")

    chance = "select noise_probability from fct_danmaku where danmaku_id = 'v1 80'"
    chance_before = studio.sql(chance)
    batches.discard(studio.settings, [cheers])
    studio.land(video(part_ids=["899", "900"]))
    studio.night()

    assert staged_videos(studio) == [("v1",)]
    assert studio.sql(chance) != chance_before
    assert studio.sql("select from fct_danmaku_highlights") == []
    assert studio.sql("select distinct video_id, part from fct_danmaku_timeline order by 1, 2") == [
        ("v1", 1),
        ("v1", 2),
        ("v2", 1),
    ]
    assert studio.night() == 0
    assert studio.night(replay=True) == 0


def test_a_new_model_judges_every_timeline_again_within_the_nightly_limit(studio, monkeypatch):
    studio.land(*chatter("v1"), *chatter("v2"))
    studio.night()
    judged = """
        select distinct video_id, split_part(noise_model_version, '-', 1), is_noise
        from fct_danmaku order by 1
    """
    assert studio.sql(judged) == [("v1", "linear", False), ("v2", "linear", False)]

    save_denoiser(replace(load_denoiser(), threshold=-1), own_file(studio.settings.models_dir))
    monkeypatch.setenv("REELPULSE_RESCORE_LIMIT", "10")
    studio.night()
    assert studio.sql(judged) == [("v1", "own", True), ("v2", "linear", False)]
    studio.night()
    assert studio.sql(judged) == [("v1", "own", True), ("v2", "own", True)]
    assert stage.mark_for_denoising(studio.settings) == 0


def test_a_night_without_danmaku_does_not_read_the_model(studio):
    path = own_file(studio.settings.models_dir)
    path.parent.mkdir(parents=True)
    path.write_text("no model")
    studio.land(comment("1"))

    assert studio.night() > 0

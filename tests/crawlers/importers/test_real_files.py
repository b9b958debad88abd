"""Files as other people's tools saved them."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from crawlers.importers.importer import Importer
from crawlers.importers.options import ImportOptions
from crawlers.importers.reading import records_in
from storage.errors import ReelpulseError
from storage.settings import Settings

SHANGHAI = ZoneInfo("Asia/Shanghai")


def records(path):
    return list(records_in(path, ImportOptions(), SHANGHAI))


@pytest.mark.parametrize(
    ("name", "platform", "read", "new", "refused"),
    [
        ("exports/bili_comments_danmaku_2026.xlsx", "bilibili", 4144, 4144, 0),
        ("exports/bili_danmaku_wangsqd_bom.csv", "bilibili", 600, 600, 0),
        ("exports/bili_har_utf8.csv", "bilibili", 1968, 1945 + 36, 0),
        ("exports/bili_jamesyu_gbk_2020.csv", "bilibili", 3000, 3000, 0),
        ("exports/douyin_gbk_2024.csv", "douyin", 10_002, 9764, 123),
        ("exports/mediacrawler_douyin_comments_2024.csv", "douyin", 2830, 2032, 7),
        ("exports/mediacrawler_douyin_contents_2024.csv", "douyin", 39, 32, 0),
        ("exports/ytdlp_youtube_metadata_only.info.json", "youtube", 1, 1, 0),
        ("douyin/comment_list_sokoko.json", "douyin", 20, 19, 1),
        ("../comments/bilibili_threads.tsv.gz", "bilibili", 99_160, 99_160, 0),
    ],
)
def test_exports_need_no_flag(shared_data, name, platform, read, new, refused):
    summary = Importer(Settings(), None).run(shared_data / "platforms" / name, ImportOptions())

    assert (summary.read_count, summary.new_count, summary.refused_count) == (read, new, refused)
    assert {site for site, _ in summary.videos} == {platform}
    assert {reason for _, reason in summary.refused} <= {"the text is empty"}


def test_another_sites_export_is_not_taken_for_ours(shared_data):
    with pytest.raises(ReelpulseError, match="Xiaohongshu"):
        records(shared_data / "platforms/exports/mediacrawler_xhs_comments_2025.csv")


def test_every_element_of_each_danmaku_pool(shared_data):
    paths = list((shared_data / "platforms/bilibili_danmaku").glob("*.xml"))

    assert len(paths) == 9
    for path in paths:
        assert len({item.danmaku_id for item in records(path)}) == path.read_bytes().count(b"<d ")


def test_a_pool_and_its_segments_agree(shared_data):
    folder = shared_data / "platforms/bilibili_danmaku"
    pool, first, second = (
        {
            item.danmaku_id: (item.video_id, item.text, item.offset_ms, item.sent_at)
            for item in records(folder / f"1660054944{ending}")
        }
        for ending in (".xml", "-0.pb", "-1.pb")
    )

    assert (len(first), len(second)) == (1283, 175)
    assert len(pool.items() & (first | second).items()) == 1198


def test_threads_and_times(shared_data):
    exports = shared_data / "platforms/exports"
    comments = records(exports / "bili_comments_danmaku_2026.xlsx")[1200:]
    tops = {comment.comment_id for comment in comments if not comment.parent_comment_id}
    danmaku = records(exports / "bili_danmaku_wangsqd_bom.csv")[0]

    assert len(tops) == 200
    assert {comment.root_comment_id for comment in comments} <= tops | {None}
    assert comments[0].posted_at == datetime(2026, 6, 26, 13, 2, 52, tzinfo=SHANGHAI)
    assert (danmaku.offset_ms, danmaku.sent_at) == (
        9000,
        datetime(2020, 8, 31, 0, 0, 47, tzinfo=UTC),
    )

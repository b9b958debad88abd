import pytest

from crawlers.importers.importer import Importer
from crawlers.importers.options import ImportOptions
from crawlers.parsing import parse_page
from storage.errors import ReelpulseError
from storage.landing import LandingZone
from storage.media import MediaStore
from storage.records import Media
from tests.importing import import_file

BVID = "BV1xx411c7mD"


@pytest.fixture
def land(stores, tmp_path):
    def land(name, content=b"frames", **options):
        (tmp_path / name).write_bytes(content)
        return import_file(stores, tmp_path / name, ImportOptions(**options))

    return land


def landed(settings):
    with LandingZone(settings) as zone:
        pages = [page for batch in zone.batches() for page in zone.pages(batch.batch_id)]
    return [one for page in pages for one in parse_page(page) if isinstance(one, Media)]


def test_the_video_comes_from_the_flag_the_name_or_an_earlier_import(land, stores):
    land("videos.csv", b"platform,video_id,title,view_count\ndouyin,v7,Tea,3\n")
    land("a.MP4", video=f"https://www.bilibili.com/video/{BVID}")
    land(f"茶 [{BVID}].jpg", b"picture")
    land("b.mov", video="v7")

    media = landed(stores)
    assert [(one.platform, one.video_id, one.kind) for one in media] == [
        ("bilibili", BVID, "clip"),
        ("bilibili", BVID, "poster"),
        ("douyin", "v7", "clip"),
    ]
    assert MediaStore(stores).path(media[1].digest).read_bytes() == b"picture"
    with pytest.raises(ReelpulseError, match="add --video"):
        land("holiday.mp4")


def test_a_file_lands_again_only_if_another_replaced_it(land):
    contents = (b"first", b"first", b"second", b"first")

    assert [land("a.mp4", one, video="v").new_count for one in contents] == [1, 0, 1, 1]


def test_an_empty_or_enormous_file_is_recorded_and_not_stored(land, stores, tmp_path):
    with pytest.raises(ReelpulseError, match="is empty"):
        land("a.mp4", b"", video="a")
    with (tmp_path / "b.mp4").open("wb") as file:
        file.truncate(5 << 30)
    with pytest.raises(ReelpulseError, match="is larger than"):
        import_file(stores, tmp_path / "b.mp4", ImportOptions(video="b"))

    assert [one.problem for one in landed(stores)] == ["empty", "too_large"]
    assert MediaStore(stores).digests() == set()


def test_one_command_gives_a_video_only_one_clip(stores, tmp_path):
    for name in ("a.mp4", "b.mp4"):
        (tmp_path / name).write_text(name)
    importer, options = Importer(stores, None), ImportOptions(video="v")
    importer.run(tmp_path / "a.mp4", options)

    with pytest.raises(ReelpulseError, match="would replace"):
        importer.run(tmp_path / "b.mp4", options)

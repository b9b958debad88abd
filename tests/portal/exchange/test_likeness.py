"""Duplicates among the uploads, and copies among what was collected."""

import numpy as np
import pytest

from ml.duplicates.stage import fingerprint_clips
from portal.exchange import processing
from portal.exchange.models import Stage, Work
from portal.models import Mail
from storage.connections import transaction
from storage.errors import ReelpulseError
from storage.media import MediaStore
from tests.clips import scene, write_clip
from tests.portal.exchange.market import TERMS, events_of
from tests.portal.people import texts


@pytest.fixture(scope="module")
def excerpt(tmp_path_factory):
    """Most of the `clip`, at half its size."""
    path = tmp_path_factory.mktemp("likeness") / "excerpt.mp4"
    return write_clip(path, scene(1, size=(384, 216))[12:, ::2, ::2]).read_bytes()


def test_a_duplicate_of_another_members_work_is_held_for_review(
    mei, lan, bo, admin, clip, excerpt, tmp_path
):
    original = mei.publish(clip, title="Original")
    held = lan.publish(excerpt, title="Taken")
    assert (held.stage, held.resembles) == (Stage.HELD, original)
    assert held.shared_seconds == pytest.approx(5, abs=1)
    assert bo.get("work-preview", held).status_code == 404
    assert "not in the catalogue" in lan.post("make-offer", held, **TERMS).text
    assert lan.post("release", held).status_code == 403
    processing.settle()
    assert Mail.objects.get(member=admin.member).subject == "An upload waits for your review"
    assert texts(admin.page("review"), ".name") == ["Taken", "Original"]

    assert mei.publish(excerpt, title="Her own cut").stage == Stage.LISTED
    other = write_clip(tmp_path / "other.mp4", scene(8, seconds=3)).read_bytes()
    assert bo.publish(other, title="Unrelated").stage == Stage.LISTED

    admin.post("release", held)
    assert "decided already" in admin.post("release", held, refuse="").text
    assert "Taken" in texts(bo.page("exchange"), ".work b")
    # Once approved it is guarded like any other, against the owner of what it resembled too.
    assert mei.publish(excerpt).resembles == held


def test_an_exclusive_licence_covers_the_same_clip_uploaded_again_but_no_other_episode(
    mei, lan, bo, tmp_path
):
    first, second = (np.vstack([scene(1, 3), scene(seed, 5)]) for seed in (8, 9))
    work, again, episode = (
        mei.publish(write_clip(tmp_path / "a.mp4", frames).read_bytes())
        for frames in (first, first[12:], second)
    )
    waiting = bo.ask(offer := mei.offer(again, is_exclusive=True))

    mei.license(work, lan, is_exclusive=True)

    assert events_of(waiting) == ["requested", "refused"]
    assert "Under an exclusive licence" in bo.page("work", again).text()
    assert "is under an exclusive licence" in bo.post("ask", offer).text
    assert mei.license(episode, bo, is_exclusive=True).state == "active"
    mei.settle(theirs := lan.ask(offer), "accept")
    assert theirs.state == "active"


def test_fingerprints_of_an_older_version_are_taken_again(mei, lan, admin, clip, excerpt):
    mei.publish(clip).files.fingerprint.write([b"of another version"])
    Work.objects.update(fingerprint_version="0")
    held = lan.publish(excerpt)
    assert held.stage == Stage.HELD
    admin.post("release", held, refuse="")
    assert not held.files.folder.exists()
    assert "another member’s work. · By an administrator" in lan.page("record").text()


def test_a_work_whose_files_are_lost_holds_back_no_other(mei, lan, clip, excerpt, collect):
    (lost := lan.publish(excerpt)).files.remove()
    work = mei.publish(clip)
    assert work.stage == Stage.LISTED
    collect("secret", excerpt)
    with pytest.raises(ReelpulseError, match=f"{lost.pk}/fingerprint is missing"):
        processing.report_copies()
    assert "Copies found elsewhere" in mei.page("work", work).text()


@pytest.fixture
def collect(site):
    """Gives a published video a clip, as a crawl and the duplicates DAG would."""

    def collect_one(video_id, content):
        with transaction(site) as work:
            work.execute(
                """
                insert into raw.media
                    (batch_id, position, platform, video_id, observed_at, kind, digest)
                select min(batch_id), -1, 'bilibili', %s, now(), 'clip', %s from raw.batches
                """,
                [video_id, MediaStore(site).put([content]).digest],
            )
        fingerprint_clips(site)

    yield collect_one
    with transaction(site) as work:
        work.execute("delete from raw.media where position = -1")


def test_a_collected_copy_is_reported_once_and_to_the_owner_alone(
    mei, lan, clip, excerpt, collect, tmp_path
):
    work = mei.publish(clip)
    collect("hit", clip)
    assert processing.report_copies() == 0, "her own video is no copy"
    collect("secret", excerpt)
    assert (processing.report_copies(), processing.report_copies()) == (1, 0)
    processing.settle()
    assert (
        "对手的新片" in Mail.objects.get(subject__startswith="Copy found", member=mei.member).text
    )
    assert "bilibili · secret · 0:05 in common" in mei.page("work", work).text()
    assert "对手" not in lan.page("work", work).text()

    collect("secret", write_clip(tmp_path / "other.mp4", scene(8, seconds=3)).read_bytes())
    processing.report_copies()
    assert "对手" not in mei.page("work", work).text()

"""The page of copies and their alerts, from real clips."""

import io
from datetime import UTC, datetime

import numpy as np
import pytest
from PIL import Image

from ml.duplicates import stage
from portal.links import link
from portal.mail.delivery import deliver
from portal.mail.results import queue_results
from portal.models import Alert, Digest
from storage.connections import transaction
from storage.media import MediaStore
from tests.clips import scene, write_clip
from tests.portal import people
from tests.portal.mailbox import text_of
from tests.portal.story import HIT, HOSTILE_TITLE

FOOTAGE = scene(1, seconds=8)


@pytest.fixture(autouse=True)
def _clips(site, tmp_path):
    """The rival mirrored the second half of Mei's hit, and Mei put one of her clips up twice."""
    again = scene(2, seconds=3)
    footage = {"hit": FOOTAGE, "secret": FOOTAGE[48:, :, ::-1], "usual1": again, "usual2": again}
    with transaction(site) as work:
        for video_id, frames in footage.items():
            file = MediaStore(site).put([write_clip(tmp_path / "a.mp4", frames).read_bytes()])
            work.execute(
                "insert into raw.media values (1, 0, 'bilibili', %s, now(), 'clip', %s, %s)",
                [video_id, *file],
            )
    for step in (stage.fingerprint_clips, stage.match_new_clips, stage.picture_matches):
        step(site)
    yield
    with transaction(site) as work:
        work.execute("delete from raw.media")


def test_a_copy_stands_beside_its_original_at_the_same_moments():
    client = people.browser(people.member())
    assert link("copies", v=HIT) in client.get("/video/", {"v": HIT}).text

    theirs, own = people.page(client, "/copies/").css(".match")

    assert people.texts(theirs, "h2") == [HOSTILE_TITLE.replace("\r", ""), "对手的新片"]
    assert people.texts(theirs, ".badge")[1:] == ["Mirrored", "0:04–0:08", "0:00–0:04"]
    assert "9,876,543" in theirs.text()
    assert "Same owner" in own.text()
    stills = [client.get(image.attributes["src"]).getvalue() for image in theirs.css("img")]
    original, copy = (np.array(Image.open(io.BytesIO(one)), int) for one in stills[1::3])
    assert np.abs(original - FOOTAGE[72]).mean() < 6
    assert np.abs(original - copy[:, ::-1]).mean() < 6


def test_only_the_two_owners_see_a_pair():
    rival, stranger = (people.browser(people.member(name, name)) for name in ("rival", "stranger"))
    (pair,) = people.page(rival, "/copies/").css(".match")
    address = pair.css_first("img").attributes["src"]

    assert not people.page(stranger, "/copies/").css(".match")
    assert stranger.get(address).status_code == 404
    assert rival.get(address.replace("secret", "usual1")).status_code == 404
    assert rival.get("/copies/", {"v": HIT}).status_code == 404


def test_the_earlier_upload_s_owner_is_told_once(site, mailbox):
    for name in ("mei", "rival"):
        people.member(name, name, digest=Digest.OFF)
    queue_results(datetime.now(UTC))
    with transaction(site) as work:  # As when a new model finds the same pair on another day.
        work.execute("update raw.clip_matches set found_at = now() + interval '2 days'")
    queue_results(datetime.now(UTC))
    deliver()

    told = Alert.objects.filter(kind="copy").values_list("member__name", "video_id")
    assert list(told) == [("mei", "hit")]
    (message,) = mailbox.to("mei@example.com", "alerts")
    assert "“对手的新片” by 对手频道 shares footage" in text_of(message)
    assert link("copies", v=HIT) in text_of(message)

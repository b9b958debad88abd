"""Only a live licence gives the key or the clear work, and a download names its licensee."""

import re
from contextlib import closing
from unittest.mock import patch

import numpy as np
import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from django.db import DatabaseError, connection
from django.test import override_settings
from django.urls import reverse
from PIL import Image

from portal.exchange import deals, processing, tracing, urls
from portal.exchange.models import Entry, Licence, Work
from portal.models import Status
from portal.settings import database
from reelpulse.backups.restoring import restore_home
from reelpulse.backups.saving import save_home
from storage.connections import portal_login
from storage.errors import ReelpulseError
from tests.cli import invoke, rows
from tests.clips import scene, write_clip
from tests.portal import people
from tests.portal.exchange.market import Trader, events_of, frames_in, run_out, stored_files
from tests.servers import mongo_url_on, postgres_url_on


@pytest.fixture
def work(mei, clip):
    return mei.publish(clip)


def every_url(patterns, known):
    """A new address joins itself."""
    for pattern in patterns:
        if nested := getattr(pattern, "url_patterns", None):
            yield from every_url(nested, known | pattern.pattern.converters.keys())
        else:
            yield pattern.name, known | pattern.pattern.converters.keys()


def walk(browser, licence):
    """The names of the addresses that answer, with their content."""
    ids = {"work_id": licence.work.pk, "licence_id": licence.pk, "offer_id": licence.offer.pk}
    answers = {}
    for name, parts in every_url(urls.urlpatterns, set()):
        response = browser.get(reverse(name, kwargs={part: ids.get(part, 0) for part in parts}))
        if response.status_code == 200:
            answers[name] = response.getvalue()
    return answers


def halved(content, path):
    small = [np.asarray(Image.fromarray(frame).reduce(2)) for frame in frames_in(content)]
    return write_clip(path, small, crf=28)


def test_without_a_live_licence_no_url_gives_the_key_or_the_clear_work(work, mei, lan, bo, admin):
    guarded = {"playlist", "segment", "stream-key", "download"}
    key = work.files.stream_key.read()
    live = mei.license(work, lan, right="download")
    ended = {name: Trader(name) for name in ("revoked", "expired", "suspended")}
    theirs = {name: trader.ask(live.offer) for name, trader in ended.items()}
    for licence in theirs.values():
        mei.settle(licence, "accept")
    processing.mark_copies()
    mei.settle(theirs["revoked"], "revoke")
    waiting = bo.ask(live.offer)
    run_out(theirs["expired"])
    ended["suspended"].member.change(status=Status.SUSPENDED)

    walks = [(ended[name].browser, licence) for name, licence in theirs.items()]
    walks += [(bo.browser, waiting), (people.browser(), live)]
    walks += [(trader.browser, live) for trader in (bo, mei, admin)]
    for browser, licence in walks:
        answers = walk(browser, licence)
        assert not guarded & answers.keys()
        for content in answers.values():
            assert key not in content
            assert key.hex().encode() not in content
    assert not Entry.objects.filter(event__in=("key_released", "downloaded")).exists()

    answers = walk(lan.browser, live)
    assert guarded <= answers.keys()
    assert answers["stream-key"] == key
    assert events_of(live)[-2:] == ["key_released", "downloaded"]
    processing.settle()
    assert {path.name for path in work.files.folder.glob("copies/*")} == {
        str(live.pk),
        str(theirs["suspended"].pk),
    }


def test_nothing_stored_decodes_but_the_segments_do_with_the_key(work, mei, lan, site, clip):
    licence = mei.license(work, lan, right="download")
    processing.mark_copies()
    key = lan.get("stream-key", licence).content
    assert len(stored_files(site)) == 11
    for path in stored_files(site):
        assert len(frames_in(content := path.read_bytes())) == 0, path
        assert key not in content
        assert clip[5000:5032] not in content

    playlist = lan.get("playlist", licence).getvalue().decode()
    iv = bytes.fromhex(re.search(r'METHOD=AES-128,URI="key",IV=0x(\w+)', playlist)[1])
    segments = [lan.get("segment", licence, number).getvalue() for number in (0, 1)]
    cipher = Cipher(algorithms.AES(key), modes.CBC(iv))
    played = np.vstack([frames_in(cipher.decryptor().update(segment)) for segment in segments])
    assert np.abs(played - frames_in(clip).astype(int)).mean() < 3
    assert lan.get("segment", licence, 2).status_code == 404


def test_the_preview_is_short_small_and_stamped(work, lan, clip):
    content = lan.get("work-preview", work).content
    preview = frames_in(content)
    assert preview.shape == (36, 180, 320, 3)
    plain = np.asarray(Image.fromarray(frames_in(clip)[0]).resize((320, 180)), int)
    change = np.abs(preview[0] - plain)
    assert change[75:105, 80:240].mean() > 3 * change[75:105, :60].mean()
    assert b"mp4a" not in content
    part = lan.get("work-preview", work, headers={"Range": "bytes=10-19"})
    assert (part.status_code, part.content) == (206, content[10:20])


def test_a_licence_to_view_gives_no_download(work, mei, lan):
    licence = mei.license(work, lan)
    assert processing.mark_copies() == 0
    assert lan.get("download", licence).status_code == 404


def test_a_leaked_download_names_its_licensee_even_when_all_else_is_gone(
    work, mei, lan, bo, clip, site, tmp_path
):
    leaker = mei.license(work, lan, right="download")
    mei.settle(other := bo.ask(leaker.offer), "accept")
    processing.mark_copies()
    bo.get("download", other).getvalue()
    leak = halved(lan.get("download", leaker).getvalue(), tmp_path / "leak.mkv")

    (named,) = rows("exchange", "trace", leak, run=invoke)
    assert (named["email"], named["work"]) == ("lan@example.com", "Night market")
    assert tracing.trace(halved(clip, tmp_path / "unmarked.mp4")) == []
    assert tracing.trace(write_clip(tmp_path / "other.mp4", scene(5))) == []

    deals.delete_account(lan.member), deals.delete_account(mei.member)
    processing.settle()
    assert not Licence.objects.exists()
    assert stored_files(site) == {work.files.reference.path}
    assert [finding[:2] for finding in tracing.trace(leak)] == [("lan", None)]
    work.files.reference.path.unlink()
    with pytest.raises(ReelpulseError, match="is missing"):
        tracing.trace(leak)


def test_a_restored_home_plays_downloads_and_traces(
    work, mei, lan, site, tmp_path, monkeypatch, postgres_server, mongo_server
):
    licence = mei.license(work, lan, right="download")
    processing.mark_copies()

    def served():
        names = [("stream-key", licence), ("segment", licence, 1), ("work-preview", work)]
        return [lan.get(*name).getvalue() for name in [("download", licence), *names]]

    before = served()
    backup = save_home(site, tmp_path)
    monkeypatch.setenv("REELPULSE_HOME", str(tmp_path / "new home"))
    monkeypatch.setenv("REELPULSE_POSTGRES_URL", postgres_url_on(postgres_server))
    monkeypatch.setenv("REELPULSE_MONGO_URL", mongo_url_on(mongo_server))
    restored, _ = restore_home(backup)

    (named,) = rows("exchange", "trace", halved(before[0], tmp_path / "leak.mp4"))
    assert named["email"] == "lan@example.com"
    connection.close()
    with (
        patch.dict(connection.settings_dict, database(portal_login(restored))),
        override_settings(REELPULSE=restored),
        closing(connection),
    ):
        processing.settle()
        assert served() == before
        with pytest.raises(DatabaseError, match="append-only"):
            Entry.objects.update(title="")
    assert events_of(licence).count("downloaded") == 1, "the old home was asked again"


def test_a_removed_work_that_nobody_downloaded_leaves_no_file(work, mei, lan, site):
    mei.license(work, lan, right="download")
    processing.mark_copies()
    mei.post("remove-work", work)
    processing.settle()
    assert not stored_files(site)


def test_a_lost_download_is_made_again_even_behind_a_failing_upload(work, mei, lan, clip):
    licence = mei.license(work, lan, right="download")
    processing.mark_copies()
    work.files.copy(licence.pk).path.unlink()
    assert lan.get("download", licence).status_code == 404
    mei.upload(clip)
    Work.objects.latest("uploaded_at").files.remove()
    with pytest.raises(ReelpulseError, match="original is missing"):
        invoke("exchange", "run")
    assert len(frames_in(lan.get("download", licence).getvalue())) == 72


def test_tracing_what_is_no_video_says_so(tmp_path):
    (tmp_path / "a.mp4").write_text("no video")
    with pytest.raises(ReelpulseError, match="is not a known kind of video"):
        invoke("exchange", "trace", tmp_path / "a.mp4")

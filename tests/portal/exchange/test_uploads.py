"""What is taken in, what is refused, and what becomes of it."""

import io
import os
import socket
import time
from pathlib import Path

import av
import numpy as np
import pytest
from av.video.reformatter import ColorPrimaries, ColorTrc
from django.urls import reverse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from portal.exchange import intake, packaging, processing
from portal.exchange.models import Entry, Stage, Work
from portal.exchange.sealing import SealedFile, path_of, scratch_file
from portal.exchange.transcoding import Footage, write_marked_copy
from portal.models import Mail
from storage.connections import LOOPBACK, transaction
from storage.errors import ReelpulseError
from tests.clips import scene, write_clip, write_sound
from tests.portal import people
from tests.portal.exchange.market import frames_in, stored_files

STILL = scene(2, seconds=0.1)


def assert_refused(response, words, site):
    assert words in response.text
    assert not Work.objects.exists()
    assert not Entry.objects.exists()
    assert not stored_files(site)
    held = [os.path.realpath(descriptor) for descriptor in Path("/proc/self/fd").iterdir()]
    assert not [path for path in held if path.startswith(f"{site.home}/run")]


def picture(path):
    Image.fromarray(STILL[0]).save(path, "PNG")
    return path


def written(path, content):
    path.write_bytes(content)
    return path


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda path: written(path, b""), "is not a video"),
        (lambda path: written(path, "不是视频".encode() * 500), "is not a video"),
        (picture, "is not a video"),
        (write_sound, "sound but no picture"),
        (lambda path: write_clip(path, STILL), "shorter than 1 second"),
        (
            lambda path: write_clip(path, [STILL[0]] * 3, times=[0, 1, 700]),
            "longer than 10 minutes",
        ),
        (lambda path: write_clip(path, scene(2, 2, (64, 64))), "96 to 4096 pixels"),
        (lambda path: written(path, write_clip(path, STILL).read_bytes()[:900]), "cut short"),
    ],
)
def test_what_is_no_fit_video_is_refused_and_leaves_nothing(mei, site, tmp_path, make, words):
    assert_refused(mei.upload(make(tmp_path / "a.mp4").read_bytes()), words, site)


@pytest.mark.parametrize("name", ["list.m3u8", "list.mp4"])
@pytest.mark.parametrize(
    "playlist",
    [
        "#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\n{file}\n#EXT-X-ENDLIST\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\nhttp://{address}/a.ts\n#EXT-X-ENDLIST\n",
        "ffconcat version 1.0\nfile '{file}'\n",
    ],
)
def test_a_playlist_is_refused_and_not_followed(mei, site, tmp_path, playlist, name):
    named = write_clip(tmp_path / "named.ts", scene(2, 2))
    with socket.create_server((LOOPBACK, 0)) as listener:
        address = f"{LOOPBACK}:{listener.getsockname()[1]}"
        response = mei.upload(playlist.format(file=named, address=address).encode(), name)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert_refused(response, "not a playlist", site)


@pytest.mark.parametrize(("megabytes", "status"), [(1.001, 200), (2, 200), (5, 413)])
def test_an_upload_over_the_limit_is_refused(mei, site, clip, monkeypatch, megabytes, status):
    monkeypatch.setattr(intake, "MOST_MEGABYTES", 1)
    response = mei.upload(clip.ljust(int(megabytes * 2**20), b"\0"))
    assert response.status_code == status
    assert_refused(response, "MB. Compress it or cut it", site)


def test_a_strangers_upload_is_not_even_read(clip):
    client = people.browser(enforce_csrf_checks=True)
    client.get(reverse("sign-in"))
    response = client.post(reverse("cover"), {"uploads": io.BytesIO(clip)})
    assert (response.status_code, len(response.wsgi_request.body) > len(clip)) == (302, True)


def test_an_upload_needs_the_forms_token(mei, clip):
    client = people.browser(mei.member, enforce_csrf_checks=True)
    form = {"title": "A", "file": io.BytesIO(clip)}
    assert client.post(reverse("upload"), form).status_code == 403


def test_what_only_transcoding_finds_out_is_told_and_deleted(mei, site, tmp_path):
    whole = write_clip(tmp_path / "a.mp4", scene(2), options={"movflags": "faststart"}).read_bytes()
    # A live recording states no length.
    long = write_clip(
        tmp_path / "a.mkv", [STILL[0]] * 3, times=[0, 1, 700], options={"live": "1"}
    ).read_bytes()
    for content, words in ((whole[: len(whole) * 2 // 3], "cut short"), (long, "longer than 10")):
        work = mei.publish(content)
        processing.settle()
        assert (work.stage, stored_files(site)) == (Stage.FAILED, set())
        assert words in mei.page("work", work).text()
        assert words in Mail.objects.latest("queued_at").text


def test_the_request_only_seals_the_file_and_asks_for_a_run(mei, site, clip):
    woken = []
    mei.browser = people.browser(mei.member, **{"reelpulse.wake_exchange": lambda: woken.append(1)})
    assert "being prepared" in mei.upload(clip, "../../夜市.exe").text
    original = Work.objects.get().files.original
    assert (stored_files(site), original.read(), woken) == ({original.path}, clip, [1])


def test_a_failing_upload_holds_back_no_other_and_is_not_lost(mei, clip):
    mei.upload(clip), mei.upload(clip)
    first, second = Work.objects.order_by("uploaded_at")
    sealed = first.files.original.path.read_bytes()
    first.files.original.path.write_bytes(sealed[:-1])
    for _ in range(8):
        with pytest.raises(ReelpulseError, match="is damaged"):
            processing.prepare_uploads()
    assert Work.objects.get(stage=Stage.LISTED) == second
    first.files.original.path.write_bytes(sealed)
    assert (processing.prepare_uploads(), processing.prepare_uploads()) == (1, 0)


def die(*_):
    raise SystemExit


def keeps_dying(step):
    for _ in range(6):
        with pytest.raises(SystemExit):
            step()
    assert (step(), step()) == (0, 0)


def test_an_upload_that_keeps_killing_its_worker_is_given_up(mei, site, clip, monkeypatch):
    monkeypatch.setattr(packaging, "write_stream", die)
    mei.upload(clip)
    keeps_dying(processing.prepare_uploads)
    processing.settle()
    assert (Work.objects.get().stage, stored_files(site)) == (Stage.FAILED, set())
    assert "failed every time" in Mail.objects.get().text


def test_a_download_that_keeps_killing_its_worker_is_given_up(mei, lan, monkeypatch):
    monkeypatch.setattr(packaging, "mark", die)
    licence = mei.license(mei.listed(), lan, right="download")
    keeps_dying(processing.mark_copies)
    processing.settle()
    assert "could not be made" in lan.page("licence", licence).css_first(".message.error").text()
    assert Mail.objects.filter(subject__startswith="Download could not").count() == 2


def test_the_sweep_takes_what_a_crash_left_but_not_an_upload_under_way(site):
    old, new = (Work().files.original for _ in range(2))
    old.write([b"a"]), new.write([b"b"])
    os.utime(old.path.parent, (0, time.time() - 2 * 24 * 3600))
    processing.settle()
    assert stored_files(site) == {new.path}


def test_the_sweep_spares_the_works_that_a_wrong_database_does_not_know(mei, site, clip):
    folder = mei.publish(clip).files.folder
    os.utime(folder, (0, 0))
    stored = stored_files(site)
    with transaction(site) as work:
        work.execute("truncate app.portal_member, app.portal_entry cascade")
    processing.settle()
    assert stored_files(site) == stored


def test_joined_recordings_keep_all_their_sound(clip, tmp_path):
    with av.open(io.BytesIO(clip)) as source, av.open(part := io.BytesIO(), "w", "mpegts") as ts:
        streams = [ts.add_stream_from_template(stream) for stream in source.streams]
        for packet in source.demux():
            if packet.size:
                packet.stream = streams[packet.stream_index]
                ts.mux(packet)
    with Footage(written(tmp_path / "joined.ts", part.getvalue() * 2)) as footage:
        assert sum(frame.samples for frame in footage.sound()) / 48_000 == pytest.approx(12, 0.02)


def test_a_copy_is_upright_and_keeps_the_sound_but_not_the_metadata(site, clip, tmp_path):
    turned = write_clip(tmp_path / "turned.mov", scene(2, 2), rotation=90)
    write_marked_copy(turned, copy := io.BytesIO(), b"a")
    seen, wanted = frames_in(copy.getvalue()), np.rot90(frames_in(turned.read_bytes()), axes=(1, 2))
    assert np.abs(seen - wanted.astype(int)).mean() < 5

    with scratch_file(site) as original:
        original.write(clip)
        write_marked_copy(path_of(original), copy := io.BytesIO(), b"a")
    assert b"loci" in clip
    assert b"loci" not in copy.getvalue()
    with av.open(io.BytesIO(copy.getvalue())) as container:
        sound = np.hstack([frame.to_ndarray() for frame in container.decode(audio=0)])
    assert sound.shape == (2, pytest.approx(6 * 48_000, abs=2048))
    assert sound.std() == pytest.approx(0.25 / 2**0.5, rel=0.1)


def test_a_phones_hdr_clip_keeps_its_colours_and_stays_upright(tmp_path):
    with av.open(str(path := tmp_path / "phone.mov"), "w") as output:
        video = output.add_stream("libx264", 12)
        video.set_display_rotation(90)
        encoder = video.codec_context
        encoder.width, encoder.height, encoder.pix_fmt = 192, 108, "yuv420p10le"
        encoder.color_trc, encoder.color_primaries = ColorTrc.ARIB_STD_B67, ColorPrimaries.BT2020
        output.mux([*video.encode(av.VideoFrame.from_ndarray(STILL[0])), *video.encode()])
    with Footage(path) as footage:
        (mapped,) = footage.frames(12, 192)
    assert mapped.shape == (192, 108, 3)
    assert mapped.std(axis=-1).mean() > 1.2 * frames_in(path.read_bytes()).std(axis=-1).mean()


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.binary(max_size=40), max_size=4), st.integers(1, 2000), st.integers(0))
def test_a_sealed_file_comes_back_whole_or_not_at_all(site, pieces, repeats, place):
    chunks, sealed, other = (
        [p * repeats for p in pieces],
        SealedFile(site, "a"),
        SealedFile(site, "b"),
    )
    sealed.write(chunks)
    assert sealed.read() == b"".join(chunks)
    stored = bytearray(sealed.path.read_bytes())
    other.path.write_bytes(stored)
    stored[place % len(stored)] ^= 1
    sealed.path.write_bytes(stored)
    for wrong in (sealed, other):
        with pytest.raises(ReelpulseError):
            wrong.read()

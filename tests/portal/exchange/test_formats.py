"""Each kind of file that the manual names, with the codecs that it usually holds."""

import io
from pathlib import Path

import av
import numpy as np
import pytest

from portal.exchange import intake
from portal.exchange.transcoding import write_marked_copy
from tests.clips import scene
from tests.portal.exchange.market import frames_in

RATE = 25
FRAMES = scene(4, seconds=2.5)
SECONDS = len(FRAMES) / RATE


def write_recording(path, video_codec, audio_codec, sample_rate):
    wave = np.sin(np.arange(round(SECONDS * sample_rate)) / 17, dtype=np.float32) / 4
    tone = av.AudioFrame.from_ndarray(wave[None], "fltp", "mono")
    tone.sample_rate, tone.pts = sample_rate, 0
    with av.open(str(path), "w") as output:
        video = output.add_stream(video_codec, RATE, {"b": "1M"})
        video.codec_context.height, video.codec_context.width = FRAMES.shape[1:3]
        audio = output.add_stream(audio_codec, sample_rate, {"b": "64k"}, layout="mono")
        for pixels in FRAMES:
            output.mux(video.encode(av.VideoFrame.from_ndarray(pixels)))
        output.mux([*video.encode(), *audio.encode(tone), *audio.encode()])


@pytest.mark.parametrize(
    ("suffix", "video_codec", "audio_codec", "sample_rate"),
    [
        ("flv", "flv", "libmp3lame", 44_100),
        ("flv", "libx264", "aac", 44_100),
        ("wmv", "wmv2", "wmav2", 44_100),
        ("ogv", "libvpx", "libopus", 48_000),
        ("avi", "mpeg4", "libmp3lame", 44_100),
        ("avi", "libx264", "pcm_s16le", 22_050),
        ("mpg", "mpeg2video", "mp2", 44_100),
        ("webm", "libvpx", "libopus", 48_000),
    ],
)
def test_a_copy_has_every_frame_in_its_place_and_the_sound(
    tmp_path, suffix, video_codec, audio_codec, sample_rate
):
    write_recording(path := tmp_path / f"a.{suffix}", video_codec, audio_codec, sample_rate)

    intake.check(path)
    write_marked_copy(path, copy := io.BytesIO(), b"a")

    seen = frames_in(copy.getvalue())[:, ::4, ::4].astype(int)
    shown = [np.abs(FRAMES[:, ::4, ::4] - frame).sum(axis=(1, 2, 3)).argmin() for frame in seen]
    # AVI holds its first frame while an MP3 starts.
    assert shown[-len(FRAMES) :] == list(range(len(FRAMES)))
    assert len(shown) <= len(FRAMES) + 1
    with av.open(io.BytesIO(copy.getvalue())) as container:
        sound = np.hstack([frame.to_ndarray() for frame in container.decode(audio=0)])
    assert sound.shape[1] / 48_000 == pytest.approx(SECONDS, abs=0.1)
    assert sound.std() > 0.1


def test_theora_keeps_its_still_ending():
    """PyAV has no Theora encoder. libtheora made this file: five greys, the last held to 2.4 s."""
    write_marked_copy(Path(__file__).with_name("still_ending.ogv"), copy := io.BytesIO(), b"a")
    assert len(frames_in(copy.getvalue())) == 60

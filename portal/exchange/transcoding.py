"""Encodes an upload as H.264 and AAC, with FFmpeg's libraries. None of its metadata is kept."""

import math
import os
import secrets
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import av
import numpy as np
from av.container import OutputContainer
from av.video.reformatter import Colorspace, ColorTrc, VideoReformatter

from ml.video.decoding import Clip, Pixels
from ml.watermark.alignment import Suspect
from ml.watermark.marking import Marker, thumbnail
from portal.exchange.intake import (
    LIMITS,
    Fault,
    UnfitError,
    check_length,
    fault_of,
    refusing_unreadable,
)

_STREAM_SIDE, _COPY_SIDE = 1280, 1920
_STREAM_QUALITY, _COPY_QUALITY = 23, 19
_SEGMENT_SECONDS = 4
_SAMPLE_RATE = 48_000
_THUMBNAILS_A_SECOND = 4
_SUSPECT_SIDE, _MOST_SUSPECT_FRAMES = 640, 18_000
# Its number among colour spaces, primaries and transfer curves alike.
_BT_709 = 1
_HDR_CURVES = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)


class Footage(Clip):
    """A clip with what an encoder needs besides its frames."""

    @property
    def frame_rate(self) -> Fraction:
        """A screen recording may state a rate of thousands, or next to none."""
        stated = Fraction(float(self._stream.guessed_rate or 25)).limit_denominator(1001)
        return min(max(stated, Fraction(10)), Fraction(60))

    def sound(self) -> Iterator[av.AudioFrame]:
        """In stereo, with its gaps filled, on a clock that starts at the first picture."""
        if not (tracks := self._container.streams.audio):
            return
        if tracks[0].codec_context is None:
            raise UnfitError(Fault.DAMAGED)
        start = (self._stream.start_time or 0) * float(self._stream.time_base or 0)
        resampler = av.AudioResampler(
            "fltp", "stereo", _SAMPLE_RATE, options={"async": "1", "first_pts": "0"}
        )
        reached = -math.inf
        try:
            for frame in self._container.decode(tracks[0]):
                if frame.pts is not None and frame.time_base:
                    # Joined recordings start their clocks again.
                    if frame.time - start < reached - 1:
                        start = frame.time - reached
                    frame.pts -= round(start / float(frame.time_base))
                    self._require_sane_length(frame.time)
                    reached = frame.time + frame.samples / frame.sample_rate
                yield from resampler.resample(frame)
            yield from resampler.resample(None)
        except (av.FFmpegError, IndexError, ValueError):
            raise UnfitError(Fault.DAMAGED) from None

    def _showings(self) -> Iterator[tuple[av.VideoFrame, float]]:
        """Phones record in HDR, which looks washed out unless its tones are mapped."""
        mapper = VideoReformatter()
        for frame, shown_until in super()._showings():
            if frame.color_trc in _HDR_CURVES:
                frame = mapper.reformat(
                    frame, format="rgb24", dst_color_trc=_BT_709, dst_color_primaries=_BT_709
                )
            yield frame, shown_until


def write_stream(original: Path, playlist: Path, key: bytes) -> float:
    """Write HLS whose segments are encrypted with AES-128, and return its length in seconds."""
    with (
        _piped(key) as key_path,
        _piped(f"key\n{key_path}\n{secrets.token_hex(16)}\n".encode()) as key_info_path,
    ):
        options = {
            "hls_time": str(_SEGMENT_SECONDS),
            "hls_playlist_type": "vod",
            "hls_key_info_file": key_info_path,
            "hls_segment_filename": str(playlist.parent).replace("%", "%%") + "/%d.ts",
        }
        with av.open(str(playlist), "w", format="hls", options=options) as output:
            return _transcode(original, output, _STREAM_SIDE, _STREAM_QUALITY)


def write_marked_copy(original: Path, target: IO[bytes], secret: bytes) -> Pixels:
    """Write an MP4 that carries a secret's watermark. Return the thumbnails that read it back."""
    marker = Marker(secret)
    reference: list[Pixels] = []

    def mark(frame: Pixels, second: float) -> Pixels:
        if second * _THUMBNAILS_A_SECOND >= len(reference):
            reference.append(thumbnail(frame))
        return marker.mark(frame)

    with av.open(target, "w", format="mp4") as output:
        _transcode(original, output, _COPY_SIDE, _COPY_QUALITY, mark)
    return np.stack(reference)


def read_suspect(path: Path) -> Suspect:
    """Every frame, since the reading needs the very ones that the thumbnails were made of."""
    with Footage(path, replace(LIMITS, duration_seconds=math.inf)) as clip:
        frames = clip.frames(float(clip.frame_rate), _SUSPECT_SIDE)
        return Suspect(islice(frames, _MOST_SUSPECT_FRAMES))


def encode(
    output: OutputContainer,
    frames: Iterable[Pixels],
    rate: Fraction,
    quality: int,
    sound: Iterable[av.AudioFrame] = (),
) -> None:
    """`quality` is x264's CRF. The sound ends with the picture."""
    rest = iter(frames)
    first = next(rest)
    height, width = (side // 2 * 2 for side in first.shape[:2])
    options = {"preset": "veryfast", "crf": str(quality), "g": str(round(rate * _SEGMENT_SECONDS))}
    video = output.add_stream("libx264", rate, options)
    encoder = video.codec_context
    encoder.width, encoder.height, encoder.pix_fmt = width, height, "yuv420p"
    encoder.colorspace = encoder.color_primaries = encoder.color_trc = _BT_709
    waiting = _encoded_sound(output, sound)
    converter = VideoReformatter()
    for number, pixels in enumerate(chain([first], rest)):
        frame = converter.reformat(
            av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels[:height, :width]), "rgb24"),
            format="yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range="MPEG",
        )
        frame.pts = number
        output.mux(video.encode(frame))
        while waiting and (waiting[0].pts or 0) < (number + 1) / rate * _SAMPLE_RATE:
            output.mux(waiting.popleft())
    output.mux(video.encode())


def _encoded_sound(
    output: OutputContainer, sound: Iterable[av.AudioFrame]
) -> deque[av.Packet[Any]]:
    frames = iter(sound)
    if (first := next(frames, None)) is None:
        return deque()
    audio = output.add_stream("aac", _SAMPLE_RATE, {"b": "160k", "aac_coder": "fast"})
    return deque(chain.from_iterable(map(audio.encode, chain([first], frames, [None]))))


def _transcode(
    original: Path,
    output: OutputContainer,
    side: int,
    quality: int,
    paint: Callable[[Pixels, float], Pixels] = lambda frame, second: frame,
) -> float:
    with (
        refusing_unreadable(),
        Footage(original, LIMITS) as seen,
        Footage(original, LIMITS) as heard,
    ):
        rate = seen.frame_rate
        frames = enumerate(seen.frames(float(rate), side))
        painted = (paint(frame, number / float(rate)) for number, frame in frames)
        encode(output, painted, rate, quality, heard.sound())
    if seen.problem:
        raise UnfitError(fault_of(seen.problem))
    check_length(seen.decoded_seconds)
    return seen.decoded_seconds


@contextmanager
def _piped(content: bytes) -> Iterator[str]:
    """FFmpeg takes its key from a file. A pipe keeps it off the disk."""
    reading_end, writing_end = os.pipe()
    os.write(writing_end, content)
    os.close(writing_end)
    try:
        yield f"/dev/fd/{reading_end}"
    finally:
        os.close(reading_end)

"""Opens a clip with PyAV, and yields its frames upright and evenly spaced in time."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from ml.video.limits import (
    LIMITS,
    Limits,
    Source,
    UnreadableMediaError,
    require_sane_picture,
    require_sane_size,
)
from storage.records import MediaProblem

Pixels = NDArray[np.uint8]

# By FFmpeg's name. It would also follow playlists and scripts to other files and hosts.
MEDIA_TYPES = {
    "mov": "video/mp4",
    "matroska": "video/webm",
    "avi": "video/x-msvideo",
    "flv": "video/x-flv",
    "mpegts": "video/mp2t",
    "mpeg": "video/mpeg",
    "asf": "video/x-ms-asf",
    "ogg": "video/ogg",
    "gif": "image/gif",
}
# Opened only to be told apart from what is no media at all.
_SOUND_FORMATS = ("mp3", "aac", "wav", "flac")
# Headers round the length, and the last frame may stay on show for a while.
_SLACK_SECONDS = 1.0
# By their numbers in H.273: RGB, BT.709, two of BT.601, and BT.2020.
_USUAL_COLOURSPACES = {0, 1, 5, 6, 9}
_UNSPECIFIED = 2


class Clip:
    """Use as a context manager. Opening it reads the header alone, and refuses what is no video."""

    def __init__(self, source: Source, limits: Limits = LIMITS) -> None:
        self._source, self._limits = source, limits
        self._deadline = time.monotonic() + limits.decoding_seconds
        # Set by `frames`: how far it came, and why that was not the end.
        self.decoded_seconds = 0.0
        self.problem: MediaProblem | None = None
        self._held_seconds = 0.0
        require_sane_size(source, limits)
        with ExitStack() as stack:
            self._container = self._open(stack)
            self._stream = self._video_stream()
            self.media_type = MEDIA_TYPES[self._container.format.name.partition(",")[0]]
            self.stated_seconds = self._stated_seconds()
            self._require_sane_length(self.stated_seconds or 0)
            self._close = stack.pop_all().close

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._close()

    def frames(self, per_second: float, side: int, *, is_rough: bool = False) -> Iterator[Pixels]:
        """The RGB frame on show at each tick from 0, all of one size, at most `side` pixels a side.

        A rough reading is quicker: it is a little blocky, and may be a few frames early.
        """
        decoder = self._stream.codec_context
        decoder.thread_type = "AUTO"
        decoder.options = {"max_pixels": str(self._limits.pixel_count)}
        if is_rough:
            decoder.options |= {"skip_loop_filter": "all", "skip_frame": "noref"}
        scaler, tick, shape = VideoReformatter(), 0, None
        for frame, shown_until in self._showings():
            pixels = None
            while tick == 0 or tick / per_second < shown_until - 1e-3:
                if pixels is None:
                    shape = shape or self._shape(frame, side)
                    pixels = self._scaled(scaler, frame, *shape)
                yield pixels
                tick += 1
        if not tick:
            raise self._refusal(
                self.problem or MediaProblem.TRUNCATED,
                "has no frame that can be decoded: copy it again, or convert it to MP4.",
            )

    def _showings(self) -> Iterator[tuple[av.VideoFrame, float]]:
        """Each frame, with the time at which the next one replaces it."""
        usual_gap = 1 / float(self._stream.guessed_rate or 25)
        shown, now = None, 0.0
        for frame in self._decoded():
            # AVI keeps no time of showing, and FFmpeg's guesses put B-frames out of order.
            if self.media_type == MEDIA_TYPES["avi"]:
                frame.pts = frame.dts
            if shown is not None:
                is_timed = frame.pts is not None and shown.pts is not None
                gap = frame.time - shown.time if is_timed else usual_gap
                # Joined recordings start their clocks again.
                now += gap if gap > -_SLACK_SECONDS else usual_gap
                self._require_sane_length(now)
                yield shown, now
            shown = frame
        if shown is not None:
            last_gap = float((shown.duration or 0) * (shown.time_base or 0)) or usual_gap
            self.decoded_seconds = now + last_gap + self._held_seconds
            self._require_sane_length(self.decoded_seconds)
            yield shown, self.decoded_seconds

    def _decoded(self) -> Iterator[av.VideoFrame]:
        """Go on past damage, and note it. Sound counts towards the length that a header states."""
        stream, reached = self._stream, 0.0
        try:
            for packet in self._container.demux():
                if time.monotonic() > self._deadline:
                    self.problem = MediaProblem.TOO_SLOW
                    return
                if (stamp := packet.pts or packet.dts) and packet.time_base:
                    end = (stamp + (packet.duration or 0)) * packet.time_base.numerator
                    reached = max(reached, end / packet.time_base.denominator)
                if packet.stream_index != stream.index:
                    continue
                if not packet.size:  # Theora's way to show a frame for longer.
                    self._held_seconds += float((packet.duration or 0) * (packet.time_base or 0))
                else:
                    self._held_seconds = 0.0
                    try:
                        yield from stream.decode(packet)
                    except av.FFmpegError:
                        self.problem = MediaProblem.TRUNCATED
            yield from stream.decode(None)
        except (av.FFmpegError, IndexError):  # PyAV's answer to a stream that appears midway.
            self.problem = MediaProblem.TRUNCATED
        if reached < (self.stated_seconds or 0) - _SLACK_SECONDS:
            self.problem = MediaProblem.TRUNCATED

    def _open(self, stack: ExitStack) -> av.container.InputContainer:
        options = {
            "format_whitelist": ",".join([*MEDIA_TYPES, *_SOUND_FORMATS]),
            "protocol_whitelist": "none",
        }
        try:
            file = self._source
            if isinstance(file, Path):
                # By its number, or FFmpeg would guess the format from its name.
                file = stack.enter_context(os.fdopen(os.open(file, os.O_RDONLY), "rb"))
            file.seek(0)
        except OSError as error:
            reason = f"cannot be opened ({error.strerror}): check its permissions."
            raise self._refusal(MediaProblem.MISSING, reason) from None
        try:
            container = av.open(file, "r", container_options=options)
        except (av.FFmpegError, OSError):
            file.seek(0)
            start = file.read(8)
            if start[4:] == b"ftyp" or start[:4] == b"\x1a\x45\xdf\xa3":
                reason = "is cut short or damaged: copy it again."
                raise self._refusal(MediaProblem.TRUNCATED, reason) from None
            raise self._not_a_video() from None
        return stack.enter_context(container)

    def _video_stream(self) -> av.VideoStream:
        streams = self._container.streams
        # A song's cover is a video stream too.
        moving = [s for s in streams.video if not s.disposition & s.disposition.attached_pic]
        if not moving and streams.audio:
            raise self._refusal(
                MediaProblem.AUDIO_ONLY, "has sound but no picture: give the video."
            )
        if not moving or moving[0].codec_context is None:
            raise self._not_a_video()
        decoder = moving[0].codec_context
        require_sane_picture(self._source, decoder.width, decoder.height, self._limits.pixel_count)
        return moving[0]

    def _stated_seconds(self) -> float | None:
        return self._container.duration / av.time_base if self._container.duration else None

    def _shape(self, frame: av.VideoFrame, side: int) -> tuple[int, int, int]:
        """The size in square pixels, and the quarter turns that then make it upright."""
        width = frame.width * float(self._stream.sample_aspect_ratio or 1)
        scale = min(1, side / max(width, frame.height))
        try:
            turns = round(frame.rotation / 90)
        except ValueError:  # A damaged display matrix has no angle.
            turns = 0
        return max(2, round(width * scale)), max(2, round(frame.height * scale)), turns

    def _scaled(
        self, scaler: VideoReformatter, frame: av.VideoFrame, width: int, height: int, turns: int
    ) -> Pixels:
        # The scaler refuses rare colour tags, though the usual ones give nearly the same picture.
        frame.color_trc = frame.color_primaries = _UNSPECIFIED
        if frame.colorspace not in _USUAL_COLOURSPACES:
            frame.colorspace = _UNSPECIFIED
        try:
            scaled = scaler.reformat(frame, width, height, "rgb24", interpolation="AREA", threads=1)
        except av.FFmpegError:
            raise self._not_a_video() from None
        return np.rot90(np.asarray(scaled.to_ndarray(), np.uint8), turns)

    def _require_sane_length(self, seconds: float) -> None:
        if seconds > self._limits.duration_seconds:
            reason = f"is longer than {self._limits.duration_seconds / 60:g} minutes: cut it."
            raise self._refusal(MediaProblem.TOO_LARGE, reason)

    def _not_a_video(self) -> UnreadableMediaError:
        return self._refusal(MediaProblem.UNREADABLE, "is not a known kind of video: use MP4.")

    def _refusal(self, problem: MediaProblem, reason: str) -> UnreadableMediaError:
        return UnreadableMediaError(self._source, problem, reason)

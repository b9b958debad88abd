"""What can be measured of a shot: how the camera moves, and what moves before it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from ml.arrays import Floats
from ml.video.decoding import Pixels

FRAMES_PER_SECOND = 15
_SIDE = 128
_WINDOW = np.outer(np.hanning(_SIDE), np.hanning(_SIDE)).astype(np.float32)
# Across a cut, no shift makes two frames this much alike.
_LEAST_LIKENESS = 0.5


class Step(NamedTuple):
    """From one frame to the next. Shifts are shares of the frame's height and width."""

    down: float
    right: float
    # The change in brightness that is left once the shift is undone.
    residue: float
    is_cut: bool


class Motion(NamedTuple):
    """A still picture has none."""

    # How much the camera's shift changes from one frame to the next, as a share of the frame.
    shake: float = 0.0
    # Frames' widths a second.
    camera_speed: float = 0.0
    subject_motion: float = 0.0


class Tracker:
    """Takes a clip's frames one by one, and keeps only the steps between them."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._last: tuple[Floats, np.ndarray] | None = None

    def following(self, frames: Iterable[Pixels]) -> Iterator[Pixels]:
        """The same frames, each tracked as it passes."""
        for pixels in frames:
            self.add(pixels)
            yield pixels

    def add(self, pixels: Pixels) -> None:
        small = Image.fromarray(pixels).convert("L").resize((_SIDE, _SIDE), Image.Resampling.BOX)
        grey = np.asarray(small, np.float32) / 255
        spectrum = np.fft.rfft2((grey - grey.mean()) * _WINDOW)
        if self._last:
            last_grey, last_spectrum = self._last
            self.steps.append(_step(last_grey, grey, _shift(spectrum * last_spectrum.conj())))
        self._last = grey, spectrum


def summarise(steps: Sequence[Step]) -> Motion:
    """The motion of a stretch of a clip. No step or change of step is taken across a cut."""
    table = np.array(steps, np.float64).reshape(-1, len(Step._fields))
    shifts, residues, is_within = table[:, :2], table[:, 2], table[:, 3] == 0
    is_paired = is_within[1:] & is_within[:-1]
    if not is_paired.any():
        return Motion()
    earlier, later = shifts[:-1][is_paired], shifts[1:][is_paired]
    # Frames are taken at a rate of our own, so an even pan comes in steps of uneven length.
    # Only a change beyond the pan's own pace is shake.
    pace = np.linalg.norm(earlier + later, axis=1) / 2
    jolts = (np.linalg.norm(later - earlier, axis=1) - pace).clip(0)
    usual_jolts = np.minimum(jolts, np.quantile(jolts, 0.9))
    speed = np.median(pace) * FRAMES_PER_SECOND
    return Motion(float(usual_jolts.mean()), float(speed), float(residues[is_within].mean()))


def _shift(cross_spectrum: np.ndarray) -> Floats:
    """Phase correlation, to a fraction of a pixel. Damped, or noise would weigh as edges do."""
    surface = np.fft.irfft2(cross_spectrum / np.sqrt(np.abs(cross_spectrum) + 1e-9))
    row, column = divmod(int(surface.argmax()), _SIDE)
    shift = []
    for line, peak in ((surface[:, column], row), (surface[row], column)):
        before, top, after = line.take([peak - 1, peak, peak + 1], mode="wrap")
        fraction = (after - before) / (2 * (2 * top - before - after) + 1e-12)
        shift.append((peak + _SIDE // 2) % _SIDE - _SIDE // 2 + fraction)
    return np.array(shift)


def _step(earlier: Floats, later: Floats, shift: Floats) -> Step:
    down, right = np.round(shift).astype(int)
    unmoved = float(np.abs(later - earlier).mean())
    seen, seen_again = _overlap(earlier, -down, -right), _overlap(later, down, right)
    residue = float(np.abs(seen_again - seen).mean())
    if residue > unmoved:  # It was the subject that moved.
        shift, residue, seen, seen_again = np.zeros(2), unmoved, earlier, later
    spread = seen.var() + seen_again.var()
    is_cut = (seen_again - seen).var() > (1 - _LEAST_LIKENESS) * spread + 1e-4
    return Step(shift[0] / _SIDE, shift[1] / _SIDE, residue, bool(is_cut))


def _overlap(grey: Floats, down: int, right: int) -> Floats:
    return grey[max(down, 0) : _SIDE + min(down, 0), max(right, 0) : _SIDE + min(right, 0)]

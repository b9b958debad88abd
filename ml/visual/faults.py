"""What a creator can put right, and what each fault takes off the aesthetic score."""

import math
from typing import NamedTuple

from ml.visual.craft import Craft
from ml.visual.motion import Motion


class Fault(NamedTuple):
    measure: str
    # The fault is half there, and is named, from this value of the measure on.
    limit: float
    # How fast it sets in. Negative where the fault is too little of the measure.
    softness: float
    # The share of the score that the whole fault takes. At 0, the learned head alone weighs it.
    cost: float
    advice: str
    advice_chinese: str

    @property
    def is_of_motion(self) -> bool:
        return self.measure in Motion._fields

    def severity(self, measures: dict[str, float]) -> float:
        """From 0 to 1. It never levels off, so worse is always ranked lower."""
        excess = (measures[self.measure] - self.limit) / self.softness
        return (1 + excess / math.sqrt(1 + excess**2)) / 2


FAULTS = {
    "blurry": Fault(
        "sharpness", 0.35, -0.2, 0.6,
        "It is blurry: refocus, or use a sharper or larger frame.",
        "画面模糊：重新对焦，或换一张更清晰、更大的图。",
    ),
    "dark": Fault(
        "highlights", 0.5, -0.2, 0.6,
        "It is dark: add light, or raise the exposure.",
        "画面太暗：补光，或提高曝光。",
    ),
    "shaky": Fault(
        "shake", 0.006, 0.004, 0.4,
        "The camera shakes: use a tripod or a stabiliser.",
        "镜头晃动：使用三脚架或稳定器。",
    ),
    "flat": Fault(
        "contrast", 0.25, -0.06, 0.3,
        "It has little contrast: deepen the shadows and lift the highlights.",
        "对比度低：压暗阴影，提亮高光。",
    ),
    "rushed": Fault(
        "camera_speed", 0.8, 0.15, 0.1,
        "The camera moves fast: pan more slowly.",
        "运镜太快：放慢摇移的速度。",
    ),
    "hectic": Fault(
        "subject_motion", 0.1, 0.02, 0.1,
        "Much moves at once: give the eye a calmer moment.",
        "画面里动得太多：留一段平静些的镜头。",
    ),
    "washed_out": Fault(
        "haze", 0.75, 0.1, 0,
        "It is washed out: lower the exposure, or crop away the white.",
        "画面发白：降低曝光，或裁掉大片白色。",
    ),
    "dull": Fault(
        "colourfulness", 0.05, -0.03, 0,
        "It has little colour: raise the saturation, or add a colourful subject.",
        "色彩平淡：提高饱和度，或加入鲜艳的主体。",
    ),
    "clashing": Fault(
        "harmony", 0.85, -0.05, 0,
        "Its colours compete: keep to one main colour and one that contrasts with it.",
        "颜色互相冲突：只留一个主色和一个对比色。",
    ),
    "busy_edges": Fault(
        "depth_of_field", 0.1, -0.05, 0,
        "The detail is all at the edges: move in on the subject, or blur the background.",
        "细节都在边缘：靠近主体，或虚化背景。",
    ),
}  # fmt: skip


def severities(craft: Craft, motion: Motion) -> dict[str, float]:
    measures = craft._asdict() | motion._asdict()
    return {name: fault.severity(measures) for name, fault in FAULTS.items()}


def soundness(craft: Craft, motion: Motion) -> float:
    """The share of a score that the faults leave."""
    found = severities(craft, motion)
    return math.prod(1 - FAULTS[name].cost * severity for name, severity in found.items())


def named(found: dict[str, float]) -> list[str]:
    """The faults worth telling, the costliest first."""
    present = [name for name, severity in found.items() if severity >= 0.5]
    if "dark" in present:  # More light cures these too.
        present = [name for name in present if name not in {"flat", "dull"}]
    return sorted(present, key=lambda name: -FAULTS[name].cost * found[name])

"""What each gate expects of the measures that its query in `profiles/` takes."""

from dataclasses import dataclass
from typing import Literal

Gate = Literal["load", "score", "marts"]


@dataclass(frozen=True)
class Limit:
    """Bounds on one measure. `breach` tells the operator what passing them means."""

    measure: str
    breach: str
    lowest: float = 0
    highest: float | None = 0
    severity: Literal["critical", "warning"] = "critical"
    # What to do when the fault is not the data's. Without a cure, the night's batches are held.
    cure: str | None = None


_REPLAY = "run `reelpulse replay`"
_ROLL_BACK = "run `reelpulse sentiment rollback`"


SUITES: dict[Gate, list[Limit]] = {
    "load": [
        Limit("lost_record_count", "it gives fewer records than when it was published"),
        Limit("quarantined_share", "over half of its rows are in raw.quarantine", highest=0.5),
        Limit("record_count", "it holds no record", lowest=1, highest=None),
        Limit("garbled_share", "over a fifth of its texts were wrongly decoded", highest=0.2),
        Limit(
            "quarantined_share",
            "over 1% of its rows are in raw.quarantine",
            highest=0.01,
            severity="warning",
        ),
        Limit(
            "unparseable_count",
            "a page could not be parsed; try it with `reelpulse probe`",
            severity="warning",
        ),
    ],
    "score": [
        Limit("unscored_count", "some texts have no score", cure=_REPLAY),
        Limit("invalid_count", "some scores are out of range", cure=_ROLL_BACK),
        Limit("largest_class_share", "over 95% of the texts fall in one class", highest=0.95),
        Limit(
            "shift_by_new_model",
            "the new sentiment model moves a class by over 35 points on the same comments",
            highest=0.35,
            cure=f"{_ROLL_BACK}, or `reelpulse sentiment accept` if the new model is right",
        ),
        Limit(
            "shift_from_usual",
            "a class is over 25 points from its share in the last 30 days",
            highest=0.25,
            severity="warning",
        ),
    ],
    "marts": [
        Limit("lost_comment_count", "comments were lost or doubled after staging", cure=_REPLAY),
        Limit("lost_danmaku_count", "danmaku were lost or doubled after staging", cure=_REPLAY),
        Limit("impossible_total_count", "daily sentiment counts do not add up", cure=_REPLAY),
        Limit(
            "withdrawn_batch_count",
            "a batch that readers have seen is now held",
            cure="mend its parser and replay again, or release it to accept the loss",
        ),
        Limit("halved_views_share", "most videos lost over half of their views", highest=0.5),
        Limit("halved_views_count", "a video lost over half of its views", severity="warning"),
    ],
}

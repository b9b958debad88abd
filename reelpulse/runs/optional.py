"""The DAGs that follow a night, and whose failure never holds one back."""

from ml.visual import extra as vision

OPTIONAL_STAGES = ("duplicates", "topics", "visual")


def why_skipped(stage: str) -> str | None:
    return vision.NOT_INSTALLED if stage == "visual" and not vision.is_installed() else None

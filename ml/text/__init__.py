"""Text handling for the whole project: folding, words, phrases, emotes and language."""

from pathlib import Path

DATA = Path(__file__).parent / "data"


def read_list(name: str) -> list[str]:
    """The entries of a bundled list. Spaces part them, and `# ` starts a line of comment."""
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    return [entry for line in lines if not line.startswith("# ") for entry in line.split()]

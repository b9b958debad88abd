"""The queries of docs/cookbook.md, for its test and its benchmark."""

import re
from pathlib import Path

_PAGE = Path(__file__).parents[1] / "docs" / "cookbook.md"


def cookbook_queries():
    """Each query, by its heading."""
    sections = re.split(r"(?m)^#+ ", _PAGE.read_text(encoding="utf-8"))
    return {
        section.partition("\n")[0]: query
        for section in sections
        for query in re.findall(r"(?s)```sql\n(.*?)```", section)
    }

"""Reads the JSON that a page's script assigns to a variable."""

import json
import re
from typing import Any


def assigned_json(html: str, variable: str) -> Any:
    """The value, whatever code follows it, or None if the page assigns none."""
    assignment = re.search(rf"{re.escape(variable)}\s*=\s*(?=\{{)", html)
    if assignment is None:
        return None
    return json.JSONDecoder(strict=False).raw_decode(html, assignment.end())[0]

import json
from zoneinfo import ZoneInfo

import pytest

from crawlers.importers.options import ImportOptions
from crawlers.importers.reading import records_in


@pytest.fixture
def write(tmp_path):
    """Saves text, bytes, or anything else as JSON."""

    def write(content, name="sheet.csv"):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(write):
    """The records and refusals of a file with this content."""

    def read(content, name="sheet.csv", **options):
        path = write(content, name)
        return list(records_in(path, ImportOptions(**options), ZoneInfo("Asia/Shanghai")))

    return read

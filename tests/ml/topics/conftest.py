import bz2
import gzip

import pytest

from ml.topics.knowledge.loading import load, sources_at
from tests import wikis


@pytest.fixture(scope="session")
def dumps(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dumps")
    (folder / "en.xml.bz2").write_bytes(bz2.compress(wikis.xml_dump("enwiki", wikis.ENGLISH)))
    (folder / "zh.xml").write_bytes(wikis.xml_dump("zhwiki", wikis.CHINESE))
    (folder / "items.json.gz").write_bytes(gzip.compress(wikis.json_dump()))
    return folder


@pytest.fixture(scope="session")
def tiny(dumps, tmp_path_factory):
    """A home that knows the invented wikis."""
    folder = tmp_path_factory.mktemp("tiny") / "topics"
    folder.mkdir()
    load(folder, sources_at([dumps]))
    return folder

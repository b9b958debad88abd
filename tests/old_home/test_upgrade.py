"""A home made by an earlier release opens, and one made by a later release is refused."""

import json

import pytest

from crawlers.parsing import parse_page
from ml.sentiment.registry import Registry
from storage.errors import ReelpulseError
from storage.masking import Pseudonyms
from storage.settings import Settings
from storage.vault import HOME_VERSION, VAULT_FILE
from tests.cli import reelpulse, rows
from tests.old_home.opening import RELEASES, lay_out
from tests.studio import Studio

FACTS = """
    select comment_id, text, depth, author_key, view_count, is_own, danmaku_id
    from marts.fct_comments
    left join marts.fct_video_daily using (platform, video_id)
    left join (select video_id, danmaku_id from marts.fct_danmaku) as danmaku using (video_id)
    left join marts.dim_videos using (platform, video_id)
    left join marts.dim_creators using (platform, creator_id)
    order by comment_id
"""


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_an_old_home_keeps_its_data_and_goes_on(release, mongo_url, postgres_url):
    studio = Studio(lay_out(release), parse_page)
    as_it_was = studio.owner_sql(FACTS)
    assert len(as_it_was) == 4
    assert rows("status")[0]["state"] == "not ready"

    assert [member["email"] for member in rows("members", "list")] == ["admin@example.com"]
    assert studio.sql(FACTS) == as_it_was
    with pytest.raises(ReelpulseError, match="held batch 2"):
        studio.night(replay=True)

    assert studio.sql(FACTS) == as_it_was
    assert as_it_was[0][3] == Pseudonyms(studio.settings).author_key("bilibili", "7")
    corrected = "select comment_id, sentiment from fct_comments where is_corrected"
    assert studio.sql(corrected) == [("90000002", "neutral")]
    assert studio.owner_sql("select * from sandbox.liked") == [("拍得真好",)]
    assert studio.owner_sql("select batch_id from raw.batches where status = 'held'") == [(2,)]

    studio.owner_sql("""
        insert into app.django_migrations (app, name, applied) values ('portal', '9999', now())
    """)
    assert "A newer Reelpulse" in reelpulse("members", "list", succeeds=False).stderr


def test_a_newer_home_is_refused_before_anything_is_changed_or_started(home):
    newer = json.dumps({"format_version": HOME_VERSION + 1, "hash_key": ["of another shape"]})
    (Settings().folder() / VAULT_FILE).write_text(newer)

    (line,) = reelpulse("batches", "list", succeeds=False).stderr.splitlines()

    assert line == f"Error: A newer Reelpulse wrote the home {home}: upgrade this one."
    assert (home / VAULT_FILE).read_text() == newer
    assert not (home / "mongodb").exists()


def test_a_newer_model_registry_is_refused(tmp_path):
    registry = Registry(tmp_path)
    with registry.editing() as state:
        state.format_version += 1

    with pytest.raises(ReelpulseError, match="A newer Reelpulse"):
        registry.read()

"""Lands invented records and runs the night's own steps on them, without Airflow's overhead."""

import uuid
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

import msgspec
from airflow.sdk.exceptions import AirflowSkipException

from plugins import night_steps
from storage import loader, records
from storage.connections import analyst_login, transaction
from storage.landing import LandingZone, Page
from storage.marts import declared_marts

DAY_ONE = datetime(2025, 3, 1, 4, tzinfo=UTC)


def at(day):
    """Noon in Shanghai, counted in days from 2025-03-01."""
    return DAY_ONE + timedelta(days=day)


def _observed(record_type, day, **fields):
    return record_type(
        **{"platform": "bilibili", "video_id": "v1", "observed_at": at(day)} | fields
    )


def video(day=0, **fields):
    return _observed(records.Video, day, **fields)


def counters(day=0, **fields):
    return _observed(records.Counters, day, **fields)


def coverage(outcome, day=0, **fields):
    return _observed(records.Coverage, day, run_id=f"run {day}", outcome=outcome, **fields)


def comment(comment_id, text="拍得真好", day=0, parent=None, **fields):
    fields = {"posted_at": at(0), "parent_comment_id": parent} | fields
    return _observed(records.Comment, day, comment_id=comment_id, text=text, **fields)


def danmaku(danmaku_id, text="前方高能", day=0, **fields):
    return _observed(records.Danmaku, day, danmaku_id=danmaku_id, text=text, **fields)


def parse_records(page):
    for type_name, encoded in page.body:
        yield msgspec.json.decode(encoded, type=getattr(records, type_name))


class Studio:
    def __init__(self, settings, parse=parse_records):
        self.settings = settings
        self.parse = parse

    def land(self, *rows, kind="import", night=None):
        body = [(type(row).__name__, msgspec.json.encode(row)) for row in rows]
        with LandingZone(self.settings) as zone:
            batch = zone.open_batch(kind, "test", night)
            zone.land(batch, Page(kind="records", source="test", fetched_at=at(0), body=body))
            zone.seal(batch)
        return batch.batch_id

    def load(self):
        return loader.load(self.settings, self.parse)

    def night(self, replay=False):
        """Run one night, and count the rows that it changed."""
        run_id, changed_count = uuid.uuid4().hex, 0
        with (
            patch("crawlers.parsing.parse_page", self.parse),
            patch.object(night_steps, "run_id", lambda: run_id),
        ):
            night_steps.load({"replay": replay})
            night_steps.load_gate()
            try:
                night_steps.build_staging()
                night_steps.score()
                night_steps.score_gate()
                night_steps.build_marts()
                night_steps.marts_gate()
                changed_count = night_steps.publish()
            except AirflowSkipException:
                pass
            night_steps.tidy()
            night_steps.verdict()
        return changed_count

    def sql(self, query, *parameters):
        """Rows as the analyst sees them, as plain tuples."""
        return self._rows(analyst_login(self.settings), query, parameters)

    def owner_sql(self, query, *parameters):
        return self._rows(None, query, parameters)

    def marts(self):
        return {
            mart.name: self.sql(f"select * from {mart.name} order by {', '.join(mart.key)}")
            for mart in declared_marts()
        }

    def _rows(self, login, query, parameters):
        with transaction(self.settings, login) as work:
            work.execute(query, parameters or None)
            return [tuple(row) for row in work] if work.description is not None else []

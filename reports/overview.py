"""Reads what the report shows. Each field is the query of the same name in `queries/`."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from storage.connections import analyst_login, transaction
from storage.settings import Settings

QUERIES = Path(__file__).with_name("queries")


@dataclass(frozen=True)
class Overview:
    videos: list[Any]
    views: list[Any]
    sentiment: list[Any]
    turns: list[Any]
    voices: list[Any]
    timelines: list[Any]
    highlights: list[Any]


def read_overview(settings: Settings) -> Overview:
    results = {}
    # One snapshot, so that a night published meanwhile is not shown by half.
    login = analyst_login(settings) | {
        "options": r"-c default_transaction_isolation=repeatable\ read"
    }
    with transaction(settings, login) as work:
        for field in fields(Overview):
            work.execute((QUERIES / f"{field.name}.sql").read_text(encoding="utf-8"))
            results[field.name] = work.fetchall()
    return Overview(**results)

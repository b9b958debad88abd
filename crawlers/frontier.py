"""A run's work, in MongoDB: what is to be read, who holds it, and what it has cost.

Level 0 is the sources, level 1 their videos, and each level beyond a hop through related videos.
A level is admitted only when the one above has named all its links, so the same videos are
chosen however many workers there are and whichever of them dies.
"""

import time
from datetime import UTC, date, datetime
from typing import Any

import msgspec
from pymongo import ReturnDocument, UpdateOne

from crawlers.memory import Store, histories
from crawlers.night import Night
from crawlers.revisits import is_due
from crawlers.sites.contract import Link
from storage.settings import Settings
from storage.watchlist import Source

LEASE_SECONDS = 60
_KEPT_SECONDS = 14 * 24 * 3600
_ORDER = [("turn", 1), ("level", 1), ("rank", 1)]


class Lead(msgspec.Struct, kw_only=True, frozen=True):
    """A video to visit, or with no link, the source's own page of videos."""

    source: Source
    link: Link | None = None
    is_related: bool = False
    # Whether its related videos are followed.
    leads_on: bool = False

    @property
    def key(self) -> str:
        return f"{self.source.platform}/{self.link.video_id}" if self.link else self.source.url


class Task(msgspec.Struct, kw_only=True):
    task_id: str = msgspec.field(name="_id")
    lead: Lead
    level: int
    # How many turns it has had, and how often the current one has been started.
    turn: int
    attempts: int
    # How many of its turns brought nothing new.
    stalls: int


class Frontier:
    def __init__(self, store: Store, settings: Settings, night: Night) -> None:
        self._store = store
        self._tasks = store.crawl_tasks
        self._runs = store.crawl_runs
        self._settings = settings
        self._night = night
        self._run = {"run_id": night.run_id}
        self._open = {**self._run, "is_done": False}

    def seed(self, known_leads: dict[Source, list[Lead]]) -> None:
        """Start the run, unless it has been. Each source comes with the videos known of it."""
        self._tasks.create_index([("run_id", 1), ("is_done", 1), *_ORDER])
        self._tasks.create_index([("run_id", 1), ("level", 1), ("is_explored", 1)])
        for collection in (self._tasks, self._runs):
            collection.create_index("created_at", expireAfterSeconds=_KEPT_SECONDS)
        # A source that is one video has no page of videos to read.
        pages = [(Lead(source=source), source.kind == "video") for source in known_leads]
        self._insert(0, pages, known_leads)
        start = {"level": 0, "requests": 0, "created_at": datetime.now(UTC)}
        self._runs.update_one({"_id": self._night.run_id}, {"$setOnInsert": start}, upsert=True)
        self._descend()

    def claim(self, shard: int) -> Task | None:
        """Lease the next task. A shard that was restarted takes its own back at once."""
        self._descend()
        document = self._tasks.find_one_and_update(
            {**self._open, "$or": [{"lease_until": {"$lt": time.time()}}, {"shard": shard}]},
            {"$set": {"shard": shard, **_new_lease()}, "$inc": {"attempts": 1}},
            projection={"leads": False, "known_leads": False},
            sort=_ORDER,
            return_document=ReturnDocument.AFTER,
        )
        return msgspec.convert(document, Task) if document else None

    def renew(self, shard: int) -> None:
        self._tasks.update_many({**self._open, "shard": shard}, {"$set": _new_lease()})

    def explore(self, task: Task, leads: list[Lead]) -> None:
        """Record where a task's page leads."""
        self._tasks.update_one(
            {"_id": task.task_id, "is_explored": False},
            {"$set": {"is_explored": True, "leads": msgspec.to_builtins(leads)}},
        )

    def release(self, task: Task, requests: int, *, is_done: bool, is_stalled: bool) -> None:
        """End a turn. An unfinished task goes behind all those that have had fewer."""
        self._runs.update_one({"_id": self._night.run_id}, {"$inc": {"requests": requests}})
        freed = {"shard": None, "lease_until": 0, "attempts": 0, "turn": task.turn + 1}
        ended = {"is_done": is_done, "is_explored": True, "stalls": task.stalls + is_stalled}
        self._tasks.update_one({"_id": task.task_id}, {"$set": freed | ended})

    def open_count(self) -> int:
        self._descend()
        return self._tasks.count_documents(self._open)

    def expected_count(self) -> int:
        """The open tasks, and room for those that may yet be discovered."""
        may_discover = self._tasks.find_one({**self._open, "is_explored": False}, {"_id": True})
        return self.open_count() + (self._settings.discovery_limit if may_discover else 0)

    def requests_left(self) -> int:
        return self._settings.crawl_requests - int(self._state()["requests"])

    def _state(self) -> dict[str, Any]:
        return self._runs.find_one({"_id": self._night.run_id}) or {"level": 0, "requests": 0}

    def _descend(self) -> None:
        """Admit the next level if it is ready. Workers that race here admit the same one."""
        level = self._state()["level"]
        here = {**self._run, "level": level}
        if level > self._settings.discovery_depth:
            return
        if self._tasks.find_one({**here, "is_explored": False}, {"_id": True}):
            return
        leads = self._leads_from(level)
        known = histories(self._store, {"_id": {"$in": [lead.key for lead in leads]}})

        def urgency(lead: Lead) -> tuple[bool, date]:
            visited_on = known[lead.key].counted_on if lead.key in known else None
            return not lead.source.is_own, visited_on or date.min

        def is_done(lead: Lead) -> bool:
            return not is_due(known.get(lead.key), self._settings, lead.source, self._night.day)

        self._insert(level + 1, [(lead, is_done(lead)) for lead in sorted(leads, key=urgency)], {})
        self._runs.update_one({"_id": self._night.run_id}, {"$max": {"level": level + 1}})

    def _leads_from(self, level: int) -> list[Lead]:
        parents = self._tasks.find({**self._run, "level": level}).sort("_id")
        named = [lead for task in parents for lead in task["leads"] + task["known_leads"]]
        above = {**self._run, "level": {"$lte": level}}
        taken = set(self._tasks.distinct("key", above))
        leads = []
        # A video that several sources reach is read with the widest permission among them.
        for lead in sorted(msgspec.convert(named, list[Lead]), key=_precedence):
            if lead.key not in taken:
                taken.add(lead.key)
                leads.append(lead)
        if level == 0:
            return leads
        discovered = self._tasks.count_documents({**self._run, "level": {"$gt": 1, "$lte": level}})
        return leads[: max(0, self._settings.discovery_limit - discovered)]

    def _insert(
        self, level: int, leads: list[tuple[Lead, bool]], known_leads: dict[Source, list[Lead]]
    ) -> None:
        """Each lead comes with whether it is done already."""
        last_level = self._settings.discovery_depth + 1
        writes = [
            UpdateOne(
                {"_id": f"{self._night.run_id} {lead.key}"},
                {
                    "$setOnInsert": {
                        **self._run,
                        "key": lead.key,
                        "lead": msgspec.to_builtins(lead),
                        "level": level,
                        "rank": rank,
                        "turn": 0,
                        "attempts": 0,
                        "stalls": 0,
                        "lease_until": 0,
                        "is_done": is_done,
                        "is_explored": is_done or level == last_level or not _explores(lead),
                        "leads": [],
                        "known_leads": msgspec.to_builtins(known_leads.get(lead.source, [])),
                        "created_at": datetime.now(UTC),
                    }
                },
                upsert=True,
            )
            for rank, (lead, is_done) in enumerate(leads)
        ]
        if writes:
            self._tasks.bulk_write(writes)


def _explores(lead: Lead) -> bool:
    return lead.link is None or lead.leads_on


def _precedence(lead: Lead) -> tuple[bool, bool, int]:
    closeness = ("video", "creator", "listing").index(lead.source.kind)
    return not lead.source.is_authorised, lead.is_related, closeness


def _new_lease() -> dict[str, float]:
    return {"lease_until": time.time() + LEASE_SECONDS}

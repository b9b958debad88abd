"""Runs jobs that must not hold each other back."""

import logging
from collections.abc import Callable, Mapping

from storage.errors import ReelpulseError

log = logging.getLogger(__name__)


def run_all(jobs: Mapping[str, Callable[[], int]]) -> int:
    """Add up what the jobs count. Each failure is logged by its name, and the first raised last."""
    total, failures = 0, []
    for name, job in jobs.items():
        try:
            total += job()
        except Exception as error:
            log.error("%s failed: %s", name, error, exc_info=not isinstance(error, ReelpulseError))
            failures.append(error)
    if failures:
        raise failures[0]
    return total

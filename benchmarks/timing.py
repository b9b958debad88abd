"""What a piece of work or a whole command costs."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

REELPULSE = Path(sys.executable).with_name("reelpulse")
# Linux counts a parent's peak memory as its child's too, so a small process starts the command.
_LAUNCHER = """
import os, sys
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as peak:
    peak.write(str(usage.ru_maxrss))
sys.exit(bool(status))
"""


@dataclass
class Cost:
    seconds: float = 0
    cpu_seconds: float = 0
    megabytes: int = 0
    """The largest process's peak. Only commands have it."""


@contextmanager
def stopwatch() -> Iterator[Cost]:
    """Filled in when the block ends. CPU counts this process, and children that have ended."""
    cost, started, cpu_started = Cost(), time.perf_counter(), _cpu_seconds()
    yield cost
    cost.seconds, cost.cpu_seconds = time.perf_counter() - started, _cpu_seconds() - cpu_started


def cost_of(*command: object, home: Path | None = None, output: Path = Path(os.devnull)) -> Cost:
    """Run a command to its end, start-up included, with its stdout going to `output`."""
    words = list(map(str, command))
    with output.open("wb") as stdout, NamedTemporaryFile() as peak, stopwatch() as cost:
        launcher = [sys.executable, "-IS", "-c", _LAUNCHER, peak.name]
        if subprocess.call([*launcher, *words], env=home and environment(home), stdout=stdout):
            sys.exit(f"{' '.join(words)} failed")
        cost.megabytes = int(peak.read()) // 1024
    return cost


def environment(home: Path) -> dict[str, str]:
    return {**os.environ, "REELPULSE_HOME": str(home)}


def _cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime

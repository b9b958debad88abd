"""Times every command, DAG and page on a small and a large input, and prints docs/timings.md.

python benchmarks/interfaces.py DATA [--only PART...] [--size small|large]

DATA is the folder of data sets that the other benchmarks read. All parts but `files` need a filled
home, and run `night` first. Homes are temporary, and the models and Superset must be in the cache.
"""

import argparse
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

import interfaces_commands as commands
import interfaces_pages as pages
import interfaces_servers as servers
from interfaces_trials import SIZES, Step, Trial
from timing import stopwatch

from reelpulse.services.home import stop_everything

Part = Callable[[Trial], Iterator[Step]]

PARTS: dict[str, tuple[str, Part]] = {
    "files": ("Commands on plain files", commands.files),
    "night": ("A new home, and its DAGs", commands.night),
    "warehouse": ("Commands on the warehouse", commands.warehouse),
    "site": ("The members' site", pages.site),
    "servers": ("Dashboards and servers", servers.servers),
    "upkeep": ("Upkeep", commands.upkeep),
}
INTRODUCTION = """\
# Timings

Seconds for every command, DAG and page, on 2 cores, x86-64. [Benchmarks](benchmarks.md#timings)
gives the inputs, and the command that writes this page."""


def measure(trial: Trial, step: Step) -> str:
    seconds = []
    try:
        for _ in range(step.repeats):
            with stopwatch() as cost:
                step.work()
            seconds.append(cost.seconds)
    except Exception as error:
        print(f"{step.name}, {trial.size.name}: {error!r}", file=sys.stderr)
        return "failed"
    return _rounded(statistics.median(seconds))


def _rounded(seconds: float) -> str:
    return f"{seconds:.{3 if seconds < 0.1 else 2 if seconds < 1 else 1}f}"


def rows_of(part: Part, trials: list[Trial]) -> Iterator[list[str]]:
    """One size after the other. A step that is timed once takes the last."""
    columns = [
        [
            (step, measure(trial, step) if trial is trials[-1] or not step.is_once else "")
            for step in part(trial)
        ]
        for trial in trials
    ]
    for row in zip(*columns, strict=True):
        steps, cells = zip(*row, strict=True)
        if not (first := steps[0]).is_set_up or "failed" in cells:
            amounts = " / ".join(dict.fromkeys(f"{s.amount:,}" for s in steps if s.amount))
            yield [first.name, f"{amounts} {first.unit}".strip(), *cells]


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--size", choices=SIZES)
    arguments = parser.parse_args()
    chosen = {"files"} if arguments.only == ["files"] else {"night", *arguments.only}
    names = [arguments.size] if arguments.size else list(SIZES)
    has_failed = False
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        trials = [Trial(SIZES[name], arguments.data.resolve(), root / name) for name in names]
        for trial in trials:
            stack.callback(stop_everything, trial.settings)
            stack.callback(stop_everything, trial.restored)
            trial.write_inputs()
        print(INTRODUCTION)
        for heading, part in (PARTS[name] for name in PARTS if name in chosen):
            print(f"\n## {heading}\n")
            print_row("Step", "Input", *map(str.title, names))
            print_row("---", "---", *["--:"] * len(names))
            for row in rows_of(part, trials):
                print_row(*row)
                has_failed |= "failed" in row
    sys.exit(has_failed)


if __name__ == "__main__":
    main()

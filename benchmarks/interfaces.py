"""Times every command, DAG and page on a small and a large input, and prints one Markdown table.

python benchmarks/interfaces.py DATA [--only PART...] [--size small|large]

DATA is the folder of data sets that the other benchmarks read. The parts that need a filled home
run `night` first. Homes are temporary, and the models must be in the cache already.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

import interfaces_commands as commands
import interfaces_pages as pages
import psutil
from interfaces_trials import SIZES, Step, Trial

from reelpulse.services.daemon import family_of
from reelpulse.services.home import running_daemons, stop_everything

Part = Callable[[Trial], Iterator[Step]]

PARTS: dict[str, Part] = {
    "files": commands.files,
    "night": commands.night,
    "warehouse": commands.warehouse,
    "site": pages.site,
    "upkeep": commands.upkeep,
}
NEED_A_NIGHT = {"warehouse", "site", "upkeep"}
UNTIMED = {
    "demo": "It has one input, and [Operating](operating.md) gives its time",
    "login": "Waits for a person to sign in",
    "worker": "Runs until it is stopped",
    "topics fetch": "Waits on Wikipedia and Wikidata",
    "dashboards": "Installs Superset on first use; `queries.py` times what it asks",
    "batches release": "Needs a held batch; it changes the ledger alone, as `discard` does",
}


def cpu_seconds(trial: Trial) -> float:
    """Of all that this process has started, living or ended, and of the home's servers."""
    own = psutil.Process()
    roots = [own, *(daemon.process() for daemon in running_daemons(trial.settings))]
    spent = sum(os.times()[2:4])
    for process in {member for root in roots if root for member in family_of(root)} - {own}:
        with suppress(psutil.NoSuchProcess):
            spent += sum(process.cpu_times()[:4])
    return spent


def measure(trial: Trial, step: Step) -> list[str]:
    """The median by the clock, and the mean of CPU, whose ticks are too coarse for one page."""
    before, seconds = cpu_seconds(trial), []
    try:
        for _ in range(step.repeats):
            started = time.perf_counter()
            step.work()
            seconds.append(time.perf_counter() - started)
    except Exception as error:
        print(f"{step.name}, {trial.size.name}: {error!r}", file=sys.stderr)
        return ["failed", ""]
    # A server that the step stopped has taken its count with it.
    cpu = (cpu_seconds(trial) - before) / step.repeats
    return [_rounded(statistics.median(seconds)), _rounded(cpu) if cpu >= 0 else ""]


def _rounded(seconds: float) -> str:
    return f"{seconds:.{3 if seconds < 0.1 else 2 if seconds < 1 else 1}f}"


def rows_of(part: Part, trials: list[Trial]) -> Iterator[list[str]]:
    """Each step on each size in turn. A step that is timed once takes the last size."""
    try:
        for steps in zip(*map(part, trials), strict=True):
            first, cells = steps[0], []
            for trial, step in zip(trials, steps, strict=True):
                is_timed = trial is trials[-1] or not step.is_once
                cells += measure(trial, step) if is_timed else ["", ""]
            if not first.is_set_up or "failed" in cells:
                timed = steps[-1:] if first.is_once else steps
                amounts = " / ".join(dict.fromkeys(f"{s.amount:,}" for s in timed if s.amount))
                yield [first.name, f"{amounts} {first.unit}".strip(), *cells]
    except Exception as error:
        print(f"{part.__name__}: {error!r}", file=sys.stderr)
        yield [f"The rest of `{part.__name__}`", "", *["failed", ""] * len(trials)]


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--size", choices=SIZES)
    arguments = parser.parse_args()
    chosen = {*arguments.only, *(["night"] if NEED_A_NIGHT & {*arguments.only} else [])}
    names = [arguments.size] if arguments.size else list(SIZES)
    started, has_failed = time.perf_counter(), False
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        trials = [Trial(SIZES[name], arguments.data.resolve(), root / name) for name in names]
        for trial in trials:
            stack.callback(stop_everything, trial.settings)
            stack.callback(stop_everything, trial.restored)
            trial.write_inputs()
        figures = [f"{name.title()}: {kind}" for name in names for kind in ("wall s", "CPU s")]
        print_row("Step", "Input", *figures)
        print_row("---", "---", *["--:"] * len(figures))
        for part in (part for name, part in PARTS.items() if name in chosen):
            for row in rows_of(part, trials):
                print_row(*row)
                has_failed |= "failed" in row
    for name, reason in UNTIMED.items():
        print_row(f"`{name}`", f"Not timed. {reason}", *[""] * len(figures))
    print(f"The whole run took {time.perf_counter() - started:.0f} s.", file=sys.stderr)
    sys.exit(has_failed)


if __name__ == "__main__":
    main()

"""Runs the installed command, as a user does."""

import json
import subprocess
import sys
import time
from pathlib import Path

from typer.testing import CliRunner

from reelpulse.cli import app

PROGRAM = Path(sys.executable).with_name("reelpulse")


def reelpulse(*arguments, succeeds=True, program=PROGRAM, **options):
    command = [program, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=900, **options)
    assert (result.returncode == 0) == succeeds, result.stderr
    assert "Traceback" not in result.stderr
    return result


def invoke(*arguments):
    """The same in this process, which is far quicker. A failure is raised, and not printed."""
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def rows(*arguments, run=reelpulse, **options):
    output = run(*arguments, "--format=jsonl", **options).stdout
    return [json.loads(line) for line in output.split("\n") if line]


def eventually(condition, seconds=400):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.1)
    return result

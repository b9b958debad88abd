import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

from ml.cores import in_order

KILLED_WHILE_WORKING = """
import os, signal
from ml.cores import forked_workers
with forked_workers(2) as workers:
    workers.submit(int).result()
    os.kill(os.getpid(), signal.SIGKILL)
"""


def test_results_keep_their_order_and_few_items_are_taken_ahead():
    items = count()
    with ThreadPoolExecutor(2) as threads:
        assert list(islice(in_order(threads, str, items, ahead=3), 4)) == ["0", "1", "2", "3"]
    assert next(items) == 7


def test_workers_end_with_a_parent_that_is_killed():
    # Its output stays open for as long as one of them lives.
    command = [sys.executable, "-c", KILLED_WHILE_WORKING]
    assert subprocess.run(command, capture_output=True, timeout=30, check=False).returncode == -9

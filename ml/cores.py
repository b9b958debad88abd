"""How many cores a job may spread over."""

import os


def core_count(most: int) -> int:
    """Those that this process may use, which in a container can be few of the machine's."""
    usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return min(len(usable) or os.cpu_count() or 1, most)

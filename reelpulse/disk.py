"""How much room the home has. A full disk shows as many other faults, so failures name it."""

import shutil

from storage.settings import Settings

LOW_BYTES = 2 * 10**9
# Postgres gives back what a failed statement wrote, so a full disk rarely shows 0.
FULL_BYTES = 100 * 10**6


def free_bytes(settings: Settings) -> int:
    nearest = next(path for path in (settings.home, *settings.home.parents) if path.exists())
    return shutil.disk_usage(nearest).free


def full_disk_notice(settings: Settings) -> str | None:
    if (free := free_bytes(settings)) >= FULL_BYTES:
        return None
    return (
        f"The disk of {settings.home} is full ({free // 10**6} MB free): make room, and try again."
    )

"""Installs server programs from conda-forge, once for all homes, with no conda on the machine."""

import asyncio
import os
import shutil
from pathlib import Path

from filelock import FileLock

from reelpulse.output import stderr
from storage.errors import ReelpulseError
from storage.settings import Settings


def installed_bin(settings: Settings, package: str, series: str) -> Path:
    """The folder of a package's programs. A series is the releases that share a data format."""
    prefix = settings.cache_dir / f"{package}-{series}"
    finished = prefix / ".installed"
    if not finished.exists():
        # Under root, another user has to be able to run what is installed.
        usual_mask = os.umask(0o022)
        try:
            settings.cache_dir.mkdir(parents=True, exist_ok=True)
            with FileLock(settings.cache_dir / "install.lock"):
                if not finished.exists():
                    shutil.rmtree(prefix, ignore_errors=True)
                    asyncio.run(_install(f"{package}={series}", prefix, settings.cache_dir))
                    finished.touch()
        finally:
            os.umask(usual_mask)
    return prefix / "bin"


async def _install(specification: str, prefix: Path, cache_dir: Path) -> None:
    import rattler

    stderr.print(f"Installing {specification} into {prefix}")
    try:
        records = await rattler.solve(
            ["conda-forge"],
            [specification],
            gateway=rattler.Gateway(cache_dir=cache_dir / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir / "packages", show_progress=False)
    except Exception as error:  # rattler's errors share no base class.
        raise ReelpulseError(
            f"Could not install {specification} ({str(error).splitlines()[0]}): check the network, "
            "or set postgres_url and mongo_url to servers of your own."
        ) from error

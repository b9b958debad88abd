import subprocess

import pytest

from reelpulse.services.home import stop_everything
from storage.settings import Settings


@pytest.fixture
def small_disk(tmp_path):
    """A folder that is a filesystem of its own, where the tests have the right to mount one."""
    (folder := tmp_path / "disk").mkdir()
    mount = ["mount", "--types=tmpfs", "--options=size=1g,mode=700", "tmpfs", folder]
    subprocess.run(mount, capture_output=True)
    yield folder
    stop_everything(Settings(home=folder / "home"))
    if folder.is_mount():
        subprocess.run(["umount", "--lazy", folder], check=True)

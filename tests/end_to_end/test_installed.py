"""An installed copy carries everything, and runs the demo from any folder."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli import reelpulse

PROJECT = Path(__file__).parents[2]
UV = Path(sys.executable).with_name("uv")


def uv(*arguments):
    subprocess.run([UV, "--quiet", *arguments], check=True)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    uv("build", "--wheel", "--out-dir", folder, PROJECT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository of its own, since nothing can be fetched from a shallow checkout."""
    repository = folder / "repository"
    shutil.copytree(PROJECT, repository, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=test"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    return f"reelpulse @ git+{repository.as_uri()}"


def installed_files(package, folder):
    uv("pip", "install", "--python", sys.executable, "--no-deps", "--target", folder, package)
    return {
        path.relative_to(folder): path.read_bytes()
        for path in folder.rglob("*")
        # The metadata says where the copy came from.
        if path.is_file() and path.parent.suffix != ".dist-info"
    }


def test_a_git_url_installs_the_same_files_as_the_wheel(wheel, tmp_path):
    from_wheel = installed_files(wheel, tmp_path / "from_wheel")

    assert Path("dags/nightly.py") in from_wheel
    assert installed_files(git_url(tmp_path), tmp_path / "from_git") == from_wheel


def test_the_demo_runs_from_an_installed_wheel(wheel, tmp_path, home, monkeypatch):
    environment, elsewhere = tmp_path / "environment", tmp_path / "elsewhere"
    uv("venv", "--python", sys.executable, environment)
    pinned = ("--constraints", PROJECT / "constraints.txt")
    uv("pip", "install", "--python", environment, *pinned, wheel)
    elsewhere.mkdir()
    # The demo must keep away from a user's own servers. Nothing listens on this port.
    monkeypatch.setenv("REELPULSE_POSTGRES_URL", "postgresql://owner@127.0.0.1:1/studio")

    demo = reelpulse("demo", program=environment / "bin" / "reelpulse", cwd=elsewhere)

    assert "Night 3 of 3" in demo.stderr
    for finding in ("grew most", "is received best", "is received worst", "login_required"):
        assert finding in demo.stdout
    assert "<svg" in (elsewhere / "reelpulse-demo.html").read_text(encoding="utf-8")
    assert [path.name for path in home.iterdir()] == ["demo"]
    assert list((home / "demo" / "run").glob("*.pid")) == []

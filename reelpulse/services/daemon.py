"""A background process that belongs to one home and outlives the command that started it."""

import signal
import socket
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from storage.connections import LOOPBACK
from storage.errors import ReelpulseError
from storage.settings import Settings
from storage.vault import edit_vault

START_SECONDS = 120
STOP_SECONDS = 60
# What a server or a task writes is for the home's owner alone.
PRIVATE_UMASK = 0o077
_POLL_SECONDS = 0.05


class Daemon:
    def __init__(
        self, settings: Settings, name: str, stop_signal: signal.Signals = signal.SIGTERM
    ) -> None:
        self.name = name
        self.log_path = settings.folder("logs") / f"{name}.log"
        self._settings = settings
        self._stop_signal = stop_signal
        self._pid_path = settings.folder("run") / f"{name}.pid"

    def is_running(self) -> bool:
        return self.process() is not None

    def has_died(self) -> bool:
        """Whether it ended without being stopped."""
        return self._pid_path.exists() and not self.is_running()

    def claim_port(self) -> int:
        """The port that it had last time or, if something else has taken that, a free one."""
        fixed = self._settings.ports.get(self.name)
        with edit_vault(self._settings) as vault:
            try:
                vault.ports[self.name] = _free_port(fixed or vault.ports.get(self.name, 0))
            except OSError:
                if fixed:
                    raise ReelpulseError(
                        f"Port {fixed} is taken: free it, or give {self.name} another in `ports`."
                    ) from None
                vault.ports[self.name] = _free_port(0)
            return vault.ports[self.name]

    def start(self, command: Sequence[str | Path], **popen_options: Any) -> None:
        with self.log_path.open("ab") as log:
            process = psutil.Popen(
                list(map(str, command)),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                umask=PRIVATE_UMASK,
                **popen_options,
            )
        try:
            self._pid_path.write_text(f"{process.pid} {_birth(process)}")
        except OSError:  # On a full disk. No command could find the process again.
            process.kill()
            raise

    def wait_until(self, is_ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not is_ready():
            if not self.is_running() or time.monotonic() > deadline:
                self.stop()
                raise ReelpulseError(f"{self.name} did not start: see {self.log_path}.")
            time.sleep(_POLL_SECONDS)

    def stop(self) -> None:
        if process := self.process():
            family = family_of(process)
            process.send_signal(self._stop_signal)
            wait_for_end([process])
            kill_all(family)
        self._pid_path.unlink(missing_ok=True)

    def process(self) -> psutil.Process | None:
        try:
            pid, birth = self._pid_path.read_text().split()
            process = psutil.Process(int(pid))
            # After a restart of the machine, the id may belong to a stranger.
            is_ours = abs(_birth(process) - float(birth)) < 0.05
            return process if is_ours and _is_alive(process) else None
        except (FileNotFoundError, ValueError, psutil.Error):
            return None


def family_of(process: psutil.Process) -> list[psutil.Process]:
    return [process, *process.children(recursive=True)]


def kill_all(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def wait_for_end(processes: list[psutil.Process]) -> None:
    deadline = time.monotonic() + STOP_SECONDS
    while any(map(_is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


def _is_alive(process: psutil.Process) -> bool:
    """A zombie has ended, unless its other threads still hold its port and its files."""
    try:
        is_zombie = process.status() == psutil.STATUS_ZOMBIE
        return process.is_running() and (not is_zombie or process.num_threads() > 1)
    except psutil.NoSuchProcess:
        return False


def _birth(process: psutil.Process) -> float:
    """Seconds from boot to the process's start, which setting the clock does not change."""
    return process.create_time() - psutil.boot_time()


def _free_port(wanted: int) -> int:
    with socket.create_server((LOOPBACK, wanted)) as listener:
        return int(listener.getsockname()[1])

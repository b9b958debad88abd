"""Checks that a home's running servers keep their ports and secrets to themselves."""

import msgspec
import psutil

from reelpulse.services.daemon import family_of
from reelpulse.services.home import running_daemons
from storage.connections import LOOPBACK
from storage.vault import VAULT_FILE, read_vault
from tests.traces import traces_of

# What an operator gives, as opposed to what the home generates.
OWN_SECRETS = {
    "REELPULSE_SMTP_PASSWORD": "an-invented-mail-password",
    "REELPULSE_YOUTUBE_API_KEY": "an-invented-api-key",
}


def processes_of(settings):
    return [member for one in running_daemons(settings) for member in family_of(one.process())]


def secrets_of(settings):
    fields = msgspec.structs.astuple(read_vault(settings))
    return [*(field for field in fields if isinstance(field, str)), *OWN_SECRETS.values()]


def assert_listens_only_on_loopback(settings, *servers):
    pids, ports = {process.pid for process in processes_of(settings)}, read_vault(settings).ports
    listening = {
        c.laddr for c in psutil.net_connections() if c.pid in pids and c.status == "LISTEN"
    }
    assert listening == {(LOOPBACK, ports[name]) for name in servers}


def assert_secrets_are_only_in_private_files(settings, *besides_the_vault):
    """So they are in no command line, log or table."""
    secrets, processes = secrets_of(settings), processes_of(settings)
    command_lines = [p.info["cmdline"] for p in psutil.process_iter(["cmdline"]) if p in processes]
    assert command_lines
    assert not any(secret in str(command_lines) for secret in secrets)
    holders = traces_of(settings, *secrets)
    assert holders == {VAULT_FILE, *besides_the_vault}
    for path in (settings.home, *settings.home.iterdir(), *map(settings.home.joinpath, holders)):
        assert path.stat().st_mode & 0o077 == 0, path

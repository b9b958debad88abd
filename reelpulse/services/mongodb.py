"""The embedded MongoDB server."""

import resource

from pymongo import MongoClient
from pymongo.errors import OperationFailure

from reelpulse.services.daemon import Daemon, is_listening
from reelpulse.services.programs import installed_bin
from storage.connections import LOOPBACK, OWNER, mongo_client
from storage.settings import Settings
from storage.vault import read_vault

SERIES = "8.3"


def daemon(settings: Settings) -> Daemon:
    return Daemon(settings, "mongodb")


def launch(settings: Settings) -> None:
    """Begin to start it, without waiting."""
    server = daemon(settings)
    if not server.is_running():
        _allow_every_open_file()
        server.start(
            [
                installed_bin(settings, "mongodb", SERIES) / "mongod",
                f"--dbpath={settings.folder('mongodb')}",
                f"--bind_ip={LOOPBACK}",
                f"--port={server.claim_port()}",
                "--auth",
                "--nounixsocket",
                "--quiet",
                # The log of a slow write would quote viewers' words.
                "--slowms=86400000",
                "--wiredTigerCacheSizeGB=0.5",
                "--setParameter=diagnosticDataCollectionEnabled=false",
            ]
        )


def start(settings: Settings) -> None:
    launch(settings)
    server = daemon(settings)
    port = read_vault(settings).ports[server.name]
    server.wait_until(lambda: is_listening(port))
    try:
        with mongo_client(settings) as client:
            client.admin.command("ping")
    except OperationFailure:
        _create_owner(settings, port)


def _allow_every_open_file() -> None:
    """A login's limit is 1,024. MongoDB asks for 64,000, and crashes when it runs out."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def _create_owner(settings: Settings, port: int) -> None:
    # A server with no accounts lets a local client create the first one, and nothing else.
    with MongoClient[dict[str, object]](LOOPBACK, port) as client:
        password = read_vault(settings).mongo_password
        client.admin.command("createUser", OWNER, pwd=password, roles=["root"])

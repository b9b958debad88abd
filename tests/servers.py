"""Empty databases on the servers that the tests share, and a broker for workers."""

import uuid
from contextlib import contextmanager

from reelpulse.services.daemon import Daemon, is_listening
from reelpulse.services.programs import installed_bin
from storage.connections import LOOPBACK, OWNER, create_database, owner_login
from storage.vault import read_vault


def mongo_url_on(server):
    vault = read_vault(server)
    address = f"{OWNER}:{vault.mongo_password}@{LOOPBACK}:{vault.ports['mongodb']}"
    return f"mongodb://{address}/test_{uuid.uuid4().hex}?authSource=admin"


def postgres_url_on(server):
    login, name = owner_login(server), f"test_{uuid.uuid4().hex}"
    create_database(login, name)
    return "postgresql://{user}:{password}@{host}:{port}/".format(**login) + name


@contextmanager
def running_broker(settings):
    """Valkey's address."""
    valkey = Daemon(settings, "valkey")
    port, configuration = valkey.claim_port(), settings.folder() / "valkey.conf"
    configuration.write_text(f"bind 127.0.0.1\nport {port}\nrequirepass test\nsave ''\n")
    valkey.start([installed_bin(settings, "valkey-server", "9") / "valkey-server", configuration])
    try:
        valkey.wait_until(lambda: is_listening(port))
        yield f"redis://:test@127.0.0.1:{port}/0"
    finally:
        valkey.stop()

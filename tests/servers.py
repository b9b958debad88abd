"""Empty databases on the servers that the tests share."""

import uuid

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

"""Prepares Superset's database from the JSON on stdin. This runs in Superset's environment."""

import json
import sys

from flask_migrate import upgrade
from superset.app import create_app

order = json.load(sys.stdin)

with create_app().test_request_context():
    # Superset's models can be imported only inside its application.
    from superset import appbuilder, db, security_manager
    from superset.commands.importers.v1.assets import ImportAssetsCommand
    from superset.connectors.sqla.models import SqlaTable
    from superset.utils.core import override_user

    upgrade()
    appbuilder.add_permissions(update_perms=True)
    security_manager.sync_role_definitions()

    name = order["user"]
    admin = security_manager.find_user(name) or security_manager.add_user(
        name, "Reelpulse", name, f"{name}@localhost", security_manager.find_role("Admin")
    )
    security_manager.reset_password(admin.id, order["password"])

    with override_user(admin):
        assets = {
            path: json.dumps(asset, ensure_ascii=False) for path, asset in order["assets"].items()
        }
        ImportAssetsCommand(assets, passwords=order["database_passwords"]).run()
        for dataset in db.session.query(SqlaTable).filter_by(is_managed_externally=True):
            dataset.fetch_metadata()
            for column in dataset.columns:
                column.verbose_name = column.column_name.replace("_", " ").capitalize()
    db.session.commit()

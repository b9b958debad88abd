"""Superset's settings. This runs in Superset's environment, which has nothing of Reelpulse."""

import os
from pathlib import Path

from superset.utils.log import AbstractEventLogger


class _NoEventLog(AbstractEventLogger):
    """Logging each query would make the charts of a dashboard queue for SQLite."""

    def log(self, *details: object, **named_details: object) -> None:
        pass


_database = Path(os.environ["SUPERSET_HOME"]) / "superset.db"
SQLALCHEMY_DATABASE_URI = f"sqlite:///{_database}?check_same_thread=false&timeout=30"
EVENT_LOGGER = _NoEventLog()
LOG_LEVEL = "WARNING"

APP_NAME = "Reelpulse"
FEATURE_FLAGS = {"ENABLE_TEMPLATE_PROCESSING": True}
# Browsers share cookies between ports, so two homes would sign each other out.
SESSION_COOKIE_NAME = f"superset_{os.environ['SUPERSET_PORT']}"

# Superset's own policy lets its pages load a tracking pixel. This one allows no other host.
TALISMAN_CONFIG = {
    "content_security_policy": {
        "default-src": ["'self'"],
        "base-uri": ["'self'"],
        "img-src": ["'self'", "blob:", "data:"],
        "object-src": "'none'",
        "script-src": ["'self'", "'strict-dynamic'"],
        "style-src": ["'self'", "'unsafe-inline'"],
        "worker-src": ["'self'", "blob:"],
    },
    "content_security_policy_nonce_in": ["script-src"],
    "force_https": False,
    "session_cookie_secure": False,
}

EXTRA_CATEGORICAL_COLOR_SCHEMES = [
    {
        "id": "reelpulse",
        "label": "Reelpulse",
        "isDefault": True,
        "colors": ["#2563eb", "#f59e0b", "#7c3aed", "#0891b2", "#db2777", "#65a30d", "#475569"],
    }
]

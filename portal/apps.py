"""The site as a Django app."""

import io
from importlib import import_module
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from django.apps import AppConfig
from django.conf import settings

from storage.drafts import write_private

CATALOGUES = Path(__file__).with_name("locale")


class PortalConfig(AppConfig):
    name = "portal"

    def import_models(self) -> None:
        super().import_models()
        import_module("portal.exchange.models")

    def ready(self) -> None:
        """Compile the translations into the home, so that no machine needs gettext."""
        for source in CATALOGUES.glob("*.po"):
            compiled = io.BytesIO()
            write_mo(compiled, read_po(io.BytesIO(source.read_bytes())))
            folder = Path(settings.LOCALE_PATHS[0], source.stem, "LC_MESSAGES")
            folder.mkdir(parents=True, exist_ok=True)
            write_private(folder / "django.mo", compiled.getvalue())

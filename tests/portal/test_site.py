"""The site as a whole: its settings, its tables and its languages."""

import io
import os
import subprocess
import sys

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po
from django.core.management import call_command

from portal.apps import CATALOGUES
from storage.errors import ReelpulseError
from storage.settings import Settings
from tests.portal import people


def test_the_deployment_check_is_clean_in_production_settings():
    production = {"REELPULSE_PUBLIC_URL": "https://pulse.example.com"}
    command = [sys.executable, "-m", "django", "check", "--deploy", "--settings=portal.settings"]
    result = subprocess.run(command, env=os.environ | production, capture_output=True, text=True)
    assert result.stdout == "System check identified no issues (0 silenced).\n", result.stderr


def test_a_public_url_with_a_path_is_refused():
    with pytest.raises(ReelpulseError, match="a host of its own"):
        Settings(public_url="https://example.com/pulse")


def test_the_migrations_match_the_models(monkeypatch):
    # The site's own role may not read Django's record of migrations.
    monkeypatch.setattr("django.db.router.allow_migrate", lambda alias, *_, **__: alias == "owner")
    call_command("makemigrations", check=True, stdout=(said := io.StringIO()))
    assert said.getvalue() == "No changes detected\n"


def test_every_message_has_a_sound_translation():
    kinds = [("**.py", "python"), ("templates/**", "jinja2")]
    used = extract_from_dir(CATALOGUES.parent, kinds, {"templates/**": {"silent": "false"}})
    catalogue = read_po(io.BytesIO((CATALOGUES / "zh_Hans.po").read_bytes()))
    translated = {message.id for message in catalogue if message.id and message.string}
    assert translated == {found[2] for found in used}
    assert list(catalogue.check()) == []


def test_the_browser_picks_the_language_until_the_member_does():
    client = people.browser(people.member(), headers={"Accept-Language": "zh-CN,zh;q=0.9"})
    assert people.texts(people.page(client, "/"), "h1") == ["概览"]
    client.post("/language/", {"language": "en"})
    assert people.texts(people.page(client, "/"), "h1") == ["Overview"]


def test_commands_that_need_no_site_do_not_import_django():
    modules = "reelpulse.cli, reelpulse.demo, reelpulse.health, dags.mail"
    script = f"import sys, {modules}; assert 'django' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)

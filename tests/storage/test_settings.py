import pytest

from storage.connections import owner_login
from storage.errors import ReelpulseError
from storage.settings import Settings
from storage.vault import VAULT_FILE, read_vault


def write_settings(text):
    (Settings().folder() / "settings.toml").write_bytes(text.encode())


def test_a_variable_outranks_the_file(monkeypatch):
    write_settings('timezone = "Europe/Paris"\nrescore_limit = 5\n')
    monkeypatch.setenv("REELPULSE_RESCORE_LIMIT", "7")

    assert (Settings().timezone.key, Settings().rescore_limit) == ("Europe/Paris", 7)


def test_a_file_saved_by_notepad_is_read():
    write_settings('\ufefftimezone = "Europe/Paris"\r\n')

    assert Settings().timezone.key == "Europe/Paris"


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ('timezone = "UTC+8"', "timezone"),
        ('time_zone = "UTC"', "time_zone"),
        ('schedule = "at midnight"', "schedule"),
        ("timezone = ", "not valid TOML"),
    ],
)
def test_a_wrong_setting_is_named(line, named):
    write_settings(line)

    with pytest.raises(ReelpulseError, match=named):
        Settings()


def test_a_wrong_url_is_reported_without_its_password():
    with pytest.raises(ReelpulseError, match="postgres_url") as refusal:
        owner_login(Settings(postgres_url="hunter2"))
    assert "hunter2" not in str(refusal.value)


def test_each_home_keeps_secrets_of_its_own_from_other_users(home, tmp_path):
    vault = read_vault(Settings())

    assert vault == read_vault(Settings())
    assert vault.hash_key != read_vault(Settings(home=tmp_path / "another")).hash_key
    assert (home / VAULT_FILE).stat().st_mode & 0o077 == 0

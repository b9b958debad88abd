import pytest

from storage.connections import mongo_client, owner_login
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


def test_a_variable_that_should_be_json_is_named(monkeypatch):
    monkeypatch.setenv("REELPULSE_PORTS", "postgres=5433")

    with pytest.raises(ReelpulseError, match=r"ports.*as JSON"):
        Settings()


@pytest.mark.parametrize(
    ("name", "use"), [("postgres_url", owner_login), ("mongo_url", mongo_client)]
)
def test_a_wrong_url_is_reported_without_its_password(name, use):
    with pytest.raises(ReelpulseError, match=name) as refusal:
        use(Settings(**{name: "mongodb://me:hunter2"}))
    assert "hunter2" not in str(refusal.value)


def test_a_used_home_that_lost_its_secrets_gets_no_new_ones(home):
    Settings().folder("postgres")

    with pytest.raises(ReelpulseError, match="is missing: put it back"):
        read_vault(Settings())
    assert not (home / VAULT_FILE).exists()


def test_each_home_keeps_secrets_of_its_own_from_other_users(home, tmp_path):
    vault = read_vault(Settings())

    assert vault == read_vault(Settings())
    assert vault.hash_key != read_vault(Settings(home=tmp_path / "another")).hash_key
    assert (home / VAULT_FILE).stat().st_mode & 0o077 == 0

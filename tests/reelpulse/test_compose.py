"""Compose's own reading of the file. No container is started."""

import json
import subprocess
from pathlib import Path

from reelpulse.services.programs import installed_bin
from storage.settings import Settings

FILE = Path(__file__).parents[2] / "docker-compose.yml"
PASSWORDS = dict.fromkeys(["POSTGRES_PASSWORD", "MONGO_PASSWORD", "VALKEY_PASSWORD"], "s3cret")


def compose_config(variables):
    prefix = installed_bin(Settings(), "docker-compose", "5").parent
    program = next(path for path in prefix.rglob("docker-compose") if path.is_file())
    command = [program, "--env-file=/dev/null", f"--file={FILE}", "config", "--format=json"]
    return subprocess.run(command, env=variables, capture_output=True, text=True)


def test_no_password_has_a_default():
    for name in PASSWORDS:
        refusal = compose_config(PASSWORDS | {name: ""})
        assert refusal.returncode
        assert name in refusal.stderr


def test_services_are_checked_private_and_set_up_with_real_settings(monkeypatch):
    services = json.loads(compose_config(PASSWORDS | {"WORKERS": "5"}).stdout)["services"]

    assert services["worker"]["deploy"]["replicas"] == 5
    for service in services.values():
        assert service["healthcheck"]["test"]
        assert {port["host_ip"] for port in service.get("ports", [])} <= {"127.0.0.1"}
        assert "s3cret" not in str(service.get("command"))
    for name, value in services["master"]["environment"].items():
        assert name.removeprefix("REELPULSE_").lower() in Settings.model_fields
        monkeypatch.setenv(name, value)
    assert Settings().crawl_shards == 5

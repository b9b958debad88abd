"""Settings: `REELPULSE_*` variables first, then `settings.toml` in the home, then defaults."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo

import platformdirs
from croniter import croniter
from pydantic import AfterValidator, Field, SecretStr, ValidationError
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from storage.crawl_settings import CrawlSettings
from storage.errors import ReelpulseError
from storage.portal_settings import PortalSettings
from storage.topic_settings import TopicSettings

SETTINGS_FILE = "settings.toml"
_CENTURY_DAYS = 36_500

Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())]


def _chosen_home() -> Path:
    return Path(os.environ.get("REELPULSE_HOME") or "~/.reelpulse").expanduser()


def _checked_cron(schedule: str) -> str:
    if not croniter.is_valid(schedule):
        raise ValueError("it is not a cron line such as `30 0 * * *`")
    return schedule


def _default_cache_dir() -> Path:
    # Under root, Postgres runs as another user, who cannot enter root's own folders.
    locate = platformdirs.site_cache_path if os.geteuid() == 0 else platformdirs.user_cache_path
    return locate("reelpulse")


class Settings(BaseSettings, CrawlSettings, PortalSettings, TopicSettings):
    """Everything that a user can set."""

    model_config = SettingsConfigDict(
        env_prefix="REELPULSE_", env_ignore_empty=True, validate_default=True
    )

    home: Folder = Field(default_factory=_chosen_home)
    cache_dir: Folder = Field(default_factory=_default_cache_dir)
    timezone: ZoneInfo = ZoneInfo("Asia/Shanghai")
    schedule: Annotated[str, AfterValidator(_checked_cron)] = "30 0 * * *"
    postgres_url: SecretStr | None = None
    mongo_url: SecretStr | None = None
    rescore_limit: int = Field(default=500_000, ge=1)
    # Retention. Without a limit, pages and texts are kept for good.
    keep_page_days: int | None = Field(default=None, ge=1, le=_CENTURY_DAYS)
    keep_text_days: int | None = Field(default=None, ge=1, le=_CENTURY_DAYS)
    keep_log_days: int = Field(default=90, ge=1, le=_CENTURY_DAYS)
    # A folder with SigLIP's model.safetensors, for a machine that cannot reach the model hub.
    vision_model_dir: Folder | None = None
    # A fixed port for a server, by the name of its log. The others take any free port.
    ports: dict[str, int] = {}
    # Where the web servers listen. Change it only inside a container or a private network.
    listen_host: Literal["127.0.0.1", "0.0.0.0"] = "127.0.0.1"
    # With a Valkey or Redis server here, crawls go to `reelpulse worker` processes.
    broker_url: SecretStr | None = None
    # Where a worker finds the master's Airflow.
    master_url: str | None = None

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            problem = error.errors()[0]
            name = str(problem["loc"][0])
            raise ReelpulseError(
                f"The setting {name} is wrong ({problem['msg']}): "
                f"correct it in {SETTINGS_FILE} or REELPULSE_{name.upper()}."
            ) from None
        except SettingsError as error:
            raise ReelpulseError(
                f"A REELPULSE_ variable is wrong ({error}): write a list or a table as JSON."
            ) from None

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        path = Path(init_settings().get("home") or _chosen_home()) / SETTINGS_FILE
        try:
            stored = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise ReelpulseError(f"{path} is not valid TOML ({error}): correct it.") from None
        return init_settings, env_settings, InitSettingsSource(settings_cls, stored)

    @property
    def models_dir(self) -> Path:
        return self.home / "models"

    def folder(self, *parts: str) -> Path:
        """A folder in the home, made on first use. Only its owner can enter the home."""
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = self.home
        for part in parts:
            (path := path / part).mkdir(mode=0o700, parents=True, exist_ok=True)
        return path

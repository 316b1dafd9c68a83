"""Every setting, from `RESCATTER_*` variables and then from `settings.toml` in the home folder."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal

import platformdirs
from pydantic import AfterValidator, Field, ValidationError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from bot.errors import BotError

Location = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="RESCATTER_", env_ignore_empty=True, frozen=True)

    home: Location = Field(default_factory=lambda: platformdirs.user_data_path("rescatter", appauthor=False))
    cache: Location = Field(default_factory=lambda: platformdirs.user_cache_path("rescatter", appauthor=False))
    database_url: str | None = None
    index_url: str | None = None
    encoder: str | None = None
    enrich: bool = True
    word_vectors: Location | None = None
    wordnet_url: str | None = None
    dbpedia_url: str | None = None
    workers: int | None = Field(default=None, ge=1, le=64)
    monitor_port: int | None = Field(default=None, ge=0, le=65535)
    monitor_host: str = "127.0.0.1"
    log_level: Literal["warning", "info"] = "warning"
    log_details: bool = False
    sync_minutes: float = Field(default=15, ge=0)
    max_hits: int = Field(default=500, ge=10, le=2_000)
    method: Literal["default", "yim", "borse"] = "default"
    retriever: Literal["default", "tfidf"] | None = None
    representation: str | None = None
    clusterer: Literal["default", "kmeans", "gmm", "birch", "bisecting", "bisecting-e1", "bisecting-h2"] | None = None
    summariser: Literal["default", "sentence2vec", "lexrank"] | None = None
    compress: bool = False

    @classmethod
    def load(cls) -> "Settings":
        file = Path("settings.toml")
        try:
            file = cls().home / file
            return cls(**tomllib.loads(file.read_text(encoding="utf-8-sig")) if file.is_file() else {})
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise BotError(f"{file} is not valid UTF-8 TOML ({error}). Correct it.") from error
        except ValidationError as error:
            first = error.errors()[0]
            name = str(first["loc"][0])
            if name not in cls.model_fields:
                raise BotError(f"{file} has no setting {name}. Use {', '.join(cls.model_fields)}.") from error
            raise BotError(f"{name}: {first['msg']}. Correct RESCATTER_{name.upper()} or {file}.") from error

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        """The file's values arrive as arguments, and the environment overrides them."""
        return env_settings, init_settings

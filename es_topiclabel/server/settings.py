"""The operator's settings: from flags, else the environment, else a TOML file."""

import os
import tomllib
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import DirectoryPath, Field, FilePath, field_validator
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsError

from es_topiclabel.base.errors import OptionError
from es_topiclabel.options import Model

_PATHS = {"ca_certs", "client_cert", "client_key", "tls_cert", "tls_key", "taxonomies", "topic_sets", "templates"}


class Settings(Model):
    """How the server runs. `Settings.load` also reads the environment and a file."""

    upstream: str | None = None
    """The engine's URL. Without one, only posted documents are clustered."""
    host: str = "127.0.0.1"
    """The address to listen on."""
    port: int = Field(8080, ge=0, le=65535)
    """The port to listen on."""
    ca_certs: FilePath | None = None
    """The CA file that the engine's certificate is checked against."""
    verify_certs: bool = True
    """Check the engine's certificate."""
    client_cert: FilePath | None = None
    """A certificate to show the engine, for every caller."""
    client_key: FilePath | None = None
    """Its private key."""
    tls_cert: FilePath | None = None
    """Serve HTTPS with this certificate."""
    tls_key: FilePath | None = None
    """Its private key."""
    workers: int = Field(min(os.cpu_count() or 1, 4), ge=1, le=256)
    """Clustering processes."""
    queue_size: int = Field(64, ge=0)
    """How many requests may wait for a worker."""
    timeout_ms: int = Field(5_000, ge=1)
    """The time to wait for a search's topics if the request gives no `timeout_ms`."""
    max_timeout_ms: int = Field(60_000, ge=1, le=86_400_000)
    """The most that a request may ask for, and the default for posted documents."""
    max_body_mb: float = Field(100, gt=0)
    """The largest search request, posted documents or window of hits, after gzip."""
    body_timeout_ms: int = Field(20_000, ge=1)
    """How long a request's body may stall, or fall behind 16 kB a second."""
    cache_mb: float = Field(64, ge=0)
    """The memory for the topics of recent windows; 0 turns the cache off."""
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    """`info` logs every request."""
    taxonomies: dict[str, FilePath] = Field(default_factory=dict)
    """Built taxonomies, by the name that requests use."""
    topic_sets: dict[str, FilePath] = Field(default_factory=dict)
    """Saved topic sets, by the name that requests use. They are read at the start."""
    defaults: dict[str, Any] = Field(default_factory=dict)
    """Default options of every request."""
    indices: dict[str, dict[str, Any]] = Field(default_factory=dict)
    """Default options by index name or pattern; they override `defaults`."""
    templates: DirectoryPath | None = None
    """A folder of Carrot2 DCS templates."""

    @field_validator("upstream")
    @classmethod
    def _check_upstream(cls, url: str | None) -> str | None:
        if not url:
            return None
        parts = urlsplit(url)
        # Raised past pydantic, whose message would repeat the URL and any password in it.
        if "@" in url:
            raise OptionError("The upstream URL must hold no login: each caller's own credentials are passed on.")
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.port == 0:
            raise OptionError("The upstream URL must look like http://localhost:9200.")
        return url.rstrip("/")

    @classmethod
    def load(cls, file: str | os.PathLike[str] | None = None, **given: Any) -> Self:
        """Settings from `given`, else `ES_TOPICLABEL_*` variables, else the TOML `file`."""
        return cls.parse((_from_file(Path(file)) if file else {}) | _from_environment() | given, "setting")

    @property
    def max_body_bytes(self) -> int:
        return int(self.max_body_mb * 2**20)


def _from_file(file: Path) -> dict[str, Any]:
    try:
        settings = tomllib.loads(file.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise OptionError(f"Cannot read the settings in {file}: {getattr(error, 'strerror', error)}.") from None
    return settings | {name: _below(file.parent, settings[name]) for name in _PATHS & settings.keys()}


def _below(folder: Path, value: object) -> object:
    """A path, or a table of them, as seen from `folder`."""
    if isinstance(value, dict):
        return {name: _below(folder, path) for name, path in value.items()}
    return str(folder / value) if isinstance(value, str) else value


def _from_environment() -> dict[str, Any]:
    class Environment(Settings, BaseSettings):  # type: ignore[misc]
        pass

    try:
        return EnvSettingsSource(Environment, env_prefix="ES_TOPICLABEL_", env_ignore_empty=True)()
    except SettingsError as error:
        raise OptionError(f"An ES_TOPICLABEL_ variable must hold JSON: {error}.") from None

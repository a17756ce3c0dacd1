"""The `RULEKEEPER_*` settings, checked at start-up."""

import json
import os
import re
from ipaddress import ip_network
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from rulekeeper.engine import nearest
from rulekeeper.sessions import caps
from rulekeeper.sessions.store.redis.address import RedisAddress
from rulekeeper.sessions.store.sqlite.file import IN_MEMORY

PREFIX = "RULEKEEPER_"
METRICS_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
"""With several workers, this variable names the folder in which they pool their figures."""
RATE_LIMIT = 12_000
TIME_RATE_LIMIT = 250
_LIFETIME_IN_REDIS, _LONGEST_IN_REDIS = 15 * caps.DAY, 31 * caps.DAY
"""Memory costs more than disk. Fifteen days keep the table of a group that meets every other week."""
_SET_BY_KUBERNETES = ("SERVICE_", "PORT_")


def _bare(value: Any) -> Any:
    """Without the spaces, carriage return or quotes that a file of variables can leave on a value."""
    return value.strip().strip("\"'") if isinstance(value, str) else value


def _split(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if not (entries := [entry for part in value.replace(",", " ").split() if (entry := part.strip("\"'"))]):
        raise ValueError("The list is empty. Leave the variable out, or name something")
    return entries


def _network(text: str) -> str:
    try:
        return str(ip_network(text, strict=False))
    except ValueError:
        raise ValueError("Each entry must be an IP address, or a network such as 10.0.0.0/8") from None


def _origin(text: str) -> str:
    """As a browser sends it: in lower case, with no final slash and no default port."""
    origin = re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", text.rstrip("/").lower())
    if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[^/*?#@]+", origin):
        raise ValueError("Each entry must be * or one origin with no path, such as https://app.example.com")
    return origin


def _port(value: Any) -> Any:
    if isinstance(value, str) and "://" in value:
        raise ValueError(
            "This is a URL, as Kubernetes sets for a Service named rulekeeper. "
            "Give the pod enableServiceLinks: false, or set the variable to a number"
        )
    return value


def _root_path(text: str) -> str:
    path = f"/{text.strip('/')}".rstrip("/")
    if not re.fullmatch(r"(/[\w~-][\w.~-]*)*", path, re.ASCII):
        raise ValueError("This must be a path of letters, digits and dashes, such as /games/rules")
    return path


def _redis_url(url: SecretStr) -> SecretStr:
    RedisAddress.of(url.get_secret_value())
    return url


def _json(value: Any) -> Any:
    try:
        return json.loads(value) if isinstance(value, str) else value
    except ValueError:
        raise ValueError('This must be JSON, such as {"a-key": {"rate_limit": 60000}}') from None


class KeyLimits(BaseModel):
    """What one API key has in place of the settings of these names."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    rate_limit: int | None = Field(default=None, ge=0)
    session_rate_limit: int | None = Field(default=None, ge=0)
    time_rate_limit: int | None = Field(default=None, ge=0)


Listed = BeforeValidator(_split)
Level = Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)]


class GameSettings(BaseSettings):
    """The one setting that commands other than `serve` read."""

    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    systems: Annotated[tuple[Annotated[str, AfterValidator(str.lower)], ...], NoDecode, Listed] = ()
    """The ids of the games to serve. Without it, all that are installed."""


class Settings(GameSettings):
    """`docs/operations.md` explains each of these."""

    host: str = "127.0.0.1"
    port: Annotated[int, BeforeValidator(_port)] = Field(default=8000, ge=0, le=65535)
    workers: int = Field(default=1, ge=1, le=256)
    root_path: Annotated[str, AfterValidator(_root_path)] = ""
    """The path under which a proxy serves it."""
    drain_seconds: float = Field(default=0, ge=0, le=600)
    """How long to go on serving after SIGTERM."""
    client_timeout_seconds: int = Field(default=30, ge=1, le=3600)
    """How long a client may take to send a request, or leave a reply unread."""

    log_level: Level = "info"
    access_log: bool = True

    api_keys: Annotated[tuple[SecretStr, ...], NoDecode, Listed] = ()
    cors_origins: Annotated[tuple[Annotated[str, AfterValidator(_origin)], ...], NoDecode, Listed] = ()
    trusted_proxies: Annotated[tuple[Annotated[str, AfterValidator(_network)], ...], NoDecode, Listed] = ()

    rate_limit: int = Field(default=RATE_LIMIT, ge=0)
    """Requests a minute from one client to one process. 0 turns every rate limit off."""
    session_rate_limit: int = Field(default=60, ge=0)
    """New sessions a minute from one client, across all replicas."""
    time_rate_limit: int | None = Field(default=None, ge=0)
    """Milliseconds a second for one client's costly requests. Unset, it rises with `rate_limit`."""
    api_key_limits: Annotated[dict[SecretStr, KeyLimits], NoDecode, BeforeValidator(_json)] = {}

    pool_workers: int = Field(default=1, ge=1, le=256)
    """Processes for heavy odds and simulations, for each worker."""
    pool_queue: int = Field(default=8, ge=0, le=1000)
    """Heavy calculations that may wait for one of them."""

    redis_url: Annotated[SecretStr, AfterValidator(_redis_url)] | None = None
    """Where sessions are kept. Without it, they are kept in the embedded store."""
    redis_wait_replicas: int | None = Field(default=None, ge=0, le=16)
    """How many replicas of Redis must have a change before it is acknowledged. Unset, those that it has."""
    store_path: str | None = None
    """The embedded store's file, or `:memory:`. Unset, it is in the user's data folder."""
    embedded_store_mib: int = Field(default=caps.DEFAULT_EMBEDDED_MEBIBYTES, ge=1, le=2**20)
    """The most that sessions may hold, in MiB, in the embedded store."""
    session_lifetime: int | None = Field(default=None, ge=1, le=caps.LIFETIME.value)
    """Seconds from a session's last action to its expiry, unless its GM chooses. Unset, see `lifetime`."""
    max_session_lifetime: int | None = Field(default=None, ge=7 * caps.DAY, le=caps.LIFETIME.value)
    """The longest lifetime that a GM may choose. Unset, see `longest_lifetime`."""

    @model_validator(mode="after")
    def _agree_with_each_other(self) -> Self:
        if self.lifetime > self.longest_lifetime:
            raise ValueError(
                f"{PREFIX}SESSION_LIFETIME: It must be at most {PREFIX}MAX_SESSION_LIFETIME,"
                f" which is {self.longest_lifetime}."
            )
        if self.workers > 1 and not self.redis_url and self.store_path == IN_MEMORY:
            raise ValueError(f"{PREFIX}STORE_PATH: Several workers cannot share {IN_MEMORY}. Name a file.")
        if self.redis_wait_replicas and not self.redis_url:
            raise ValueError(f"{PREFIX}REDIS_WAIT_REPLICAS needs {PREFIX}REDIS_URL.")
        if not set(self.api_key_limits) <= set(self.api_keys):
            raise ValueError(f"{PREFIX}API_KEY_LIMITS names a key that is not in {PREFIX}API_KEYS.")
        return self

    _as_typed = field_validator("*", mode="before")(_bare)

    @property
    def longest_lifetime(self) -> int:
        return self.max_session_lifetime or (_LONGEST_IN_REDIS if self.redis_url else caps.LIFETIME.value)

    @property
    def lifetime(self) -> int:
        """Of a session whose GM does not choose."""
        usual = _LIFETIME_IN_REDIS if self.redis_url else caps.DEFAULT_LIFETIME
        return self.session_lifetime or min(usual, self.longest_lifetime)

    @property
    def secrets(self) -> list[str]:
        """The texts that no log may hold."""
        options = RedisAddress.of(self.redis_url.get_secret_value()).options if self.redis_url else {}
        passwords = [value for name, value in options.items() if name.endswith("password") and value]
        return [*passwords, *(key.get_secret_value() for key in self.api_keys)]


class BadSettings(Exception):
    """The service cannot start as it is configured. The message is for the operator."""


Kind = TypeVar("Kind", bound=GameSettings)


def load_settings() -> Settings:
    return _read(Settings)


def load_game_settings() -> GameSettings:
    return _read(GameSettings)


def _read(kind: type[Kind]) -> Kind:
    """Read the environment. The message of a failure names each variable, but never its value."""
    try:
        return kind()
    except ValidationError as failure:
        lines = [
            f"{PREFIX}{str(error['loc'][0]).upper()}: {error['msg']}" if error["loc"] else error["msg"]
            for error in failure.errors()
        ]
        raise BadSettings("\n".join(dict.fromkeys(lines)).replace("Value error, ", "")) from None


def misspelled_settings() -> dict[str, str]:
    """Variables that look like settings but are none, each with the setting that it resembles."""
    known = {name.upper() for name in Settings.model_fields}
    names = (name.removeprefix(PREFIX) for name in os.environ if name.startswith(PREFIX))
    names = (name for name in names if not name.startswith(_SET_BY_KUBERNETES))
    return {
        PREFIX + name: PREFIX + near for name in names if name not in known and (near := nearest(name, known))
    }

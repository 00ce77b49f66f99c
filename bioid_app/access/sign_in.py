"""The file that turns sign-in on, and lists who is allowed."""

import tomllib
from importlib.util import find_spec
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, HttpUrl, ValidationError

from bioid_core.support.errors import BioidError
from bioid_core.support.files import check_format, damaged, reading
from bioid_core.support.home import home

FILE_NAME = "access.toml"

_seen: set[Path] = set()


def is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host.lower() == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def _encrypted(url: HttpUrl) -> HttpUrl:
    if url.scheme != "https" and not is_loopback(urlsplit(str(url)).hostname or ""):
        raise ValueError("it must start with https://")
    return url


def _bare(url: HttpUrl) -> HttpUrl:
    if url.path not in (None, "/") or url.query or url.fragment or url.username:
        raise ValueError("it must name a host alone, as https://curation.example.org")
    return url


_Address = Annotated[HttpUrl, AfterValidator(_encrypted)]
_Email = Annotated[
    str, Field(pattern=r"^[^@\s*]+@[^@\s*]+$", max_length=120), AfterValidator(str.lower)
]


class Provider(BaseModel):
    model_config = ConfigDict(extra="forbid")

    server_metadata_url: _Address
    client_id: str = Field(min_length=1)
    client_secret: str = Field(min_length=1, repr=False)
    trust_unverified_email: bool = False


class SignIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal[1] = 1
    url: Annotated[_Address, AfterValidator(_bare)]
    """Where browsers reach the app."""
    cookie_secret: str = Field(min_length=32, repr=False)
    admins: list[_Email] = Field(min_length=1)
    curators: list[_Email] = []
    provider: Provider

    @property
    def origin(self) -> str:
        return str(self.url).rstrip("/")

    @property
    def people(self) -> list[str]:
        return list(dict.fromkeys(self.admins + self.curators))

    def streamlit_secrets(self) -> dict[str, str]:
        if find_spec("authlib") is None:
            raise BioidError('Sign-in needs an optional extra: pip install ".[sign-in]"')
        return {
            "redirect_uri": f"{self.origin}/oauth2callback",
            "cookie_secret": self.cookie_secret,
            "server_metadata_url": str(self.provider.server_metadata_url),
            "client_id": self.provider.client_id,
            "client_secret": self.provider.client_secret,
        }


def read_sign_in() -> SignIn | None:
    """None where sign-in is off. Read anew each time, so that a change of the lists holds at once.

    Once a process has seen the file, losing or damaging it shuts everyone out.
    """
    path = home() / FILE_NAME
    if path not in _seen and not (path.is_symlink() or path.exists()):
        return None
    _seen.add(path)
    with reading(path, "It is not valid TOML: write it as docs/deployment.md shows."):
        written = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        check_format(path, written.get("format", 1), 1)
    if not written:
        raise damaged(path, "it has no settings", "Write it as docs/deployment.md shows.")
    try:
        return SignIn.model_validate(written)
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        if first["type"] == "string_pattern_mismatch":
            cause = "it must list whole email addresses"
        # Pydantic's own text would show the values, and some are secret.
        raise BioidError(f"{path}: {'.'.join(map(str, first['loc']))}: {cause}.") from None

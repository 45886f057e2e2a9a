"""The flags that say how to reach an engine."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import typer

from es_topiclabel.base.errors import OptionError
from es_topiclabel.console.flags import flag, flag_group
from es_topiclabel.search.connection import Connection

Connect = Callable[[str], Connection]
"""Opens a connection to a URL, with the credentials and certificates that the user gave."""


def _flag(name: str, help: str, metavar: str | None = None, *, secret: bool = False) -> Any:
    variable = f"ES_TOPICLABEL_{name.upper().replace('-', '_')}" if secret else None
    return flag("Engine", f"--{name}", help, metavar, envvar=variable)


def _connector(
    user: Annotated[str | None, _flag("user", "A user name, or NAME:PASSWORD.", "NAME", secret=True)] = None,
    password: Annotated[str | None, _flag("password", "Asked for if not given.", secret=True)] = None,
    api_key: Annotated[str | None, _flag("api-key", "An encoded API key.", secret=True)] = None,
    bearer_token: Annotated[str | None, _flag("bearer-token", "A service or OAuth token.", secret=True)] = None,
    ca_certs: Annotated[str | None, _flag("ca-certs", "The authorities to trust, as PEM.", "FILE")] = None,
    insecure: Annotated[bool, _flag("insecure", "Do not verify the engine's certificate.")] = False,
    client_cert: Annotated[str | None, _flag("client-cert", "A client certificate, as PEM.", "FILE")] = None,
    client_key: Annotated[str | None, _flag("client-key", "Its key, if in another file.", "FILE")] = None,
    request_timeout: Annotated[float, _flag("request-timeout", "How long to wait for a reply.", "SECONDS")] = 30,
) -> Connect:
    if request_timeout <= 0:
        raise OptionError("--request-timeout must be above 0.")
    connection = partial(
        Connection,
        api_key=api_key,
        bearer_auth=bearer_token,
        ca_certs=ca_certs,
        verify_certs=not insecure,
        client_cert=client_cert,
        client_key=client_key,
        request_timeout=request_timeout,
    )
    return lambda url: connection(url, basic_auth=_login(user, password))


def _login(user: str | None, password: str | None) -> tuple[str, str] | None:
    if user is None:
        if password is not None:
            raise OptionError("A password needs --user.")
        return None
    name, colon, inline = user.partition(":")
    if colon:
        return name, inline
    if password is not None:
        return name, password
    if not sys.stdin.isatty():
        raise OptionError("--user needs a password: set ES_TOPICLABEL_PASSWORD, or give --password.")
    return name, typer.prompt("Password", hide_input=True, err=True)


engine_flags = flag_group("connect", _connector)

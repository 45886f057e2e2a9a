"""Requests to an engine: through any supported client, or through a small one of our own."""

import json
import ssl
import warnings
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any, Self
from urllib.parse import quote, unquote, urlencode

import urllib3

from es_topiclabel.base.errors import EngineError, OptionError

Index = str | Sequence[str] | None
File = str | PathLike[str] | None

_JSON_HEADERS = {"accept": "application/json", "content-type": "application/json"}


class RefusedError(EngineError):
    """The engine answered, but with no result. `status_code` is named as in the stock clients' errors."""

    def __init__(self, message: str, status_code: int | None = None) -> None:
        super().__init__(message)
        self.status_code = status_code


def index_path(index: Index, endpoint: str) -> str:
    """The URL path of an endpoint, such as `_search`, on some indices or on all."""
    names = index if isinstance(index, str) else ",".join(index or ())
    return f"/{quote(names, safe=',*')}/{endpoint}" if names else f"/{endpoint}"


def send(client: Any, method: str, path: str, *, params: Mapping[str, Any] | None = None, body: Any = None) -> Any:
    """The engine's JSON reply, or from an async client an awaitable of it. The client's own errors pass."""
    texts = {name: parameter_text(value) for name, value in (params or {}).items() if value is not None}
    sender = sender_of(client)
    if sender is not client and "timeout" in texts:
        # These transports would take the engine's `timeout` for their own.
        body = {**(body or {}), "timeout": texts.pop("timeout")}
    headers = _JSON_HEADERS if body is not None else {"accept": "application/json"}
    reply = sender.perform_request(method, path, params=texts, headers=dict(headers), body=body)
    return _awaited(reply) if hasattr(reply, "__await__") else getattr(reply, "body", reply)


def sender_of(client: Any) -> Any:
    """From version 8 on, Elastic's client keeps credentials and options above its transport."""
    for sender in (client, getattr(client, "transport", None)):
        if hasattr(sender, "perform_request"):
            return sender
    raise OptionError(f"The client must be one of elasticsearch or opensearch-py, not a {type(client).__name__}.")


async def _awaited(pending: Any) -> Any:
    reply = await pending
    return getattr(reply, "body", reply)


def parameter_text(value: object) -> str:
    """A Python value as the engines spell it in a URL."""
    if isinstance(value, list | tuple):
        return ",".join(map(parameter_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def reason_of(reply: object) -> str:
    """The deepest cause that an engine's error reply names, or "" if it is none."""
    error = reply.get("error") if isinstance(reply, dict) else None
    if not isinstance(error, dict):
        return error if isinstance(error, str) else ""
    cause = (error.get("root_cause") or [error])[0]
    return " ".join(str(cause.get("reason") or cause.get("type", "")).split()).rstrip(".")


def tls_context(ca_certs: File, verify: bool, client_cert: File, client_key: File) -> ssl.SSLContext:
    """How to check an engine's certificate, and which one to show it."""
    try:
        context = ssl.create_default_context(cafile=ca_certs)
    except OSError as error:
        raise EngineError(f"Cannot read the CA file {ca_certs}: {error.strerror}.") from None
    # Python 3.13 turned strict checks on, which refuse the CAs that Elasticsearch made until 2025: they lack keyUsage.
    if ca_certs:
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if not verify:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    if client_cert:
        try:
            context.load_cert_chain(client_cert, client_key)
        except OSError as error:
            raise EngineError(
                f"Cannot read the client certificate {client_cert} or its key: {error.strerror}."
            ) from None
    return context


class Connection:
    """A client for both engines whose every failure is a one-sentence `EngineError`.

    Arguments are named as in Elastic's client. `api_key` is the encoded key.
    """

    def __init__(
        self,
        url: str,
        *,
        basic_auth: tuple[str, str] | None = None,
        api_key: str | None = None,
        bearer_auth: str | None = None,
        ca_certs: File = None,
        verify_certs: bool = True,
        client_cert: File = None,
        client_key: File = None,
        request_timeout: float = 30,
    ) -> None:
        address = _address(url)
        self.url = address._replace(auth=None, query=None, fragment=None).url.rstrip("/")
        login = ":".join(basic_auth) if basic_auth else unquote(address.auth or "")
        self._headers = urllib3.make_headers(
            accept_encoding="gzip", basic_auth=login or None, basic_auth_encoding="utf-8"
        )
        if token := (api_key or bearer_auth or "").strip():
            if not (token.isascii() and token.isprintable()):
                raise EngineError("The API key or token holds characters that no key has.")
            self._headers["authorization"] = f"{'ApiKey' if api_key else 'Bearer'} {token}"
        tls = tls_context(ca_certs, verify_certs, client_cert, client_key) if address.scheme == "https" else None
        if not verify_certs:
            warnings.filterwarnings("ignore", category=urllib3.exceptions.InsecureRequestWarning)
        self._timeout, self._ca_certs = request_timeout, ca_certs
        self._pool = urllib3.PoolManager(
            ssl_context=tls, cert_reqs=tls and tls.verify_mode, timeout=request_timeout, retries=False, maxsize=10
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.clear()

    def perform_request(
        self,
        method: str,
        path: str,
        *,
        params: Mapping[str, str],
        headers: Mapping[str, str],
        body: Any,
        decode: Callable[[bytes], Any] = json.loads,
    ) -> Any:
        """What `send` calls. A `body` of bytes is sent as it is, and any other as JSON."""
        url = f"{self.url}{path}?{urlencode(params)}".removesuffix("?")
        content: dict[str, Any] = {"body" if isinstance(body, bytes) else "json": body}
        try:
            reply = self._pool.request(method, url, **content, headers={**self._headers, **headers})
        except urllib3.exceptions.HTTPError as error:
            raise EngineError(self._unreachable(error)) from None
        try:
            answer = (decode if reply.status < 300 else json.loads)(reply.data)
        except (ValueError, RecursionError):
            answer = None
        if reply.status >= 300 or answer is None:
            raise RefusedError(self._refused(reply.status, reason_of(answer)), reply.status)
        return answer

    def _unreachable(self, error: urllib3.exceptions.HTTPError) -> str:
        if isinstance(error, urllib3.exceptions.ReadTimeoutError):
            return f"{self.url} did not answer within {self._timeout:g} seconds."
        cause = error.__cause__ or error.args[-1]
        if isinstance(cause, ssl.SSLCertVerificationError):
            advice = f", though checked against {self._ca_certs}" if self._ca_certs else "; give its CA file"
            return f"The certificate of {self.url} is not trusted ({str(cause.verify_message).rstrip('.')}){advice}."
        return f"Cannot reach {self.url}: {str(getattr(cause, 'strerror', None) or cause).rstrip('.')}."

    def _refused(self, status: int, reason: str) -> str:
        if status == 401:
            problem = "refused the login" if "authorization" in self._headers else "needs a login"
            return f"{self.url} {problem} (401)."
        if reason:
            return f"{self.url} refused the request ({status}): {reason}."
        return f"{self.url} answered {status}, and not as Elasticsearch or OpenSearch would."


def _address(url: str) -> urllib3.util.Url:
    try:
        address = urllib3.util.parse_url(url if "://" in url else f"http://{url}")
    except ValueError:
        address = urllib3.util.Url()
    if address.scheme not in ("http", "https") or not address.host:
        # The URL stays out of the message: it may hold a password.
        raise EngineError("The engine's URL must look like http://localhost:9200.")
    return address

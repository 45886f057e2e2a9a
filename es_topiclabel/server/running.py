"""Runs the app as a server of its own."""

import asyncio
import gc
import logging
import signal
import socket
import sys
from collections.abc import Callable

import uvicorn

from es_topiclabel import OptionError
from es_topiclabel.server.app import create_app
from es_topiclabel.server.logs import log_as_json
from es_topiclabel.server.settings import Settings

log = logging.getLogger("es_topiclabel.server")

_SECONDS_TO_DRAIN = 20
# Longer than load balancers keep an idle connection, so that they never reuse one that we are closing.
_SECONDS_TO_KEEP_ALIVE = 620
# While a thread works on a large request, each step of a plain search waits this long for the interpreter's lock.
_SECONDS_A_THREAD_MAY_RUN = 0.001


def run(settings: Settings, on_ready: Callable[[str], object] | None = None) -> None:
    """Serve until SIGINT or SIGTERM, then finish the requests under way. `on_ready` is given the server's URL."""
    log_as_json(settings.log_level)
    sys.setswitchinterval(_SECONDS_A_THREAD_MAY_RUN)
    app = create_app(settings)
    config = uvicorn.Config(
        app,
        ssl_certfile=settings.tls_cert,
        ssl_keyfile=settings.tls_key,
        timeout_keep_alive=_SECONDS_TO_KEEP_ALIVE,
        timeout_graceful_shutdown=_SECONDS_TO_DRAIN,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        date_header=False,
        proxy_headers=False,
    )
    try:
        config.load()
    except OSError as error:
        raise OptionError(f"Cannot use the certificate {settings.tls_cert} and its key: {error.strerror}.") from None

    async def serve(listener: socket.socket) -> None:
        # Entered here and not by uvicorn, which would turn a mistake in the settings into a traceback.
        async with app.router.lifespan_context(app):
            host = f"[{settings.host}]" if ":" in settings.host else settings.host
            url = f"{'https' if config.is_ssl else 'http'}://{host}:{listener.getsockname()[1]}"
            facts = {"url": url, "workbench": f"{url}/_topiclabel/", "upstream": settings.upstream}
            log.info("Listening", extra=facts)
            if on_ready:
                on_ready(url)
            # After draining, uvicorn raises the signal again. The workers must still be stopped then.
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda *_: None)
            gc.freeze()  # A collection stops every request, and need not walk the modules.
            await uvicorn.Server(config).serve([listener])
        log.info("Stopped")

    with _listen(settings) as listener, asyncio.Runner(loop_factory=config.get_loop_factory()) as runner:
        runner.run(serve(listener))


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0]
        raise OptionError(f"Cannot listen on {settings.host}:{settings.port}: {reason}.") from None

"""Ends the work on a request when its caller leaves. That closes the call to the engine, which cancels the search."""

import asyncio
from contextlib import suppress

from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send


class CancelOnDisconnect:
    """ASGI middleware."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        # One slot, so that a large upload is read no faster than the engine takes it.
        inbox: asyncio.Queue[Message] = asyncio.Queue(1)
        caller_stays = asyncio.timeout(None)

        async def listen() -> None:
            while (message := await receive())["type"] != "http.disconnect":
                await inbox.put(message)
            caller_stays.reschedule(0)

        async def send_and_stop_listening(message: Message) -> None:
            if message["type"] == "http.response.body" and not message.get("more_body"):
                listener.cancel()  # Servers also report a finished reply as a disconnect.
            await send(message)

        try:
            async with caller_stays:
                listener = asyncio.create_task(listen())
                try:
                    with suppress(ClientDisconnect):
                        await self._app(scope, inbox.get, send_and_stop_listening)
                finally:
                    listener.cancel()
        except TimeoutError:
            if not caller_stays.expired():
                raise
        return None

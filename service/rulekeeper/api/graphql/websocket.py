"""GraphQL over a WebSocket (graphql-transport-ws), under the same limits as over HTTP."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, suppress
from typing import Any

import orjson
from starlette.websockets import WebSocket, WebSocketDisconnect

from rulekeeper.api.graphql.errors import request_errors
from rulekeeper.api.graphql.executor import Executor
from rulekeeper.api.http.bodies import decode_json
from rulekeeper.api.http.replies import SLOW_LISTENER_SECONDS
from rulekeeper.api.http.requests import HttpRequest
from rulekeeper.app.caller import Caller
from rulekeeper.engine import Json
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.limits import BODY_BYTES, Limit

PROTOCOL = "graphql-transport-ws"
OPERATIONS = Limit("webSocketOperations", 100, "operations under way on one WebSocket")
_INIT_SECONDS = 10
_CREDENTIALS = ("authorization", "x-api-key")


class _Close(Exception):
    """Ends the connection with one of the protocol's codes and a reason."""


class Connection:
    """One client's socket. Each operation on it has a caller and a budget of its own."""

    def __init__(self, executor: Executor, request: HttpRequest, socket: WebSocket) -> None:
        self._executor = executor
        self._request = request
        self._socket = socket
        self._acknowledged = False
        self._running: dict[str, asyncio.Task[None]] = {}

    async def serve(self) -> None:
        offered = PROTOCOL in self._socket.scope["subprotocols"]
        await self._socket.accept(
            PROTOCOL if offered else None, [(b"x-request-id", self._request.caller.request_id.encode())]
        )
        try:
            if not offered:
                raise _Close(4406, "Subprotocol not acceptable")
            self._request.caller.hold_connection()
            await self._read_messages()
        except Refusal as refusal:
            await self._close(1013, self._request.caller.refusal_for(refusal).message)
        except _Close as close:
            await self._close(*close.args)
        except WebSocketDisconnect:
            pass
        finally:
            for task in self._running.values():
                task.cancel()
            await asyncio.gather(*self._running.values(), return_exceptions=True)

    async def _read_messages(self) -> None:
        try:
            async with asyncio.timeout(_INIT_SECONDS):
                await self._handle_messages(until_acknowledged=True)
        except TimeoutError:
            raise _Close(4408, "Connection initialisation timeout") from None
        await self._handle_messages(until_acknowledged=False)

    async def _handle_messages(self, *, until_acknowledged: bool) -> None:
        """Pings count as no request, so a client that floods them is slowed by its limit on time."""
        async with aclosing(self._new_caller().usage.paced(self._messages())) as messages:
            async for message in messages:
                await self._handle(message)
                if until_acknowledged and self._acknowledged:
                    return

    async def _messages(self) -> AsyncIterator[Json]:
        while True:
            yield await self._receive()

    async def _receive(self) -> Json:
        frame = await self._socket.receive()
        if frame["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        text = frame.get("bytes") or (frame.get("text") or "").encode()
        try:
            BODY_BYTES.check(len(text))
            message = decode_json(text, "The message")
        except Refusal as refusal:
            raise _Close(4400, refusal.message) from None
        if not isinstance(message, dict):
            raise _Close(4400, "A message is a JSON object")
        return message

    async def _handle(self, message: Json) -> None:
        match message:
            case {"type": "connection_init"}:
                self._initialize(message.get("payload"))
                await self._send({"type": "connection_ack"})
            case {"type": "ping"}:
                await self._send({"type": "pong"})
            case {"type": "pong"}:
                pass
            case {"type": "subscribe", "id": str(name), "payload": dict(body)} if len(name) <= 200:
                await self._subscribe(name, body)
            case {"type": "complete", "id": str(name)}:
                if task := self._running.pop(name, None):
                    task.cancel()
            case _:
                raise _Close(4400, "Not a message of graphql-transport-ws")

    def _initialize(self, payload: Any) -> None:
        """Credentials come under their header names, in any case, at the top or under `headers`."""
        if self._acknowledged:
            raise _Close(4429, "Too many initialisation requests")
        for holder in (payload, payload.get("headers")) if isinstance(payload, dict) else ():
            for name, value in holder.items() if isinstance(holder, dict) else ():
                if name.lower() in _CREDENTIALS and isinstance(value, str):
                    self._request.headers[name.lower().encode()] = value.encode()
        try:
            self._new_caller().admit()
        except Refusal as refusal:
            raise _Close(
                4403 if refusal.code is ErrorCode.UNAUTHENTICATED else 1013, refusal.message
            ) from None
        self._acknowledged = True

    def _new_caller(self) -> Caller:
        opener = self._request.caller
        caller = self._request.new_caller(opener.service, opener.request_id)
        caller.transport = "graphql"
        return caller

    async def _subscribe(self, name: str, body: Json) -> None:
        if not self._acknowledged:
            raise _Close(4401, "Unauthorized")
        if name in self._running:
            raise _Close(4409, "A subscriber with this id exists")
        caller = self._new_caller()
        try:
            caller.admit()
            OPERATIONS.check(len(self._running) + 1)
        except Refusal as refusal:
            await self._send({"id": name, "type": "error", "payload": request_errors(caller, refusal)})
        else:
            self._running[name] = asyncio.create_task(self._run(caller, name, body))

    async def _run(self, caller: Caller, name: str, body: Json) -> None:
        try:
            with suppress(WebSocketDisconnect):
                last = await self._send_replies(caller, name, body)
                self._running.pop(name, None)
                await self._send(last)
        finally:
            await caller.finish()

    async def _send_replies(self, caller: Caller, name: str, body: Json) -> Json:
        """Gives the message that ends the operation."""

        async def replies() -> AsyncGenerator[bytes]:
            async with aclosing(self._executor.stream(caller, self._executor.read(caller, body))) as stream:
                async for reply in stream:
                    yield reply

        try:
            async with aclosing(replies()) as unpaced:
                async for reply in caller.usage.paced(unpaced):
                    await self._send({"id": name, "type": "next", "payload": orjson.Fragment(reply)})
        except WebSocketDisconnect:
            raise
        except Exception as error:
            return {"id": name, "type": "error", "payload": request_errors(caller, error)}
        return {"id": name, "type": "complete"}

    async def _send(self, message: Json) -> None:
        try:
            async with asyncio.timeout(SLOW_LISTENER_SECONDS):
                await self._socket.send_text(orjson.dumps(message).decode())
        except TimeoutError:
            await self._close(1013, "The client reads too slowly")
            raise WebSocketDisconnect from None
        except RuntimeError:
            raise WebSocketDisconnect from None

    async def _close(self, code: int, reason: str) -> None:
        with suppress(RuntimeError, WebSocketDisconnect, TimeoutError):
            async with asyncio.timeout(1):
                await self._socket.close(code, reason.encode()[:120].decode(errors="ignore"))

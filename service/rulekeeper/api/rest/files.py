"""A session's file as the body itself. A large one is sent as it is read, and is never whole in memory."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import nullcontext

from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from rulekeeper.api.http.bodies import read_body
from rulekeeper.api.http.replies import JsonReply
from rulekeeper.api.http.requests import HttpRequest
from rulekeeper.app.caller import Caller
from rulekeeper.app.sessions.arguments import SessionId, context_to_read
from rulekeeper.app.sessions.files import SMALL_FILE_BYTES, import_file, read_past
from rulekeeper.errors import Refusal
from rulekeeper.limits import Limit
from rulekeeper.sessions import caps

UPLOAD_SECONDS = Limit("importSeconds", 120, "seconds to upload and import a file")
EXPORT_SECONDS = Limit("exportSeconds", 120, "seconds to download an export")


async def upload(request: HttpRequest, arguments: None) -> Response:
    """A file takes only the room of what has arrived. Large ones are then checked one at a time."""
    caller = request.caller
    await caller.admit_new_session()
    try:
        async with asyncio.timeout(UPLOAD_SECONDS.value):
            content = await read_body(request, caps.IMPORT_BYTES, caller.service.uploaded_bytes)
            async with caller.service.large_import if len(content) > SMALL_FILE_BYTES else nullcontext():
                return JsonReply(await import_file(caller, content), 201)
    except TimeoutError:
        raise UPLOAD_SECONDS.refusal() from None


async def download(request: HttpRequest, arguments: SessionId) -> Response:
    caller = request.caller
    pieces = await caller.sessions.export(context_to_read(caller, arguments))
    caller.held.push_async_callback(pieces.aclose)
    start = await read_past(pieces, SMALL_FILE_BYTES)
    headers = {"content-disposition": f'attachment; filename="session-{arguments.id}.json"'}
    if len(start) <= SMALL_FILE_BYTES:
        return Response(start, media_type="application/json", headers=headers)
    caller.held.enter_context(caller.service.large_exports.holding(caller.client.name))
    return _LargeDownload(caller, _chained(start, caller.usage.paced(pieces)), headers)


class _LargeDownload(StreamingResponse):
    """One that cannot be finished is cut off, which any client can tell."""

    def __init__(self, caller: Caller, pieces: AsyncIterator[bytes], headers: dict[str, str]) -> None:
        headers = {**headers, "cache-control": "private, no-cache"}
        super().__init__(pieces, headers=headers, media_type="application/json")
        self._caller = caller

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            async with asyncio.timeout(EXPORT_SECONDS.value):
                await self._caller.unless_gone(self.stream_response(send))
        except Refusal as refusal:
            self._caller.refusal_for(refusal)
        except TimeoutError:
            self._caller.refusal_for(EXPORT_SECONDS.refusal())


async def _chained(start: bytes, rest: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    yield start
    async for piece in rest:
        yield piece

"""Export and import, with the file as one text. A transport that can stream it builds on the same parts."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Any

import orjson
from pydantic import Field

from rulekeeper.app.caller import Caller
from rulekeeper.app.endpoints import Endpoint
from rulekeeper.app.sessions.arguments import EXAMPLE_ID, SessionId, context_to_read
from rulekeeper.app.sessions.declaring import session_mutation, session_query
from rulekeeper.engine import Json, Model
from rulekeeper.engine.data.parsing import parse
from rulekeeper.limits import BODY_BYTES, Limit
from rulekeeper.sessions import EXPORT_FORMAT, EXPORT_VERSION, IssuedSeat, SessionModels, caps, list_of, model

EXPORT_TEXT_BYTES = Limit(
    "exportTextBytes", 4 * caps.MEBIBYTE, "bytes in an export over GraphQL; REST gives any size"
)
SMALL_FILE_BYTES = BODY_BYTES.value
_IMPORTED_BYTES_A_SECOND = 10_000_000
"""Roughly, to charge for the thread that checks a file."""

_BEGAN = {"at": "2025-01-03T19:00:00Z", "seatId": "gm", "visibility": "FULL", "summary": "The session began."}
EXAMPLE_FILE = {
    "format": EXPORT_FORMAT,
    "version": EXPORT_VERSION,
    "id": EXAMPLE_ID,
    "revision": 1,
    "createdAt": _BEGAN["at"],
    "expiresAt": "2025-01-04T07:00:00Z",
    "closed": False,
    "commitment": "0" * 64,
    "viewer": "gm",
    "settings": {"name": "Friday night", "lifetimeSeconds": caps.DEFAULT_LIFETIME, "physicalDice": False},
    "seats": [
        {"id": "gm", "name": "GM", "role": "GM", "holdings": [], "consents": [], "entropy": "", "rolls": 0}
    ],
    "sheets": [],
    "events": [{"number": 1, "kind": "SESSION_CREATED", **_BEGAN, "commitment": "0" * 64}],
}


class SessionFile(Model):
    """A session's export."""

    text: str
    """The content of the file, which is JSON."""


class SessionImportInput(Model):
    """A session's export. One too large for a GraphQL request goes to `POST /v1/sessions/import`."""

    text: str = Field(max_length=BODY_BYTES.value)
    """The content of the file."""


def file_endpoints(models: SessionModels) -> list[Endpoint]:
    imported = model(
        "SessionImportResult",
        "A session restored from a file.",
        models.created,
        seats=(list_of(IssuedSeat, caps.SEATS.value), "Every other seat, with its new token."),
    )
    example = {"text": orjson.dumps(EXAMPLE_FILE).decode()}

    @session_query("sessionExport", "sessions/{id}/export", SessionFile)
    async def export(caller: Caller, arguments: SessionId, data: None) -> Json:
        """A session as one file, with all that the calling seat may see and no token."""
        async with aclosing(await caller.sessions.export(context_to_read(caller, arguments))) as pieces:
            content = await read_past(pieces, SMALL_FILE_BYTES)
            if len(content) > SMALL_FILE_BYTES:
                with caller.service.large_exports.holding(caller.client.name):
                    content += await read_past(pieces, EXPORT_TEXT_BYTES.value - len(content))
        caller.budget.pay_for_read(len(content))
        EXPORT_TEXT_BYTES.check(len(content))
        return {"text": content.decode()}

    @session_mutation("sessionImport", "sessions/import", imported, SessionImportInput, example)
    async def restore(caller: Caller, arguments: None, data: Any) -> Json:
        """Restore a GM's export as a new session, whole or not at all, with new tokens."""
        await caller.admit_new_session()
        return await import_file(caller, parse(SessionImportInput, data).text.encode())

    return [export, restore]


async def import_file(caller: Caller, content: bytes) -> Json:
    """The payload of an import, for a caller who has been admitted to a new session."""
    caller.usage.charge(len(content) / _IMPORTED_BYTES_A_SECOND)
    return {"result": await caller.sessions.restore(content, caller.client.name)}


async def read_past(pieces: AsyncIterator[bytes], size: int) -> bytes:
    """The next pieces, until they are longer than `size` or there are no more."""
    content = bytearray()
    while len(content) <= size and (piece := await anext(pieces, None)):
        content += piece
    return bytes(content)

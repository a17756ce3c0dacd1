"""The endpoints of a client that knows no game: one sheet with its card, the moves, and playing them."""

from dataclasses import replace
from typing import Any

from pydantic import Field

from rulekeeper.app.caller import Caller
from rulekeeper.app.endpoints import Endpoint, declare
from rulekeeper.app.payload_types import move_payload_type
from rulekeeper.app.sessions.arguments import EXAMPLE_ID, OfSession, SessionId, context_in, context_to_read
from rulekeeper.app.sessions.declaring import TAG, session_mutation, session_query
from rulekeeper.engine import Json, SheetId
from rulekeeper.sessions import (
    MovePlayInput,
    MovePreview,
    MovePreviewInput,
    SessionAdvice,
    SessionModels,
    SessionMoves,
    caps,
    list_of,
    model,
)

_EXAMPLE_MOVE = {"moveId": "0123456789ab-0123456789abcdef0123"}


class SheetArguments(SessionId):
    """The sheet to read."""

    sheet_id: SheetId
    """The id of the sheet."""


class MovesArguments(SessionId):
    """The moves to list."""

    search: str | None = Field(default=None, max_length=200)
    """Words that rank and narrow the list, such as "attack guard effort 1". The last may be unfinished."""
    compact: bool = False
    """List each move once, with no option taken. Otherwise a button for each one option follows it."""


def move_endpoints(models: SessionModels) -> list[Endpoint]:
    @session_query("sessionSheet", "sessions/{id}/sheets/{sheetId}", models.change, {"sheetId": "hero"})
    async def sheet(caller: Caller, arguments: SheetArguments, data: None) -> Json:
        """One sheet and its card, as the calling seat may see them."""
        return await caller.sessions.read_sheet(context_to_read(caller, arguments), arguments.sheet_id)

    @session_query("sessionMoves", "sessions/{id}/moves", SessionMoves)
    async def moves(caller: Caller, arguments: MovesArguments, data: None) -> Json:
        """What the calling seat can do now, with each move's cost and chance, and whom play waits for."""
        caller.usage.expect_cost_at_table()
        context = context_to_read(caller, arguments)
        return await caller.sessions.moves(
            context, arguments.search, caller.budget, compact=arguments.compact
        )

    @declare(
        "movePreview",
        "sessions/{id}/move-preview",
        MovePreview,
        tag=TAG,
        input=MovePreviewInput,
        example={"session": {"id": EXAMPLE_ID}, "input": _EXAMPLE_MOVE},
    )
    async def preview(caller: Caller, arguments: OfSession, data: Any) -> Json:
        """A move with some options taken, and what each other option would make of it."""
        caller.usage.expect_cost_at_table()
        return await caller.sessions.preview_move(context_in(caller, arguments.session), data)

    @session_mutation("movePlay", "sessions/{id}/move-play", models.any_result, MovePlayInput, _EXAMPLE_MOVE)
    async def play(caller: Caller, arguments: OfSession, data: Any) -> Json:
        """Make a move from `sessionMoves`. If something that it rests on has changed, list them again."""
        return await caller.sessions.play_move(context_in(caller, arguments.session), data, caller.budget)

    @session_query("sessionAdvice", "sessions/{id}/advice", SessionAdvice)
    async def advice(caller: Caller, arguments: SessionId, data: None) -> Json:
        """What `STRONG` would do with the calling seat's due moves, knowing no more than that seat does."""
        caller.usage.expect_cost_at_table()
        return await caller.sessions.advice(context_to_read(caller, arguments))

    made = model(
        "AutoPlayResult",
        "The moves that were made.",
        events=(list_of(models.event, caps.AUTO_MOVES.value), "One for each move, as the caller may see it."),
        has_more=(bool, "Whether an automated sheet still has a due move, so that you should call again."),
    )

    @session_mutation("autoPlay", "sessions/{id}/auto-play", made)
    async def auto_play(caller: Caller, arguments: OfSession, data: None) -> Json:
        """Make the due moves of automated sheets, until only people are waited for. For any player too."""
        return {
            "result": await caller.sessions.auto_play(context_in(caller, arguments.session), caller.budget)
        }

    return [sheet, moves, preview, replace(play, reply=move_payload_type(models)), advice, auto_play]

"""The endpoints of sessions themselves. Those of a game's operations in a session are in `games`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pydantic import Field
from pydantic.alias_generators import to_snake

from rulekeeper.app.caller import Caller
from rulekeeper.app.endpoints import Endpoint, declare
from rulekeeper.app.sessions.arguments import EXAMPLE_ID, OfSession, SessionId, context_in, context_to_read
from rulekeeper.app.sessions.declaring import TAG, session_mutation, session_query
from rulekeeper.app.sessions.files import file_endpoints
from rulekeeper.app.sessions.invites import invite_endpoints
from rulekeeper.app.sessions.moves import move_endpoints
from rulekeeper.engine import Json, Model
from rulekeeper.sessions import Command, SessionModels, Stream, caps, commands_of


class SessionRenewResult(Model):
    """A session that will live on."""

    expires_at: str
    """When it will now expire, in UTC, as RFC 3339."""


class SessionDeleteResult(Model):
    """A session that is gone."""

    id: str
    """The id that it had."""


class EventStreamArguments(SessionId):
    """Where in a session's log to begin."""

    after: int = Field(default=0, ge=0, lt=2**31)
    """The number of the last event that you have."""


class EventPageArguments(EventStreamArguments):
    """A stretch of a session's log."""

    limit: int = Field(default=100, ge=1, le=caps.PAGE.value)
    """The most events to give. A page of large events may hold fewer."""
    last_event_id: int | None = Field(default=None, ge=0, lt=2**31)
    """Takes the place of `after`, as when a stream of server-sent events resumes."""
    before: int | None = Field(default=None, ge=1, lt=2**31)
    """Page backward: give the last events before this number, still oldest first. It may be past the end."""

    @property
    def start(self) -> int:
        return self.after if self.last_event_id is None else self.last_event_id


def session_endpoints(models: SessionModels) -> Iterator[Endpoint]:
    yield from _life_cycle(models)
    yield from (_command_endpoint(command, models) for command in commands_of(models))
    yield from invite_endpoints(models)
    yield from move_endpoints(models)
    yield from _log(models)
    yield from file_endpoints(models)


def _life_cycle(models: SessionModels) -> list[Endpoint]:
    @session_mutation(
        "sessionCreate", "sessions", models.created, models.create_input, {"name": "Friday night"}
    )
    async def create(caller: Caller, arguments: None, data: Any) -> Json:
        """Begin a session, and get the GM's token."""
        await caller.admit_new_session()
        return {"result": await caller.sessions.create(data, caller.client.name)}

    @session_query("session", "sessions/{id}", models.session)
    async def read(caller: Caller, arguments: SessionId, data: None) -> Json:
        """A session with its seats and sheets, as the calling seat may see them."""
        return await caller.sessions.read(context_to_read(caller, arguments))

    @session_mutation("sessionRenew", "sessions/{id}/renew", SessionRenewResult)
    async def renew(caller: Caller, arguments: OfSession, data: None) -> Json:
        """Put off a session's expiry by its lifetime, as an action does. For the GM or a player."""
        return {"result": await caller.sessions.renew(context_in(caller, arguments.session))}

    @session_mutation("sessionDelete", "sessions/{id}", SessionDeleteResult, gm_only=True)
    async def delete(caller: Caller, arguments: OfSession, data: None) -> Json:
        """Remove a session and all that it holds, at once and for good. For the GM."""
        return {"result": await caller.sessions.delete(context_in(caller, arguments.session))}

    return [create, read, renew, delete]


def _command_endpoint(command: Command, models: SessionModels) -> Endpoint:
    path = "sessions/{id}/" + to_snake(command.name).removeprefix("session_").replace("_", "-")

    @session_mutation(command.name, path, command.result, command.input, command.example, logged_in=models)
    async def endpoint(caller: Caller, arguments: OfSession, data: Any) -> Json:
        return await caller.sessions.command(context_in(caller, arguments.session), command, data)

    return replace(endpoint, description=command.description, gm_only=command.gm_only)


def _log(models: SessionModels) -> list[Endpoint]:
    @session_query("sessionEventPage", "sessions/{id}/events", models.page, {"after": 0})
    async def page(caller: Caller, arguments: EventPageArguments, data: None) -> Json:
        """A page of a session's log. Over REST, accept `text/event-stream` to follow it live."""
        context = context_to_read(caller, arguments)
        return await caller.sessions.events(context, arguments.start, arguments.limit, arguments.before)

    example = {"id": EXAMPLE_ID, "after": 0}

    @declare("sessionEvents", None, models.event, kind="subscription", tag=TAG, example=example)
    async def follow(caller: Caller, arguments: EventStreamArguments, data: None) -> Stream:
        """Every event after a number, live, with no gap or repeat, until the session closes."""
        return await follow_events(caller, arguments, arguments.after)

    return [page, follow]


async def follow_events(caller: Caller, session: SessionId, after: int) -> Stream:
    """The stream is closed when the caller finishes, even if nothing has read from it."""
    events = await caller.sessions.follow(context_to_read(caller, session), after)
    caller.held.push_async_callback(events.aclose)
    caller.held.enter_context(caller.service.metrics.open_streams.track_inprogress())
    return events

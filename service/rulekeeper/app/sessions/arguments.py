"""How a call names its session, in any transport."""

from pydantic import Field

from rulekeeper.app.caller import Caller
from rulekeeper.engine import Model, Name
from rulekeeper.sessions import CallContext


class SessionId(Model):
    """The session to read."""

    id: str = Field(min_length=1, max_length=64)
    """The id of the session."""


class SessionReference(SessionId):
    """The session in which a call takes place."""

    idempotency_key: str | None = Field(default=None, min_length=1, max_length=200)
    """Send the same key with a retry, and get the first answer again."""
    if_revision: int | None = Field(default=None, ge=0, lt=2**31)
    """Refuse the call unless the session is still at this revision."""
    secret: bool = False
    """For the GM: show other seats only that a secret roll happened."""
    label: Name | None = None
    """What an action is for, such as "Climb the mast". It leads the summary."""


class InSession(Model):
    """The arguments that every operation takes beside its input."""

    session: SessionReference | None = None
    """The session to play in. Without one, the call is stateless."""


class OfSession(Model):
    """The arguments of a change to a session itself."""

    session: SessionReference
    """The session."""


EXAMPLE_ID = "0123456789abcdef0123456789abcdef"


def context_in(caller: Caller, session: SessionReference) -> CallContext:
    """For a change, or a calculation."""
    caller.usage.enter_table(session.id)
    terms = session.idempotency_key, session.if_revision, session.secret, session.label
    wants_changes = caller.selected is None or "changes" in caller.selected
    return CallContext(
        session.id, caller.token, *terms, caller.client.name, caller.budget, wants_changes=wants_changes
    )


def context_to_read(caller: Caller, arguments: SessionId) -> CallContext:
    caller.usage.enter_table(arguments.id)
    return CallContext(arguments.id, caller.token, client=caller.client.name, budget=caller.budget)

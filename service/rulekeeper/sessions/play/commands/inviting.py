"""Inviting someone to a seat with a code, and taking the seat with it."""

from pydantic import Field

from rulekeeper.engine import Model
from rulekeeper.sessions import caps
from rulekeeper.sessions.play.commands.seating import IssuedSeat, about_seat, find_seat
from rulekeeper.sessions.play.state import parts
from rulekeeper.sessions.play.state.change import Change
from rulekeeper.sessions.play.state.codes import Code
from rulekeeper.sessions.play.state.events import EventKind, InviteTerms
from rulekeeper.sessions.play.state.header import timestamp
from rulekeeper.sessions.play.state.seats import GM_SEAT, SeatId, StoredInvite, hash_token
from rulekeeper.sessions.play.state.snapshot import Snapshot
from rulekeeper.sessions.play.views.latecomers import unseen_now

SHORT_LIFETIME = 15 * 60
"""The default, and the longest that a short code lasts."""


class InviteCreateInput(Model):
    """The seat to invite someone to."""

    seat_id: SeatId
    """The seat. The GM's own is `gm`."""
    lifetime_seconds: int | None = Field(default=None, ge=1, le=caps.LIFETIME.value)
    """How long the code works: by default 15 minutes, and for the GM's seat as long as the session lives.

    The session is kept for at least that long. More than the server's longest lifetime is cut to that.
    """

    @property
    def needs_long_code(self) -> bool:
        if self.lifetime_seconds is None:
            return self.seat_id == GM_SEAT
        return self.lifetime_seconds > SHORT_LIFETIME


class InviteCreateResult(InviteTerms):
    """An invite to a seat."""

    code: str
    """What to send to `sessionJoin`: 11 characters, or 47 if it lasts over 15 minutes. Pass it on now."""


class SessionJoinInput(Model):
    """The invite to take up."""

    code: str = Field(min_length=1, max_length=200)
    """Its code, in any case, with or without dashes and spaces. O is read as 0, and I and L as 1."""


class SessionJoinResult(IssuedSeat):
    """A seat that is now the caller's."""

    session_id: str
    """The session that it is in."""


def invite(snapshot: Snapshot, request: InviteCreateInput, code: Code, *, past_caps: bool) -> Change:
    snapshot.require_gm("invite someone")
    snapshot.refuse_secret()
    seat = find_seat(snapshot, request.seat_id)
    if past_caps:
        seat = seat.but(invites_past_caps=seat.invites_past_caps + 1)
        caps.INVITES_WHEN_FULL.check(seat.invites_past_caps, "seatId")

    change, header = Change(snapshot), snapshot.header
    lifetime = request.lifetime_seconds or (header.lifetime_seconds if seat.is_gm else SHORT_LIFETIME)
    lasting = seat.is_gm and request.needs_long_code and lifetime >= header.lifetime_seconds
    expires = snapshot.now + min(lifetime, snapshot.models.longest_lifetime)
    # The GM's default code names no date of its own, and so keeps no session alive.
    if expires > header.invited_until and (request.lifetime_seconds or not lasting):
        change.put_header(header.but(invited_until=expires))
    if lasting:
        expires = snapshot.now + change.header.seconds_to_live(snapshot.now)

    change.put_seat(seat.but(invite=StoredInvite(digest=code.digest, expires=None if lasting else expires)))
    change.put(parts.invited_seat(code.digest), seat.id)
    terms = InviteTerms(expires_at=timestamp(expires), lasts_with_session=lasting)
    event = about_seat(seat, EventKind.INVITE_CREATED, f"{seat.name} was invited to their seat.")
    return change.log({**event, "invite": terms.as_json()})


def join(snapshot: Snapshot) -> Change:
    """The snapshot has let the caller in by the invite, and its context hold the new token."""
    if snapshot.seat.is_gm:
        # Watching the seats puts every one that the earlier token issued at or before this revision.
        snapshot.seat_ids()
    token_hash = hash_token(snapshot.context.token or "")
    seat = snapshot.seat.but(token_hash=token_hash, invite=None, joined_after=snapshot.revision)
    change = Change(snapshot)
    change.put_seat(seat if seat.is_gm else seat.but(unseen=unseen_now(snapshot)))
    return change.log(about_seat(seat, EventKind.SEAT_JOINED, f"{seat.name} joined."))

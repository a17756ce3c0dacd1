"""A seat: who holds a token, what they own, and what others have let them spend."""

import hashlib
import hmac
from enum import auto
from typing import Annotated

from pydantic import Field, StringConstraints

from rulekeeper.engine import Choice, Model, Name, fold
from rulekeeper.engine.data.models import Json
from rulekeeper.engine.data.sheets import SheetId
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.sessions import caps

GM_SEAT = "gm"

SeatId = Annotated[str, StringConstraints(min_length=1, max_length=64, pattern="^[A-Za-z0-9-]+$")]
OperationId = Annotated[str, StringConstraints(min_length=1, max_length=100)]
Entropy = Annotated[str, StringConstraints(max_length=200)]
Count = Annotated[int, Field(ge=0, lt=2**31)]


class SeatRole(Choice):
    """The GM may do anything, a player acts with their own sheets, and a spectator only reads."""

    GM = auto()
    PLAYER = auto()
    SPECTATOR = auto()


_GM = SeatRole.GM
"""Python 3.11 is slow to find a member of an enum, and every call asks for this one many times."""


class Holding(Model):
    """A sheet that a seat owns, or its part of a shared one."""

    sheet_id: SheetId
    """The sheet."""
    part: Name | None = None
    """The name of one part of a shared sheet. Without it, the seat owns the whole sheet."""


class Consent(Model):
    """Leave for a seat to spend from another's sheet, once."""

    sheet_id: SheetId
    """The sheet that will pay."""
    granted_by: SeatId
    """The seat that gave it."""
    operation: OperationId | None = None
    """The only action that it is good for, by its GraphQL name. Without it, any."""

    def stands(self, granter: "Seat | None") -> bool:
        """It lapses when the seat that gave it is revoked or gives the sheet up."""
        return granter is not None and granter.owns(self.sheet_id)


Holdings = Annotated[tuple[Holding, ...], Field(max_length=caps.SHEETS.value)]


class Seat(Model):
    """A place at the table."""

    id: SeatId
    """Its id in the session. The GM's is `gm`."""
    name: Name
    """Who sits there."""
    role: SeatRole
    """What it may do."""
    holdings: Holdings = ()
    """What it owns. The GM needs none."""
    consents: Annotated[tuple[Consent, ...], Field(max_length=caps.SHEETS.value)] = ()
    """What others have let it spend, and it has not yet used."""
    entropy: Entropy = ""
    """The text that it mixes into its fair dice."""
    rolls: Count = 0
    """How many fair rolls it has made, which is the counter of its next one."""

    @property
    def is_gm(self) -> bool:
        return self.role is _GM

    def names(self, sheet_id: str | None) -> bool:
        """Whether one of its holdings or consents is for this sheet."""
        return sheet_id in [each.sheet_id for each in self.holdings] + [
            each.sheet_id for each in self.consents
        ]

    def owns(self, sheet_id: str | None, part: str | None = None) -> bool:
        """Whether it owns the whole sheet, or else the named part."""
        for held in self.holdings:
            if held.sheet_id == sheet_id and (held.part is None or (part and fold(held.part) == fold(part))):
                return True
        return self.is_gm


class StoredInvite(Model):
    """The one open invite to a seat."""

    digest: str
    """The hash of its code."""
    expires: int | None
    """None if it lasts as long as the session."""


class Unseen(Model):
    """The sheets that were kept from players when a seat was taken: their names, by id."""

    until: int
    """The last event before that."""
    hidden: dict[str, str]
    absent: dict[str, str]
    """Those that were off stage, or had been removed unseen."""


class StoredSeat(Seat):
    """A seat with what lets someone into it, which never leaves the store."""

    token_hash: str
    invite: StoredInvite | None = None
    invites_past_caps: int = 0
    joined_after: int = 0
    """The revision after which an invite gave it its token."""
    unseen: Unseen | None = None

    def unseen_at(self, number: int) -> Unseen | None:
        """What the event with this number must not tell it."""
        return self.unseen if self.unseen and number <= self.unseen.until else None

    def holding(self, sheet_id: str) -> "StoredSeat":
        """The seat with one more sheet."""
        caps.SHEETS.check(len(self.holdings) + 1)
        return self.but(holdings=(*self.holdings, Holding(sheet_id=sheet_id)))

    def shown(self) -> Json:
        return self.model_dump(mode="json", exclude=_NEVER_SHOWN)

    def admits(self, token: str) -> bool:
        return hmac.compare_digest(self.token_hash, hash_token(token))

    def invites(self, digest: str | None, now: int) -> bool:
        if self.invite is None or digest is None or not hmac.compare_digest(self.invite.digest, digest):
            return False
        return self.invite.expires is None or now < self.invite.expires


_NEVER_SHOWN = StoredSeat.model_fields.keys() - Seat.model_fields.keys()


def derive_token(seat_id: str, issuer: str) -> str:
    """A seat's token follows from its issuer's, so a replay can give it again though it is never stored."""
    return f"{seat_id}.{hmac.digest(issuer.encode(), seat_id.encode(), 'sha256').hex()}"


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def forbidden(message: str, field: str | None = None) -> Refusal:
    return Refusal(ErrorCode.FORBIDDEN, message, field, public=True)

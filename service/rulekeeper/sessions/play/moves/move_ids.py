"""The id of a move. It is a hash of what the seat was shown, so it stores nothing and gives nothing away.

To play a move, the seat's offers for its sheet are made again and the one with that id is taken. If the
move is no longer offered, or a sheet or turn that it rests on has changed, none has that id. The ids of any
options that are already taken follow at the end.
"""

import hashlib
from functools import lru_cache
from itertools import chain
from operator import attrgetter
from textwrap import wrap

import orjson

from rulekeeper.engine import Offer, Sheet
from rulekeeper.engine.data.roles import names_hidden_sheet
from rulekeeper.engine.match.actions import ActionOffer
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.sessions.play.moves.offers import SeatOffers
from rulekeeper.sessions.play.state import parts
from rulekeeper.sessions.play.state.snapshot import Snapshot
from rulekeeper.sessions.play.views.filter import refusal_for, sheet_for

MOST_OPTIONS = 8
"""As many as fit an id of 100 characters."""
PATTERN = f"^[0-9a-f]{{12}}-[0-9a-f]{{20}}(-([0-9a-f]{{8}}){{1,{MOST_OPTIONS}}})?$"
_id_of = attrgetter("id")


class MoveIds:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._house_rules = orjson.dumps(snapshot.header.house_rules)
        self._digests: dict[str | None, bytes] = {}
        self._bases: dict[tuple[str | None, ...], str] = {}

    def of(self, offer: Offer) -> str:
        sheets = offer.rests_on()
        ids = tuple(map(_id_of, sheets))
        if ids not in self._bases:
            digests = b"".join(map(self._digest, sheets))
            self._bases[ids] = hashlib.blake2b(self._house_rules + digests, digest_size=5).hexdigest()
        plain = f"{_sheet_tag(offer.sheet.id or '')}-{_words_tag(offer)}{self._bases[ids]}"
        return f"{plain}-{''.join(taken)}" if (taken := offer.option_ids) else plain

    def _digest(self, sheet: Sheet) -> bytes:
        if sheet.id not in self._digests:
            self._digests[sheet.id] = hashlib.blake2b(self._visible_text(sheet), digest_size=16).digest()
        return self._digests[sheet.id]

    def _visible_text(self, sheet: Sheet) -> bytes:
        """Where nothing in it is hidden, the stored text saves writing the sheet out."""
        snapshot = self._snapshot
        stored = snapshot.texts.get(parts.sheet(sheet.id or ""))
        if stored and b'"hidden":true' not in stored:
            return stored
        return orjson.dumps(sheet_for(snapshot.seat, snapshot.models, sheet))


def find_move(snapshot: Snapshot, move_id: str, options: tuple[str, ...]) -> Offer:
    """The move with this id, with its own options and these. The rules accept it."""
    tag, plain, *taken = move_id.split("-")
    sheet_id = next((each for each in snapshot.sheet_ids() if _sheet_tag(each) == tag), None)
    if sheet_id is not None and sheet_id not in snapshot.situation.off_stage and not snapshot.header.closed:
        on_stage = [each for each in snapshot.sheet_ids() if each not in snapshot.situation.off_stage]
        snapshot.need([*map(parts.sheet, on_stage), *map(parts.stamp, on_stage)])
        offers = SeatOffers(snapshot, snapshot.served_sheets(on_stage))
        sheet, ids = snapshot.find_sheet(sheet_id, "moveId"), MoveIds(snapshot)
        for offer in chain(offers.of(sheet), offers.endings(sheet)) if offers.may_have_some(sheet) else ():
            if plain.startswith(_words_tag(offer)) and ids.of(offer) == f"{tag}-{plain}" and offer.is_legal():
                return _with_options(snapshot, offer, wrap("".join(taken), 8), options)
    raise _stale()


def _with_options(snapshot: Snapshot, offer: Offer, in_id: list[str], given: tuple[str, ...]) -> Offer:
    try:
        offer = offer.with_options(in_id)
    except Refusal:
        raise _stale() from None
    try:
        return offer.with_options(given)
    except Refusal as refusal:
        concealed = isinstance(offer, ActionOffer) and names_hidden_sheet(offer.request)
        raise refusal_for(snapshot.seat, snapshot.models, refusal, concealed=concealed) from None


def _stale() -> Refusal:
    message = "This move is not on offer: something that it rests on has changed. List the moves again."
    return Refusal(ErrorCode.REVISION_CONFLICT, message, "moveId")


@lru_cache(maxsize=1024)
def _sheet_tag(sheet_id: str) -> str:
    return hashlib.blake2b(sheet_id.encode(), digest_size=6).hexdigest()


def _words_tag(offer: Offer) -> str:
    """It tells most offers from the one that is sought, before their sheets are hashed."""
    return hashlib.blake2b(
        f"{offer.group}\0{offer.title}\0{offer.occasion}".encode(), digest_size=5
    ).hexdigest()

"""Whom play is waiting for."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rulekeeper.engine import Json, Sheet, Strategy
from rulekeeper.engine.match.actions import Viewpoint
from rulekeeper.engine.match.listing import Listing
from rulekeeper.engine.match.offers import Decider
from rulekeeper.engine.match.state import State
from rulekeeper.forecasting.sides import deciding_sheets
from rulekeeper.sessions.play.moves.viewpoint import plays
from rulekeeper.sessions.play.state import parts
from rulekeeper.sessions.play.state.change import Change
from rulekeeper.sessions.play.state.events import EventKind
from rulekeeper.sessions.play.state.matches import round_json, states_of
from rulekeeper.sessions.play.state.seats import GM_SEAT
from rulekeeper.sessions.play.state.situation import RequestKind, Situation

_CHANGE_NO_WAIT = (EventKind.ACTION, EventKind.REFUSAL, EventKind.NOTE)
"""Unless they change a sheet or the situation."""


class Wait(NamedTuple):
    decider: Decider
    text: str
    is_automatic: bool = False


def strategy_for(situation: Situation, state: State, decider: Decider) -> Strategy | None:
    """None unless all who could make the decision play themselves."""
    if not situation.automated:
        return None
    if decider.parts and not decider.gm_only:
        strategies = [situation.strategy_of(decider.sheet.id, part) for part in decider.parts]
    else:
        strategies = [situation.strategy_of(sheet.id) for sheet in deciding_sheets(state, decider)]
    return strategies[0] if strategies and all(strategies) else None


def waits_among(change: Change, states: Mapping[str, State], sheets: Iterable[Sheet]) -> list[Wait]:
    """As a change leaves them. `states` has the games of these sheets."""
    if change.header.closed:
        return []
    questions = [each for each in change.situation.requests if each.kind is not RequestKind.ROLL]
    waits, viewpoint = list[Wait](), Viewpoint()
    for sheet in sheets:
        for asked in questions:
            if asked.sheet_id == sheet.id:
                decider = Decider(sheet, gm_only=asked.kind is RequestKind.SHEET)
                waits.append(Wait(decider, f"{sheet.name}: {asked.text}."))
        state = states[change.snapshot.models.system_of(sheet).id]
        for decider, text in Listing(state, viewpoint).waits(sheet):
            waits.append(Wait(decider, text, bool(strategy_for(change.situation, state, decider))))
    return waits


def waiting_for(change: Change, waits: list[Wait]) -> list[Json]:
    """The players whose moves those are, or else the GM."""
    seats = change.seats() if waits else []
    rows = dict.fromkeys(
        (seat_id, wait.decider.sheet.id, wait.text, wait.is_automatic)
        for wait in waits
        for seat_id in [seat.id for seat in seats if plays(seat, wait.decider)] or [GM_SEAT]
    )
    return [dict(zip(("seatId", "sheetId", "text", "automatic"), row, strict=True)) for row in rows]


def standing_after(change: Change) -> Json:
    """The `waitingFor` and the `encounter` of a change's event. They are kept for the next change too.

    A sheet can only come to be waited for through a change to itself, the encounter or a request, so a
    change need not read the others.
    """
    situation, earlier = change.situation, change.snapshot.get(parts.STANDING)
    touches_play = change.sheets or parts.SITUATION in change.writes
    if earlier is not None and not touches_play and change.event["kind"] in _CHANGE_NO_WAIT:
        return earlier
    ids = [each for each in change.get(parts.SHEET_IDS) or () if each not in situation.off_stage]
    if earlier is not None and parts.HEADER not in change.writes:
        involved = {*change.sheets, *(each["sheetId"] for each in earlier["waitingFor"])}
        involved.update(each.sheet_id for each in situation.requests)
        involved.update(situation.encounter.sheet_ids if situation.encounter else ())
        ids = [each for each in ids if each in involved]
    standing = standing_among(change, change.served_sheets(ids))
    if standing != earlier:
        change.put(parts.STANDING, standing)
    return standing


def standing_among(change: Change, sheets: list[Sheet]) -> Json:
    encounter, system_of = change.situation.encounter, change.snapshot.models.system_of
    if not (encounter or change.situation.requests):
        sheets = [sheet for sheet in sheets if system_of(sheet).has_due_moves(sheet)]
    if not sheets:
        return {"waitingFor": []}
    states = states_of(change, sheets)
    standing: Json = {"waitingFor": waiting_for(change, waits_among(change, states, sheets))}
    if encounter and encounter.system in states:
        standing["encounter"] = round_json(states[encounter.system].round)
    return standing

"""A session's sheets or its encounter, as a match that can be forecast."""

from dataclasses import replace
from functools import partial

from rulekeeper.engine import Match, Model, Sheet
from rulekeeper.engine.data.secrecy import public_json
from rulekeeper.engine.match.state import AskedRoll, State
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.forecasting.beliefs import Beliefs
from rulekeeper.forecasting.fights import match_among
from rulekeeper.sessions.play.state.change import Change
from rulekeeper.sessions.play.state.matches import encounter_state
from rulekeeper.sessions.play.state.seats import forbidden
from rulekeeper.sessions.play.state.snapshot import Snapshot


def match_to_forecast(snapshot: Snapshot, sheet_ids: tuple[str, ...]) -> Match:
    """A new fight among these sheets. With none, the encounter as it stands, or a game that players share."""
    state = None if sheet_ids else encounter_state(Change(snapshot))
    if state:
        _require_nothing_hidden(snapshot, list(state.sheets.values()))
        return Match(state if snapshot.seat.is_gm else _without_gm_terms(state))
    sheets = snapshot.find_sheets(sheet_ids, "sheetIds") if sheet_ids else _shared_game(snapshot)
    _require_nothing_hidden(snapshot, sheets)
    system = snapshot.models.system_of(sheets[0])
    return match_among(sheets, snapshot.models.house_rules_of(system, snapshot.header.house_rules), system)


def _shared_game(snapshot: Snapshot) -> list[Sheet]:
    games = [sheet for sheet in snapshot.known_sheets() if sheet.parts()]
    if len(games) != 1:
        message = "No encounter is under way. Name the sheets that are to fight."
        raise Refusal(ErrorCode.RULE_VIOLATION, message, "sheetIds")
    return games


def _require_nothing_hidden(snapshot: Snapshot, sheets: list[Sheet]) -> None:
    if not snapshot.seat.is_gm and any(public_json(sheet) != sheet.as_json() for sheet in sheets):
        raise forbidden("Only the GM may forecast this, because it involves something hidden.")


def _without_gm_terms(state: State) -> State:
    """A player has not seen what the GM set for a roll that is waited for."""
    beliefs = Beliefs(state)

    def believed(asked: AskedRoll, sheets: dict[str, Sheet]) -> Model | None:
        request = asked.request(sheets)
        return request and beliefs.request(request)

    return replace(
        state, requests=tuple(each._replace(request=partial(believed, each)) for each in state.requests)
    )

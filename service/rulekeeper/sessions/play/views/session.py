"""A whole session, as a seat may see it."""

from rulekeeper.engine import Sheet
from rulekeeper.engine.data.models import Json
from rulekeeper.sessions.play.state import parts
from rulekeeper.sessions.play.state.change import Change
from rulekeeper.sessions.play.state.header import FORMAT, timestamp
from rulekeeper.sessions.play.state.matches import encounter_state, round_json
from rulekeeper.sessions.play.state.models import EXPORT_FORMAT
from rulekeeper.sessions.play.state.situation import EMPTY_SITUATION
from rulekeeper.sessions.play.state.snapshot import Snapshot
from rulekeeper.sessions.play.views.cards import Place
from rulekeeper.sessions.play.views.filter import request_for, settings_for, sheet_for, sheet_view


def session_for(snapshot: Snapshot) -> Json:
    session, situation = _head(snapshot), snapshot.situation
    views = [_view(snapshot, sheet) for sheet in snapshot.known_sheets()]
    session["sheets"], session["cards"] = [each["sheet"] for each in views], [each["card"] for each in views]
    fight = encounter_state(Change(snapshot))
    session["encounter"] = round_json(fight.round) if fight else None
    session["requests"] = list(map(request_for, situation.requests))
    return session


def version_of(snapshot: Snapshot) -> str:
    """Changes whenever the session does: its revision, with its expiry if a renewal has moved that since."""
    if snapshot.get(parts.RENEWED) == snapshot.revision:
        return f"{snapshot.revision}-{snapshot.expires}"
    return str(snapshot.revision)


def export_head(snapshot: Snapshot) -> Json:
    """All of an export but its log."""
    head = {"format": EXPORT_FORMAT, "version": FORMAT, **_head(snapshot)}
    head["sheets"] = [sheet_for(snapshot.seat, snapshot.models, sheet) for sheet in snapshot.known_sheets()]
    if snapshot.seat.is_gm and snapshot.situation != EMPTY_SITUATION:
        head["table"] = snapshot.situation.as_json()
    if snapshot.seat.is_gm and (roster := snapshot.get(parts.ROSTER)):
        head["roster"] = roster.as_json()
    return head


def one_sheet_for(snapshot: Snapshot, sheet_id: str) -> Json:
    return _view(snapshot, snapshot.find_sheet(sheet_id, "sheetId"))


def _view(snapshot: Snapshot, sheet: Sheet) -> Json:
    situation = snapshot.situation
    place = Place(sheet.id in situation.off_stage, situation.automation_json(sheet.id))
    return sheet_view(snapshot.models, sheet, place, for_gm=snapshot.seat.is_gm)


def _head(snapshot: Snapshot) -> Json:
    snapshot.need_seats_and_sheets()
    seats, header, models = snapshot.seats(), snapshot.header, snapshot.models
    standing = [
        seat.but(consents=[each for each in seat.consents if each.stands(seats.get(each.granted_by))])
        for seat in seats.values()
    ]
    served = {sheet.id for sheet in snapshot.known_sheets()}
    session: Json = {
        "id": snapshot.context.session_id,
        "revision": snapshot.revision,
        "createdAt": header.created_at,
        "expiresAt": timestamp(snapshot.expires),
        "closed": header.closed,
        "commitment": header.commitment,
        "viewer": snapshot.seat.id,
        "settings": settings_for(models, header.settings()),
        "seats": [seat.shown() for seat in standing],
    }
    if snapshot.seat.is_gm and (unserved := [each for each in snapshot.sheet_ids() if each not in served]):
        session["unservedSheetIds"] = unserved
    return session

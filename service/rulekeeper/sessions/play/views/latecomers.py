"""What the earlier events must not tell a seat that came after the GM had hidden something."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any

from rulekeeper.engine import Json, Sheet
from rulekeeper.engine.data.roles import is_hidden
from rulekeeper.sessions.play.state import parts
from rulekeeper.sessions.play.state.events import EventKind, Visibility
from rulekeeper.sessions.play.state.parts import LogEntry
from rulekeeper.sessions.play.state.records import SheetRecord
from rulekeeper.sessions.play.state.roster import Roster
from rulekeeper.sessions.play.state.seats import Unseen
from rulekeeper.sessions.play.state.snapshot import Snapshot

STANDING = ("encounter", "waitingFor")
"""The fields in which every event tells how play stands."""
_KEYS_OF_IDS = ("id", "sheetId", "sheetIds", "named")
_TELL_OF_ROLLS = (EventKind.ACTION, EventKind.REFUSAL, EventKind.UNDONE)
_NEEDED_TO_VERIFY = frozenset({"seat", "settings", "commitment", "revealedSecret"})
"""An event with one of these tells of no sheet's figures, and fair dice cannot be checked without it."""


def unseen_now(snapshot: Snapshot) -> Unseen | None:
    """For a seat that is issued or joined at this instant."""
    snapshot.need([parts.SHEET_IDS, parts.ROSTER])
    roster = snapshot.get(parts.ROSTER) or Roster()
    return unseen_among(
        snapshot.served_sheets(snapshot.sheet_ids()), snapshot.situation.off_stage, roster, snapshot.revision
    )


def unseen_among(
    sheets: Iterable[Sheet], off_stage: Sequence[str], roster: Roster, revision: int
) -> Unseen | None:
    hidden: dict[str, str] = {}
    absent = {each.sheet_id: each.name for each in roster.removed_unseen}
    for sheet in sheets:
        assert sheet.id
        absent.pop(sheet.id, None)
        if sheet.id in off_stage:
            absent[sheet.id] = sheet.name
        elif is_hidden(sheet):
            hidden[sheet.id] = sheet.name
    return Unseen(until=revision, hidden=hidden, absent=absent) if hidden or absent else None


def gives_away(entry: LogEntry, unseen: Unseen) -> bool:
    """Whether what players were told of an event at the time holds something that this seat never saw."""
    event = entry.event
    if event["visibility"] == Visibility.SECRET or not _NEEDED_TO_VERIFY.isdisjoint(event):
        return False
    after = [each.get("after") for each in entry.record.get("sheets", ())]
    if any(_is_open_copy(each, unseen.hidden) for each in _objects([event, after])):
        return True
    if event["kind"] in _TELL_OF_ROLLS and "playerView" not in event and entry.names_any(unseen.hidden):
        return True
    told = {name: value for name, value in event.items() if name not in STANDING}
    return entry.names_any(unseen.absent) or names_absent([told, entry.record], unseen)


def names_absent(json: Any, unseen: Unseen) -> bool:
    return not unseen.absent.keys().isdisjoint(_ids(json))


def with_secrets_kept(
    records: list[SheetRecord], unseen: Unseen, *, is_withheld: bool
) -> Iterator[SheetRecord]:
    """The sheets that an event changed. If it is withheld, so is all that they remember of it."""
    for record in records:
        sheet_id = record["id"]
        if sheet_id in unseen.hidden or (is_withheld and sheet_id not in unseen.absent):
            kept = deepcopy(record)
            for each in _objects(kept.get("after")):
                if "hidden" in each and (sheet_id in unseen.hidden or each.get("id") != sheet_id):
                    each["hidden"] = True
            yield kept
        elif sheet_id not in unseen.absent:
            yield record


def _is_open_copy(value: Json, sheet_ids: Mapping[str, str]) -> bool:
    return value.get("hidden") is False and value.get("id") in sheet_ids


def _ids(value: Any) -> Iterator[str]:
    for each in _objects(value):
        for found in map(each.get, _KEYS_OF_IDS):
            yield from (item for item in (found if isinstance(found, list) else [found]) if type(item) is str)


def _objects(value: Any) -> Iterator[Json]:
    """Every object in some JSON, at any depth."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _objects(item)

"""The last step of every change, whichever call made it."""

from typing import Any

from rulekeeper.engine.match.progress import Progress
from rulekeeper.engine.rules.payloads import plain_line, summarize
from rulekeeper.sessions.play.commands.lifecycle import NewSession
from rulekeeper.sessions.play.moves.waiting import standing_after
from rulekeeper.sessions.play.recording import record
from rulekeeper.sessions.play.rostering import note_departures
from rulekeeper.sessions.play.state import parts
from rulekeeper.sessions.play.state.change import Change
from rulekeeper.sessions.play.state.events import EventKind
from rulekeeper.sessions.play.state.header import FORMAT
from rulekeeper.sessions.play.state.matches import encounter_state, keep
from rulekeeper.sessions.play.state.models import SessionModels
from rulekeeper.sessions.play.state.snapshot import Snapshot
from rulekeeper.sessions.play.telling import add_news


def finish(change: Change) -> Change:
    """Move the encounter on, record what changed, and raise the stored format if it is an older one."""
    if change.event["kind"] not in (EventKind.ACTION, EventKind.REFUSAL):
        change.event["summary"] = summarize(change.event["summary"], [])
    if change.sheets or parts.SITUATION in change.writes:
        _forget_what_is_gone(change)
        # An action has settled its match already, but an edit or an undoing may end a round too.
        if change.event["kind"] is not EventKind.ACTION and (state := encounter_state(change)):
            keep(change, state, Progress(state))
    for news in change.news:
        add_news(change.event, news)
    change.event.update(standing_after(change))  # type: ignore[typeddict-item]
    if change.label:
        _put_label(change, plain_line(change.label))
    note_departures(change)
    record(change)
    if change.header.version < FORMAT:
        change.writes = change.snapshot.upgraded() | change.writes
        change.put_header(change.header.but(version=FORMAT))
    return change


def finish_creation(models: SessionModels, new: NewSession) -> NewSession:
    """The same for the first event of a session, which after an import may find play under way."""
    given: dict[parts.Part[Any], Any] = {
        parts.HEADER: new.header,
        parts.REVISION: 0,
        parts.EXPIRES: 0,
        parts.STANDING: None,
    }
    snapshot = Snapshot(models, new.context, {parts.SITUATION: None, **new.contents, **given}, 0, {})
    change = Change(snapshot).log(new.event)
    change.event.update(standing_after(change))  # type: ignore[typeddict-item]
    return new._replace(contents=new.contents | change.writes, event=change.event)


def _forget_what_is_gone(change: Change) -> None:
    """A sheet that was deleted, or replaced by another kind, leaves the encounter and its requests.

    What an undo has just put back with such a sheet stays.
    """
    situation, earlier = change.situation, change.snapshot.situation
    gone = {
        sheet_id
        for sheet_id, (before, after) in change.sheets.items()
        if after is None or (before is not None and type(before) is not type(after))
    }
    if not gone:
        return
    if situation.encounter and earlier.encounter and (leaving := gone & set(earlier.encounter.sheet_ids)):
        change.put_situation(encounter=situation.encounter.without(leaving))
    kept = [
        each for each in situation.requests if gone.isdisjoint(each.named) or each not in earlier.requests
    ]
    if len(kept) < len(situation.requests):
        change.put_situation(requests=kept)


def _put_label(change: Change, label: str) -> None:
    event = change.event
    event["summary"] = f"{label}: {event['summary']}"[:1999]
    if told := event.get("playerView"):
        told["summary"] = f"{label}: {told['summary']}"[:1999]

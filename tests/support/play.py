"""Playing a game's example with repeatable dice, and looking at an action as a player would."""

from rulekeeper.limits import Budget
from rulekeeper.sessions import models_of
from rulekeeper.sessions.play.actions.fair import commitment_to
from rulekeeper.sessions.play.actions.inputs import OperationCall
from rulekeeper.sessions.play.actions.running import play as play_action
from rulekeeper.sessions.play.commands import lifecycle
from rulekeeper.sessions.play.state import parts
from rulekeeper.sessions.play.state.parts import LogEntry
from rulekeeper.sessions.play.state.seats import Seat
from rulekeeper.sessions.play.state.snapshot import Snapshot
from rulekeeper.sessions.play.views.filter import event_for
from rulekeeper.systems import CATALOG
from rulekeeper.testing import call, operation_at


def play_seeded(play, seed):
    """Run an example's `play`. Returns each call's route and what it gave."""
    calls = []

    def seeded(route, data=None):
        if data is None:
            result = call(route)
        else:
            dice = (
                {"seed": f"{seed}/{len(calls)}"} if "seed" in operation_at(route).input.model_fields else {}
            )
            result = call(route, {**data, **dice})["result"]
        calls.append((route, result))
        return result

    play(seeded)
    return calls


SECRET = "5e" * 32
PLAYER = Seat(id="ana", name="Ana", role="PLAYER")


def snapshot_for(seat, sheets=(), **settings):
    """A new session with a GM and one player, all of it loaded."""
    models = models_of(CATALOG)
    header = lifecycle.new_header(models, models.create_input.model_validate(settings), 60, 0)
    header = header.but(secret=SECRET, commitment=commitment_to(SECRET))
    new = lifecycle.create(header, 0, (lifecycle.GM, PLAYER), sheets)
    loaded = {**new.contents, parts.HEADER: header, parts.REVISION: 1, parts.EXPIRES: 60}
    return Snapshot(models, new.context._replace(token=new.tokens[seat.id]), Absent(loaded), 0, {})


class Absent(dict):
    """Every part that it does not list is known to be absent."""

    def __contains__(self, part):
        return True

    def __missing__(self, part):
        return None


def views(route, data, faces):
    """What the session's filter shows a player, and the GM, of an action that the GM takes with real dice."""
    operation = operation_at(route)
    system, rules = CATALOG.systems[operation.system], {}
    if system.house_rules:
        chosen = data.keys() & system.house_rules().as_json().keys()
        rules[system.wire_name()] = {name: data[name] for name in chosen}
    snapshot = snapshot_for(lifecycle.GM, physicalDice=True, houseRules=rules)
    if "faces" in operation.input.model_fields:
        data = {**data, "faces": list(faces)}
    entry = LogEntry.of(2, play_action(snapshot, OperationCall.of(operation, data), Budget()).logged)
    seats = [snapshot.find_seat(each.id) for each in (PLAYER, lifecycle.GM)]
    events = [event_for(seat, snapshot.models, entry) for seat in seats]
    return tuple({**event, "result": event["result"][operation.id]} for event in events)

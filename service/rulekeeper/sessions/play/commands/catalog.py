"""The changes to a session that are no game's action. Each is logged, and made exactly once."""

import inspect
from collections.abc import Callable
from typing import Any, get_type_hints

from rulekeeper.engine import Model
from rulekeeper.engine.data.models import Json
from rulekeeper.engine.data.parsing import parse
from rulekeeper.engine.data.sheets import SheetId
from rulekeeper.engine.rules.operations import example_json
from rulekeeper.sessions.play.commands import (
    approvals,
    automating,
    editing,
    encounters,
    lifecycle,
    requests,
    scenes,
    seating,
    undo,
    writing,
)
from rulekeeper.sessions.play.state.change import Change
from rulekeeper.sessions.play.state.context import CallContext
from rulekeeper.sessions.play.state.models import SessionModels, model
from rulekeeper.sessions.play.state.seats import derive_token
from rulekeeper.sessions.play.state.situation import SessionRequest
from rulekeeper.sessions.play.state.snapshot import Snapshot


class Command:
    """Its result is a part of its change's event, so a replay needs nothing else."""

    def __init__(
        self,
        name: str,
        decide: Callable[[Snapshot, Any], Change],
        result: type[Model],
        example: Json | None = None,
        *,
        model: type[Model] | None = None,
        when_full: bool = False,
        when_closed: bool = False,
        gm_only: bool = True,
    ) -> None:
        """`decide` takes a `request` of the input's type, or else `data` to parse once it has the sheets.

        model: The input's type, if it depends on the games.
        when_full: It is allowed past the caps on events and bytes.
        gm_only: For the schemas, whether `decide` refuses every other seat.
        """
        self.name, self.decide, self.result, self.example = name, decide, result, example
        self.when_full, self.when_closed, self.gm_only = when_full, when_closed, gm_only
        self.description, hints = inspect.getdoc(decide) or "", get_type_hints(decide)
        self.input: type[Model] | None = model or hints.get("request")
        self.parses = "data" in hints

    @property
    def gives_token(self) -> bool:
        return "token" in self.result.model_fields

    def run(self, snapshot: Snapshot, data: Any) -> Change:
        snapshot.refuse_secret()
        if not self.when_closed:
            snapshot.require_open()
        return self.decide(snapshot, data if self.parses else self.input and parse(self.input, data))

    def result_in(self, event: Json, context: CallContext) -> Json:
        """Its result, from the caller's view of its event."""
        if self.gives_token:
            event = {**event, "token": derive_token(event["seat"]["id"], context.token or "")}
        names = (field.alias or name for name, field in self.result.model_fields.items())
        return {name: event.get(name) for name in names}


def commands_of(models: SessionModels) -> list[Command]:
    updated = model(
        "SessionUpdateResult", "A session's new settings.", settings=(models.settings, "All of them.")
    )
    stored = model(
        "SheetPutResult",
        "A sheet in a session.",
        sheet_id=(SheetId, "The id by which roles name it."),
        sheet=(models.any_sheet, "The sheet as it is stored, or as it was asked for."),
        request=(SessionRequest | None, "The request, if this waits for the GM's yes."),
    )
    first = list(models.catalog.sheets.items())[:1]
    written = {"sheet": {kind: {**example_json(sheet)["sheet"], "id": "hero"} for kind, sheet in first}}
    seat, hero, guest = seating.SeatResult, {"sheetId": "hero"}, {"seatId": "0123456789ab"}
    automatic = hero | {"strategy": "STRONG"}
    return [
        Command(
            "sessionUpdate", lifecycle.update, updated, {"physicalDice": True}, model=models.update_input
        ),
        Command("sessionClose", lifecycle.close, lifecycle.SessionCloseResult, when_full=True),
        Command("secretRotate", lifecycle.rotate_secret, lifecycle.SecretRotateResult),
        Command("seatIssue", seating.issue, seating.IssuedSeat, {"name": "Ana"}),
        Command("seatUpdate", seating.update, seat, {**guest, "holdings": [hero]}),
        Command("seatRevoke", seating.revoke, seat, guest, when_full=True, when_closed=True),
        Command("entropySet", seating.set_entropy, seat, {"entropy": "blue heron 41"}, gm_only=False),
        Command("consentGrant", seating.grant_consent, seat, hero | guest, gm_only=False),
        Command("consentWithdraw", seating.withdraw_consent, seat, hero | guest, gm_only=False),
        Command("sheetPut", writing.put, stored, written, model=models.sheet_put, gm_only=False),
        Command("sheetApprove", approvals.approve, stored, {"requestId": "7"}),
        Command("sheetDelete", editing.delete, editing.SheetDeleteResult, hero),
        Command("sheetStage", editing.stage, editing.SheetStageResult, hero | {"offStage": True}),
        Command(
            "sheetAutomate", automating.automate, automating.SheetAutomateResult, automatic, gm_only=False
        ),
        *_play_commands(models),
    ]


def _play_commands(models: SessionModels) -> list[Command]:
    fight, asked, hero = encounters.EncounterResult, requests.RequestResult, {"sheetId": "hero"}
    systems, operations = models.catalog.systems.values(), models.catalog.operations.values()
    scene = {"system": next((each.id for each in systems if each.scene), "none")}
    roll = next((each for each in operations if "seed" in each.input.model_fields), None)
    roll_example = {"request": {roll.id: roll.example} if roll else {}, **hero}
    return [
        Command("sceneStart", scenes.start_scene, scenes.SceneStartResult, scene),
        Command("notePost", scenes.post_note, scenes.NotePostResult, {"text": "Night falls."}, gm_only=False),
        Command("encounterStart", encounters.start, fight, {"sheetIds": ["hero", "foe"]}),
        Command("encounterUpdate", encounters.update, fight, {"add": ["ally"]}),
        Command("encounterEnd", encounters.end, fight),
        Command("turnEnd", encounters.end_turn, fight, hero, gm_only=False),
        Command("rollRequest", requests.request_roll, asked, roll_example, model=models.roll_request),
        Command("consentRequest", requests.request_consent, asked, hero, gm_only=False),
        Command("requestWithdraw", requests.withdraw, asked, {"requestId": "7"}, gm_only=False),
        Command("eventUndo", undo.undo, undo.EventUndoResult, {"number": 7}, gm_only=False),
    ]

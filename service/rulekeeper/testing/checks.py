"""The checks that every game must pass."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import Any, ClassVar

from rulekeeper.api.contract import build_contract
from rulekeeper.engine import (
    Budget,
    Catalog,
    Json,
    Judged,
    Match,
    Offer,
    Operation,
    Refusal,
    RolledDice,
    Rolling,
    SeededFaces,
    Sheet,
    System,
    Table,
    odds_of,
    repeated,
)
from rulekeeper.engine.data.parsing import parse
from rulekeeper.engine.match.actions import ActionOffer
from rulekeeper.engine.match.aftermath import rewound_for
from rulekeeper.engine.match.offers import OfferKind
from rulekeeper.engine.rules.operations import OperationKind
from rulekeeper.testing.calls import call, operation_at
from rulekeeper.testing.cases import Case
from rulekeeper.testing.moves import legal_moves, sheets_in_result
from rulekeeper.testing.schemas import awkward_names, unbounded, undescribed

_SEEDS = 30
_MOVES_TO_PLAY = 40
_MOST_MOVES_IN_A_SCENE = 2_000


class GameChecks:
    """Subclass it as `Test…`, set `system` and `cases`, and pytest runs the rest."""

    system: ClassVar[System]
    cases: ClassVar[Sequence[Case]]

    def pytest_generate_tests(self, metafunc: Any) -> None:
        if "case" in metafunc.fixturenames:
            metafunc.parametrize("case", self.cases, ids=str)
        if "operation" in metafunc.fixturenames:
            metafunc.parametrize("operation", self.system.operations, ids=lambda each: each.id)

    def test_case(self, case: Case) -> None:
        data = case.input()
        try:
            payload = call(case.route, data)
        except Refusal as refusal:
            case.check_errors(refusal.as_json())
        else:
            case.check_payload(payload)
            self._check_payload(operation_at(case.route), payload)

    def test_every_rule_is_cited_by_a_case(self) -> None:
        uncited = self._rule_ids() - {rule for case in self.cases for rule in case.cites}
        assert not uncited, f"No case cites {sorted(uncited)}."

    def test_every_rule_that_the_code_names_exists(self) -> None:
        file = Path(import_module(self.system.package).__file__ or "")
        files = file.parent.rglob("*.py") if file.name == "__init__.py" else [file]
        source = "".join(path.read_text("utf-8") for path in files)
        unknown = set(re.findall(r"\brules\.([A-Z0-9_]+)\b", source)) - set(vars(self.system.rulebook))
        assert not unknown, f"The rulebook lacks {sorted(unknown)}."

    def test_the_example_succeeds_whatever_the_dice(self, operation: Operation[Any, Any]) -> None:
        rolls = operation.kind is OperationKind.ACTION and issubclass(operation.input, Rolling)
        for dice in [{"seed": str(seed)} for seed in range(_SEEDS)] if rolls else [{}]:
            self._check_payload(operation, call(operation.route, {**operation.example, **dice}))

    def test_the_example_sheets_are_legal(self) -> None:
        for sheet in self.system.sheets.values():
            _check_sheet(sheet)

    def test_it_fits_both_schemas(self) -> None:
        contract = build_contract(Catalog([self.system]))
        contract.files()
        for shortcoming in (undescribed, unbounded, awkward_names):
            names = shortcoming(contract.shapes)
            assert not names, f"{shortcoming.__doc__} {names}"

    def test_the_scene_is_ready_to_play(self) -> None:
        scene, encounters = self.system.scene, self.system.encounters
        if scene is None:
            return
        ids = [sheet.id for sheet in scene.sheets]
        assert len(set(ids) - {None}) == len(ids), "Each sheet of the scene needs an id of its own."
        kinds = {type(example) for example in self.system.sheets.values()}
        for sheet in scene.sheets:
            assert type(sheet) in kinds, f"The system's `sheets` has no {type(sheet).__name__}."
            _check_sheet(sheet)
        if scene.encounter:
            assert encounters, "The scene opens with an encounter, and the game has no rules for one."
            sides = {encounters.side(sheet) for sheet in scene.sheets if encounters.can_fight(sheet)}
            assert len(sides - {None}) > 1, "An encounter needs two sides."
        assert legal_moves(self.system, scene.sheets), "The scene has no move."

    def test_every_listed_move_is_accepted(self) -> None:
        """Plays any move at random, from the scene or else from the example sheets."""
        sheets = self.system.scene.sheets if self.system.scene else list(self.system.sheets.values())
        if not sheets:
            return
        match = Match.from_sheets(sheets, system=self.system, fight=False, strict=False)
        picker = random.Random(self.system.id)
        for _ in range(_MOVES_TO_PLAY):
            by_sheet = [match.moves_of(sheet_id) for sheet_id in match.sheets]
            for moves in by_sheet:
                actions = [each for each in moves if isinstance(each, ActionOffer)]
                for earlier, later in pairwise(actions):
                    assert earlier.due or not later.due, f"{later.text}: a sheet's due moves must come first."
            if not any(by_sheet):
                return
            match = self._play_one(match, [each for moves in by_sheet for each in moves], picker)

    def test_the_scene_plays_to_its_end(self) -> None:
        """Plays due moves at random, in an encounter if the game has those."""
        if self.system.scene is None:
            return
        match = Match.from_sheets(self.system.scene.sheets, system=self.system)
        picker = random.Random(self.system.id)
        for _ in range(_MOST_MOVES_IN_A_SCENE):
            if match.is_over:
                return
            stalled = [each for each in match.moves() if each.kind is OfferKind.END_ENCOUNTER]
            assert not stalled, "The encounter cannot go on: nobody has a turn or a due move."
            actions = [each for each in match.moves() if isinstance(each, ActionOffer)]
            match = self._play_one(match, actions or match.moves(), picker)
        raise AssertionError(f"The scene is not over after {_MOST_MOVES_IN_A_SCENE} due moves.")

    def _play_one(self, match: Match, moves: Sequence[Offer], picker: random.Random) -> Match:
        """Check them all, and the options of the one that is picked."""
        labels = [f"{each.sheet.id}: {each.text}" for each in moves]
        assert not repeated(labels), f"Two moves read alike: {repeated(labels)}"
        for each in moves:
            self._check_move(match, each, seed=str(picker.random()))
        picked = picker.choice(moves)
        while options := [each.move for each in picked.options() if each.move and not each.chosen]:
            for each in options:
                self._check_move(match, each, seed=str(picker.random()))
            if picker.random() < 1 / 2:
                break
            picked = picker.choice(options)
        _check_chance(picked)
        after = match.play(picked, seed=str(picker.random()))
        for sheet in after.sheets.values():
            _check_sheet(sheet)
        return after

    def _rule_ids(self) -> set[str]:
        return {rule.id for rule in self.system.rulebook.rules}

    def _check_payload(self, operation: Operation[Any, Any], payload: Json) -> None:
        unknown = {step["rule"] for step in payload["steps"]} - self._rule_ids()
        assert not unknown, f"Steps cite {sorted(unknown)}, which the rulebook lacks."
        if operation.kind is OperationKind.ACTION:
            assert payload["steps"], "An action needs a step."
            assert re.match(r"\S.{0,1998}\Z", payload["summary"]), "An action needs a summary of one line."
        for sheet in sheets_in_result(parse(operation.result, payload["result"])):
            _check_sheet(sheet)

    def _check_move(self, match: Match, offer: Offer, seed: str) -> None:
        assert offer.text.strip(), "A move needs a text."
        assert set(offer.decider.parts) <= set(offer.sheet.parts()), (
            f"{offer.text}: the sheet has no such part."
        )
        if isinstance(offer, ActionOffer):
            actions = {each.name for each in self.system.operations if each.kind is OperationKind.ACTION}
            assert offer.operation.name in actions, f"{offer.text}: it is none of the system's actions."
            is_due = offer.move.due and not offer.occasion
            assert not is_due or self.system.has_due_moves(offer.sheet), (
                f"{offer.text}: `has_due_moves` denies it."
            )
            if offer.move.is_complete and not offer.option_ids:
                plain = ActionOffer(
                    offer.state, offer.decider, replace(offer.move, is_complete=False), offer.viewpoint
                )
                assert plain.request == offer.request, f"{offer.text}: it is not complete."
        try:
            match.play(offer, seed=seed)
        except Refusal as refusal:
            raise AssertionError(f"{offer.text}: it is listed, but refused. {refusal}") from refusal


def _check_chance(offer: Offer) -> None:
    """The roll that a rule names in its preview must agree with the whole action."""
    if not isinstance(offer, ActionOffer) or offer.success is None:
        return
    operation = offer.operation
    if issubclass(operation.result, Judged):
        _, request = rewound_for(offer.state, operation, offer.request)
        odds = odds_of(
            Table(RolledDice(SeededFaces(""), Budget()), Budget()), lambda table: operation(table, request)
        )
        success = Fraction(odds.success.fraction)
        exact = 1 - success if offer.is_reply else success
        assert offer.success == exact, (
            f"{offer.text}: it shows {offer.success}, but the action gives {exact}."
        )


def _check_sheet(sheet: Sheet) -> None:
    faults = [fault.message for fault in sheet.faults()]
    assert not faults, f"{sheet.name} is not legal: {faults}"
    card = sheet.as_card()
    labels = [figure.label for figure in card.figures]
    for texts in (labels, card.conditions):
        assert all(map(str.strip, texts)), f"The card of {sheet.name} has a blank label: {texts}"
        assert not repeated(texts), f"The card of {sheet.name} repeats {repeated(texts)}."
    assert not isinstance(card.lines, str), f"The `lines` of {sheet.name}'s card must be a list of texts."

"""The checks of `rulekeeper.testing` must catch a game's mistakes."""

import pytest

from rulekeeper.engine import (
    Actor,
    Card,
    Figure,
    Judged,
    Model,
    Move,
    Rolling,
    Scene,
    Sheet,
    System,
    Table,
    Variant,
    Verdict,
    action,
    calculation,
    require,
)
from rulekeeper.systems.midnight_riders.rules import rules
from rulekeeper.testing import GameChecks, legal_moves, load_cases


class Coin(Sheet):
    """A coin."""

    bent: bool = False
    """Whether it cannot be tossed."""

    def as_card(self):
        return Card([Figure("Sides", 2)] * (2 if self.name == "Twice" else 1))


class TossInput(Rolling):
    """A toss."""

    coin: Actor[Coin]
    """The coin."""


class TossResult(Judged):
    """How it fell."""

    heads: bool
    """Whether it fell heads."""

    def verdict(self):
        return Verdict("HEADS" if self.heads else "TAILS", self.heads)


COIN = Coin(name="Penny", id="penny")


def heads(table):
    return table.dice.face(2, "Coin") == 2


@action(example={"coin": COIN})
def toss(table: Table, request: TossInput) -> TossResult:
    """Toss a coin. One is lost once it is in the air, and one claims always to fall heads."""
    if table.preview:
        table.preview.rolls((lambda _: True) if request.coin.name == "Lucky" else heads)
    require(not request.coin.bent, rules.SCENE, "It is bent.")
    result = TossResult(heads=heads(table))
    require(request.coin.name != "Lost", rules.SCENE, "It rolls away.")
    return result


def checks_of(*options, coin=COIN, operations=(toss,), scene=None):
    def moves(sheet, position):
        return [Move(toss, TossInput(coin=sheet), **{"text": "Toss", **each}) for each in options]

    checks = GameChecks()
    checks.system = System(__name__, rules, sheets=[coin], operations=operations, moves=moves, scene=scene)
    return checks


def test_a_move_that_its_rule_always_refuses_is_not_listed():
    system = checks_of({}).system
    assert [each.text for each in legal_moves(system, [COIN])] == ["Toss"]
    assert legal_moves(system, [COIN.but(bent=True)]) == []


def test_a_scene_that_never_ends_fails():
    with pytest.raises(AssertionError, match="not over after"):
        checks_of({"due": True}, scene=Scene("A bet", "Call it.", [COIN])).test_the_scene_plays_to_its_end()


def test_a_due_move_that_its_game_rules_out_fails():
    checks = checks_of({"due": True})
    checks.system.has_due_moves = lambda _: False
    with pytest.raises(AssertionError, match="has_due_moves"):
        checks.test_every_listed_move_is_accepted()


def test_a_move_that_lacks_what_applies_unasked_is_not_complete():
    checks = checks_of({"is_complete": True, "variants": lambda request: [Variant(request.but(seed="own"))]})
    with pytest.raises(AssertionError, match="not complete"):
        checks.test_every_listed_move_is_accepted()


def test_a_sound_game_passes():
    checks = checks_of({}, scene=Scene("A bet", "Call it.", [COIN]))
    checks.test_every_listed_move_is_accepted()
    checks.test_the_scene_is_ready_to_play()
    checks.test_the_example_sheets_are_legal()
    checks.test_it_fits_both_schemas()


@pytest.mark.parametrize(
    ("checks", "message"),
    [
        (checks_of({}, coin=COIN.but(name="Lost")), "listed, but refused. It rolls away"),
        (checks_of({}, coin=COIN.but(name="Lucky")), "it shows 1, but the action gives 1/2"),
        (checks_of({}, {}), "Two moves read alike"),
        (checks_of({}, {"text": "Call", "due": True}), "due moves must come first"),
        (checks_of({"parts": ("rim",)}), "no such part"),
        (checks_of({}, operations=()), "none of the system's actions"),
    ],
)
def test_a_bad_move_fails(checks, message):
    with pytest.raises(AssertionError, match=message):
        checks.test_every_listed_move_is_accepted()


@pytest.mark.parametrize(
    ("sheets", "encounter", "message"),
    [
        ([COIN, COIN], False, "an id of its own"),
        ([COIN.but(id=None)], False, "an id of its own"),
        ([COIN], True, "has no rules for one"),
        ([COIN.but(bent=True)], False, "has no move"),
        ([COIN.but(name="Twice")], False, "card of Twice repeats"),
    ],
)
def test_a_bad_scene_or_card_fails(sheets, encounter, message):
    with pytest.raises(AssertionError, match=message):
        checks_of({}, scene=Scene("A bet", "Call it.", sheets, encounter)).test_the_scene_is_ready_to_play()


class Unbounded(Model):
    """A question."""

    count: int
    """How many."""


class Undescribed(Model):
    """A question."""

    fair: bool


class Awkward(Model):
    """A question."""

    guard: bool
    """A word of Swift's."""


@pytest.mark.parametrize(
    ("kind", "example"),
    [(Unbounded, {"count": 1}), (Undescribed, {"fair": True}), (Awkward, {"guard": True})],
)
def test_a_bad_field_fails(kind, example):
    def ask(table: Table, request: kind) -> TossResult:
        """Ask."""

    with pytest.raises(AssertionError, match=rf"{kind.__name__}Input\.{next(iter(example))}"):
        checks_of(operations=[toss, calculation(example=example)(ask)]).test_it_fits_both_schemas()


def test_a_case_with_a_misspelled_key_is_refused(tmp_path):
    text = '[[case]]\r\nname = "x"\r\noperation = "roll"\r\ninput = {}\r\nresults = { total = 1 }\r\n'
    (tmp_path / "rolls.toml").write_bytes(text.encode("utf-8-sig"))
    with pytest.raises(AssertionError, match=r"dice: x has unknown keys: \['results'\]"):
        load_cases("dice", tmp_path)

"""Rolling a notation for a game: its options, and its account of what happened."""

import pytest

from rulekeeper.dice import GivenFaces, RolledDice
from rulekeeper.dice.notation import evaluate, parse
from rulekeeper.dice.notation.bounds import bounds_of
from rulekeeper.errors import Refusal
from rulekeeper.limits import Budget


def rolled(text, faces, *, percentile=False, **options):
    dice = RolledDice(GivenFaces(faces), Budget())
    evaluation = evaluate(parse(text, "damage", percentile=percentile), dice, **options)
    dice.source.finish()
    return evaluation, dice.rolled


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("d100", [10, 10], 0),
        ("d%", [9, 9], 99),
        ("d100x5", [3, 7], 185),
        ("2d100kl1", [2, 10, 10, 4], 4),
        ("d100!", [9, 9, 10, 1], 100),
        ("1d10", [10], 10),
    ],
)
def test_percentile_dice_are_two_d10_that_run_from_0_to_99(text, faces, total):
    evaluation, dice = rolled(text, faces, percentile=True)
    assert evaluation.total == total
    assert {die.sides for die in dice} == {10}


def test_percentile_bounds():
    assert bounds_of(parse("d100x5", percentile=True).expression) == (0, 495)


def test_dice_carry_the_callers_label_and_secrecy():
    _, dice = rolled("1d6+1d4[fire]", [1, 2], label="Hit", secret=True)
    assert [(die.label, die.secret) for die in dice] == [("Hit", True), ("fire", True)]


def test_steps_account_for_every_modifier():
    evaluation, _ = rolled("-(3d6ro1!dl1kh2)/2+4d4cs>2[luck]>=0", [1, 6, 2, 3, 5, 4, 3, 2, 1])
    assert evaluation.steps == (
        ("dice", "3d6 shows 1, 6, 2."),
        ("reroll", "ro1 rerolls 1 as 3."),
        ("explode", "Exploding (!) adds 5."),
        ("keep", "dl1 keeps 6, 3, 5 and drops 2."),
        ("keep", "kh2 keeps 6, 5 and drops 3."),
        ("dice", "Together they make 11."),
        ("arithmetic", "11 negated is -11."),
        ("arithmetic", "-11 / 2 = -6, rounded down."),
        ("dice", "4d4 shows 4, 3, 2, 1."),
        ("count", "cs>2 counts 2 of 4."),
        ("label", "luck: 2."),
        ("arithmetic", "-6 + 2 = -4."),
        ("test", "-4 >= 0: failure."),
    )


@pytest.mark.parametrize(
    ("text", "hinted"),
    [
        ("2d6>=2", True),
        ("2d6<2", True),
        ("2d6>=4", False),
        ("3d6>=4", True),
        ("3d6>=7", False),
        ("3d6>19", False),
    ],
)
def test_a_test_of_a_face_points_to_counting_if_it_has_one_answer_or_three_dice(text, hinted):
    assert ("d6cs" in "".join(parse(text).warnings)) is hinted


def test_added_dice_count_toward_the_limit():
    assert rolled("1d6!", [6] * 999 + [1])[0].total == 5995
    with pytest.raises(Refusal, match="notationDice") as caught:
        rolled("1d6!", [6] * 1000 + [1])
    assert caught.value.field == "damage"

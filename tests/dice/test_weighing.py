"""Weighed dice against every set of faces."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from rulekeeper.dice.odds.weighing import WeighedDice
from rulekeeper.errors import Refusal
from rulekeeper.limits import Budget


def weighed(rule, budget=None):
    dice = WeighedDice(budget or Budget(), 10, on_question=lambda: None)
    return dice.weigh(lambda: rule(dice))


def counted(pool, outcome):
    rolls = list(product(*(range(1, sides + 1) for sides in pool)))
    return {key: Fraction(ways, len(rolls)) for key, ways in Counter(map(outcome, rolls)).items()}


@pytest.mark.parametrize("mark", range(-1, 9))
def test_a_pool_against_a_mark(mark):
    def side(face):
        return (face > mark) - (face < mark)

    chances = weighed(lambda dice: side(dice.highest((4, 6), "")))
    assert chances == counted((4, 6), lambda faces: side(max(faces)))
    assert weighed(lambda dice: dice.compare_highest((4, 6), "", mark).sign) == chances


def test_bands_of_a_total():
    chances = weighed(lambda dice: dice.band((6, 6), "", (7, 10)))
    assert chances == {(0, None): Fraction(15, 36), (1, None): Fraction(15, 36), (2, None): Fraction(6, 36)}


def test_the_first_pool_among_others():
    def standing(faces):
        first, others = faces[0], [max(faces[1:3]), faces[3]]
        return first, max(first, *others), others.count(first) if first >= max(others) else 0

    chances = weighed(lambda dice: dice.rank_highest([(4,), (2, 3), (5,)], "abc")[:3])
    assert chances == counted((4, 2, 3, 5), standing)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (lambda dice: dice.total((6, 6), ""), sum),
        (lambda dice: dice.highest((6, 6), ""), max),
        (lambda dice: (dice.highest((6,), "a"), dice.highest((6,), "b")), tuple),
    ],
)
def test_a_question_that_returns_a_number_gives_the_true_one(question, answer):
    assert weighed(question) == counted((6, 6), answer)


def test_a_question_that_depends_on_an_earlier_answer():
    chances = weighed(lambda dice: dice.total((3, 4), "") if dice.highest((2, 4), "") > 2 else 0)
    assert chances == counted((2, 4, 3, 4), lambda faces: sum(faces[2:]) if max(faces[:2]) > 2 else 0)


def test_each_run_is_paid_for():
    def rule(dice):
        return dice.face(6, "") + dice.face(1, "") + dice.face(4, "")

    budget = Budget(work=1000)
    weighed(rule, budget)
    assert budget.work == 1000 - 24 * 10
    with pytest.raises(Refusal, match="requestWork"):
        weighed(rule, Budget(work=239))


@pytest.mark.parametrize(("pool", "against"), [((4,), (10,)), ((10, 6), (4,)), ((4, 6), (6, 8))])
def test_two_pools_compare_as_all_their_faces_do(pool, against):
    rolls = list(product(*(range(1, sides + 1) for sides in (*pool, *against))))
    margins = [max(faces[: len(pool)]) - max(faces[len(pool) :]) for faces in rolls]
    signs = Counter((margin > 0) - (margin < 0) for margin in margins)
    chances = {sign: Fraction(ways, len(rolls)) for sign, ways in signs.items()}
    assert weighed(lambda dice: dice.compare_pools(pool, against)) == chances

"""`diceOdds` against brute force through `diceRoll`, against icepool, and against its budget."""

from collections import defaultdict
from fractions import Fraction
from itertools import product
from math import comb, gcd, prod

import icepool
import pytest
from hypothesis import assume, given, settings
from icepool import d

from rulekeeper.dice.notation import parse
from rulekeeper.dice.notation.bounds import bounds_of
from rulekeeper.dice.notation.tree import pools_in
from rulekeeper.dice.odds import distributions
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.limits import Budget, TooHeavy
from rulekeeper.testing import brute_force, call, fractions, operation_at
from tests.support.notations import notations


def odds(text, **more):
    return call("dice/odds", {"notation": text, **more})["result"]


def totals(result):
    return fractions(result["distribution"], "value")


def chance(of):
    return Fraction(of["fraction"]) if of else 0


def rolled_totals(text, most_dice=12):
    return brute_force("dice/roll", {"notation": text}, lambda result: result["total"], most_dice)


def every_roll(text, faces=(), share=Fraction(1)):
    """Each result of the real action with its chance, where a zero divisor gives None."""
    try:
        yield call("dice/roll", {"notation": text, "faces": faces})["result"], share
    except Refusal as refusal:
        if refusal.code is ErrorCode.INVALID_NOTATION:
            yield None, share
            return
        sides = int(refusal.message.partition("and a d")[2].split()[0])
        for face in range(1, sides + 1):
            yield from every_roll(text, (*faces, face), share / sides)


@settings(max_examples=120)
@given(notations(rerolls="||||ro1|ro>1", explosions="||||!o|!o<2", terms=3))
def test_any_roll_that_ends_matches_brute_force(text):
    try:
        pools = list(pools_in(parse(text).expression))
        result = odds(text)
    except Refusal as refusal:
        assume(refusal.code is not ErrorCode.INVALID_NOTATION)
        raise
    assume(prod(p.sides ** (p.size * (1 + bool(p.reroll) + bool(p.explode))) for p in pools) <= 750)
    expected, passing = defaultdict(Fraction), 0
    for rolled, share in every_roll(text):
        expected[rolled and rolled["total"]] += share
        passing += share * bool(rolled and rolled["success"])
    assert chance(result["zeroDivisor"]) == expected.pop(None, 0)
    assert totals(result) == expected
    assert chance(result["success"]) == passing
    assert result["mean"] == float(sum(total * p for total, p in expected.items()) / sum(expected.values()))


@settings(max_examples=150)
@given(notations())
def test_the_chances_of_any_roll_add_up_to_one_within_its_bounds(text):
    try:
        result = odds(text, explosionDepth=2)
    except Refusal as refusal:
        assume(refusal.code is not ErrorCode.INVALID_NOTATION)
        raise
    chances, (lowest, highest) = totals(result), bounds_of(parse(text).expression)
    left_out = chance(result["cut"] and result["cut"]["chance"]) + chance(result["zeroDivisor"])
    assert sum(chances.values()) + left_out == 1
    assert lowest <= min(chances) <= max(chances) <= highest
    assert result["zeroDivisor"] is None or "/" in text


@pytest.mark.parametrize(
    "text",
    [
        "4d6kh3",
        "5d4dl1dh1",
        "3d4ro1kl2",
        "2d3ro1!okh2",
        "3d3!odl2",
        "{d4,d6,d8}kh2",
        "{2d3,2d3,d6-3}dh1",
        "4d4kh3cs=2",
    ],
)
def test_keeping_matches_brute_force(text):
    assert totals(odds(text)) == rolled_totals(text)


@pytest.mark.parametrize(
    "text",
    [
        "1d4!",
        "1d4!>=3",
        "1dFe=-1",
        "1d4!kh2",
        "1d4!>=3dl1",
        "1d4!cs>=3",
        "1d3!kh0",
        "1d4!!",
        "1d4!!>=3mi2ma9",
        "1d4!!cs>=6df=1",
        "1d4!p",
        "1d4!p>=3kh2",
        "1d4!pmi2dl1",
        "1d4!pcs>=3df<1",
        "1dF!p",
    ],
)
def test_a_cut_explosion_matches_brute_force_cut_at_the_same_depth(text):
    result, expected = odds(text, explosionDepth=3), rolled_totals(text, most_dice=4)
    assert chance(result["cut"]["chance"]) == expected.pop(None)
    assert totals(result) == expected


@pytest.mark.parametrize(
    "text",
    [
        "2d4rr1",
        "2d4rr2kh1",
        "2d4!kh3",
        "2d4!dl1",
        "2d4!kl1",
        "1d4rr1!",
        "2d4!-1d2",
        "1d4rr1!!",
        "1d4ro1!p",
    ],
)
def test_a_roll_with_no_last_die_is_within_what_brute_force_left_unfinished(text):
    chances, expected = totals(odds(text)), rolled_totals(text, most_dice=7)
    unfinished = expected.pop(None)
    assert unfinished < Fraction(1, 50)
    assert all(0 <= chances[total] - share <= unfinished for total, share in expected.items())


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("40d6", lambda: 40 @ d(6)),
        ("20d20kh10", lambda: d(20).highest(20, 10)),
        ("15d12kl9", lambda: d(12).lowest(15, 9)),
        ("9d8rr<3dl1", lambda: (d(6) + 2).highest(9, 8)),
        ("7dFdh2", lambda: (d(3) - 2).lowest(7, 5)),
        ("9d10dl2dh3", lambda: d(10).pool(9)[2:-3].sum()),
        ("12d6rr3", lambda: 12 @ d(6).reroll([3], depth="inf")),
        ("8d6ro<3kh5", lambda: d(6).reroll([1, 2], depth=1).highest(8, 5)),
        ("5d10!o>=9", lambda: 5 @ d(10).explode([9, 10], depth=1)),
        ("30d10cs>=8", lambda: 30 @ d(10).map(lambda face: int(face >= 8))),
        (
            "{2d6ro1,d12,d12,d20-5}dl1dh1",
            lambda: icepool.Pool([2 @ d(6).reroll([1], depth=1), d(12), d(12), d(20) - 5])[1:-1].sum(),
        ),
        ("8d6mi2", lambda: 8 @ d(6).clip(2, 6)),
        ("6d10ro1mi3ma8kh3", lambda: d(10).reroll([1], depth=1).clip(3, 8).highest(6, 3)),
        ("12d10cs>=8df=1", lambda: 12 @ d(10).map(lambda face: (face >= 8) - (face == 1))),
        (
            "max(1,2d6-1d8)+min(1d20,3d6,9)",
            lambda: icepool.highest(1, 2 @ d(6) - d(8)) + icepool.lowest(d(20), 3 @ d(6), 9),
        ),
        ("6 4d6k3", lambda: 6 @ d(6).highest(4, 3)),
        ("1d20+5; 2 2d6; 1d20+5", lambda: 2 @ (d(20) + 5) + 4 @ d(6)),
        ("10dF", lambda: 10 @ (d(3) - 2)),
        ("20d10-20d8", lambda: 20 @ d(10) - 20 @ d(8)),
        ("(3d6-10)*1d8/1d4", lambda: (3 @ d(6) - 10) * d(8) // d(4)),
        (
            "{d4,d6,d8,d10,d12,2d6}kh3",
            lambda: icepool.highest(d(4), d(6), d(8), d(10), d(12), 2 @ d(6), keep=3),
        ),
    ],
)
def test_odds_match_icepool(text, die):
    expected, result = die(), odds(text)
    assert totals(result) == dict(zip(expected.outcomes(), expected.probabilities(), strict=True))
    assert result["mean"] == float(expected.mean())


def one_die(sides, depth):
    """Each row of faces that a die which explodes on its top face can show within the depth."""
    return [(sides,) * added + (last,) for added in range(depth + 1) for last in range(1, sides)]


@pytest.mark.parametrize("depth", [0, 1, 2])
@pytest.mark.parametrize(
    "text", ["3d3!!kh2", "3d3!!mi2dh1cs>=4df=2", "3d3!p", "3d3!pkh2", "3d3!pmi1dl2", "3d3!pkl3cs>1df=0"]
)
def test_several_dice_that_compound_or_penetrate_match_every_roll_within_the_depth(text, depth):
    expected = defaultdict(Fraction)
    for rows in product(one_die(3, depth), repeat=3):
        faces = [row[turn] for turn in range(depth + 1) for row in rows if turn < len(row)]
        total = call("dice/roll", {"notation": text, "faces": faces})["result"]["total"]
        expected[total] += Fraction(1, 3 ** len(faces))
    result = odds(text, explosionDepth=depth)
    assert totals(result) == expected
    assert chance(result["cut"]["chance"]) == 1 - sum(expected.values())


def test_compounded_dice_match_icepool_below_the_cut():
    expected = d(10).explode(depth=10).highest(6, 3)
    chances = totals(odds("6d10!!kh3"))
    assert all(chances[total] == expected.probability(total) for total in range(3, 100))


@pytest.mark.parametrize("text", ["2 1d4+1>=4", "1d4>2; 1d3; 4/(1d3-1)=2", "2 1d2; 2d2kh1<2"])
def test_several_rolls_match_brute_force(text):
    result, rolls = odds(text), list(every_roll(text))
    expected = defaultdict(Fraction)
    for rolled, share in rolls:
        expected[rolled and rolled["total"]] += share
    assert chance(result["zeroDivisor"]) == expected.pop(None, 0)
    assert totals(result) == expected
    assert chance(result["success"]) == sum(share for rolled, share in rolls if rolled and rolled["success"])


def test_each_repeat_may_pass_the_depth():
    assert chance(odds("3 1d2!", explosionDepth=1)["cut"]["chance"]) == 1 - Fraction(3, 4) ** 3


def test_open_ended_explosions_match_icepool_below_the_cut():
    expected = 3 @ d(6).explode(depth=10)
    chances = totals(odds("3d6!"))
    assert all(chances[total] == expected.probability(total) for total in range(3, 66))


def test_100d100_is_answered_in_lowest_terms():
    result = odds("100d100")
    rows = [tuple(map(int, row["chance"]["fraction"].split("/"))) for row in result["distribution"]]
    assert (len(rows), result["mean"]) == (9901, 5050)
    assert rows[:2] == [(1, 100**100), (1, 100**99)]
    assert {gcd(*row) for row in rows} == {1}
    assert sum(ways * (100**100 // out_of) for ways, out_of in rows) == 100**100


def test_a_large_pool_that_keeps_half_is_answered():
    """The highest 500 of 1,000 coins are all 2s unless fewer than 500 coins show a 2."""
    short = sum(comb(1000, twos) for twos in range(500))
    assert totals(odds("1000d2kh500"))[1000] == 1 - Fraction(short, 2**1000)


def test_the_best_half_of_100d100_is_answered():
    chances, out_of = totals(odds("100d100kh50")), 100**100
    assert sum(chances.values()) == 1
    assert (chances[50], chances[51]) == (Fraction(1, out_of), Fraction(100, out_of))
    assert chances[5000] == Fraction(sum(comb(100, n) * 99 ** (100 - n) for n in range(50, 101)), out_of)


def test_a_fraction_may_be_nearly_as_long_as_python_will_write():
    assert totals(odds("660d1000000cs=1"))[660] == Fraction(1, 10**3960)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("1d1000000", "oddsSize"),
        ("1000d1000", "oddsSize"),
        ("1000d1000000cs=1", "oddsDigits"),
        ("100d100dl25dh25", "requestWork"),
        ("600d30kh590", "oddsSize"),
        ("1d20000/1d20000", "requestWork"),
        ("{" + ",".join(f"d{sides}" for sides in range(2, 40)) + "}dl1", "oddsSize"),
        ("300d2!kh1", "oddsParts"),
        ("1d6!*100000000", "notationValue"),
    ],
)
def test_what_is_too_costly_is_refused_before_any_of_it_is_computed(text, limit, monkeypatch):
    monkeypatch.setattr(distributions.Distribution, "__new__", None)
    with pytest.raises(Refusal, match=limit) as caught:
        odds(text)
    assert (caught.value.code, caught.value.field) == (ErrorCode.LIMIT_EXCEEDED, "notation")


def test_odds_draw_on_the_requests_budget_and_heavy_ones_ask_to_be_moved():
    operation, budget = operation_at("dice/odds"), Budget(light_work=10_000)
    operation.answer(operation.parse({"notation": "4d6kh3"}), budget)
    assert 0 < budget.light_work < 10_000
    with pytest.raises(TooHeavy):
        operation.answer(operation.parse({"notation": "100d100"}), budget)
    with pytest.raises(Refusal, match="requestWork"):
        operation.answer(operation.parse({"notation": "100d100+1d20000/1d20000"}), budget)


def test_a_divisor_that_is_zero_in_every_case_followed_is_refused():
    with pytest.raises(Refusal, match="zero") as caught:
        odds("1/(1d6!/100)")
    assert caught.value.position == 1

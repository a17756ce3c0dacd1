"""Reading texts: whatever is typed is read as it was meant, or refused with a place and a way out."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from rulekeeper.dice import RolledDice, SeededFaces
from rulekeeper.dice.notation import evaluate, parse
from rulekeeper.dice.notation.bounds import bounds_of
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.limits import Budget
from tests.support.notations import notations

PIECES = (
    "d d 1 2 6 20 0 % F k kh dl ! o e r ro rr cs < > = + - * / x ( ) { } , [ ] b[ "
    "# fire ; mi max( df p t7 f1 km adv plus drop lowest ２ − ≥ ² İ 99999"
)
SCRAPS = st.lists(st.sampled_from([*PIECES.split(), " ", " ", "\n"]), max_size=12).map("".join)


def refusal_of(text, **options):
    with pytest.raises(Refusal) as caught:
        parse(text, **options)
    return caught.value


def parsed_or_skipped(text):
    try:
        return parse(text)
    except Refusal:
        return assume(False)


@settings(max_examples=500)
@given(st.one_of(st.text(), SCRAPS, SCRAPS.map("2d6".__add__), st.tuples(notations(), SCRAPS).map("".join)))
def test_no_text_crashes_the_parser_or_the_roll(text):
    refusal = None
    try:
        roll = parse(text)
        total = evaluate(roll, RolledDice(SeededFaces(""), Budget())).total
    except Refusal as caught:
        refusal = caught
    if refusal is None:
        lowest, highest = bounds_of(roll.expression)
        assert lowest <= total <= highest
        assert parse(roll.canonical).expression == roll.expression
    elif refusal.code is not ErrorCode.LIMIT_EXCEEDED:
        assert (refusal.code, refusal.field) == (ErrorCode.INVALID_NOTATION, "notation")
        assert 0 <= refusal.position <= len(text)
        assert refusal.suggestion


@settings(max_examples=150)
@given(notations())
def test_the_canonical_form_reads_back_as_the_same_roll(text):
    roll = parsed_or_skipped(text)
    again = parse(roll.canonical)
    assert (again.expression, again.test, again.canonical) == (roll.expression, roll.test, roll.canonical)


@given(notations())
def test_capitals_and_full_width_characters_make_no_difference(text):
    text = text.replace("[fire]", "")
    wide = "".join(chr(ord(character) + 0xFEE0) for character in text.upper())
    assert parsed_or_skipped(text).canonical == parse(f"\ufeff\u3000{wide}\r\n").canonical


@pytest.mark.parametrize(
    ("text", "canonical", "comment"),
    [
        ("4 d 6 kh 3", "4d6kh3", None),
        ("4d6 d1", "4d6dl1", None),
        ("4 d F", "4dF", None),
        ("3d6 ! >= 5", "3d6!>=5", None),
        ("3d6 ! o", "3d6!o", None),
        ("5d10 cs ≥ 8", "5d10cs>=8", None),
        ("2d6 ro 1 x 3", "2d6ro1*3", None),
        ("1d6 \u04452", "1d6*2", None),
        ("2 x d6", "2*1d6", None),
        ("1 + B [ 2D10 ]", "1+2d10kh1", None),
        ("1d20\u00a0–\u200b1", "1d20-1", None),
        ("1d20--+5", "1d20--5", None),
        ("1d6!6", "1d6e6", None),
        ("1d6e>=5", "1d6!>=5", None),
        ("1dFro=-1", "1dFro=-1", None),
        ("1d20==20", "1d20=20", None),
        ("1d8 [ Cold #2 ] ouch", "1d8[Cold #2]", "ouch"),
        ("1d20 damage", "1d20", "damage"),
        ("1d20 Kill it", "1d20", "Kill it"),
        ("1d20 xbow", "1d20", "xbow"),
        ("1d20 de ataque", "1d20", "de ataque"),
        ("1d20+3 vs DC 15, 3/4 cover", "1d20+3", "vs DC 15, 3/4 cover"),
        ("２ｄ６　攻撃！", "2d6", "攻撃！"),
        ("1d20#+1d4 if blessed", "1d20", "+1d4 if blessed"),
        ("1d20 # ", "1d20", None),
        ("2d6 min2", "2d6mi2", None),
        ("4d6kh3 MAX5 mi2", "4d6mi2ma5kh3", None),
        ("1d8x", "1d8!", None),
        ("1d6xo+1d8x[fire]", "1d6!o+1d8![fire]", None),
        ("5d10cs>=8x=10", "5d10e10cs>=8", None),
        ("4d6xdl1", "4d6!dl1", None),
        ("1d6xd6x(2)x{3}xb[2d4]", "1d6*1d6*(2)*{3}*2d4kh1", None),
        ("2x-3", "2*-3", None),
        ("5d10 cs>=8 df 1", "5d10cs>=8df=1", None),
        ("1d6!ro1>=4", "(1d6ro1!)>=4", None),
        ("2 x min (d6, d8) fire", "2*{1d6,1d8}kl1", "fire"),
        (" floor(1d6/2)", "(1d6/2)", None),
        ("1d20 max (with bless)", "1d20", "max (with bless)"),
        ("1d20; attack", "1d20", "attack"),
        ("1d20 d'attaque", "1d20", "d'attaque"),
        ("1d20 x-ray vision", "1d20", "x-ray vision"),
        ("1d20 e.g. a lock", "1d20", "e.g. a lock"),
        ("1d20 e ataque", "1d20", "e ataque"),
        ("2d20 kh-d4", "2d20kh1-1d4", None),
        ("2d20 kh-b[2d4]", "2d20kh1-2d4kh1", None),
        ("1d6\u2716\ufe0f2\u27951", "1d6*2+1", None),
    ],
)
def test_a_roll_is_read_as_it_was_meant(text, canonical, comment):
    roll = parse(text)
    assert (roll.canonical, roll.comment) == (canonical, comment)


@pytest.mark.parametrize(
    ("text", "position", "suggested"),
    [
        ("2d6+3 2nd attack", 6, ["#"]),
        ("1d8 slashing + 1d6 fire", 13, ["1d8[slashing]", "#"]),
        ("1d20 attack −2", 12, ["#"]),
        ("1d20 attack >= 15", 12, ["#"]),
        ("1d20 and d4", 9, ["#"]),
        ("4d6 strength kh3", 13, ["#"]),
        ("2d6r1", 3, ["ro1", "rr1"]),
        ("2d6 r<3", 4, ["ro<3", "rr<3"]),
        ("2d6r", 3, ["ro1", "rr1"]),
        ("2d6 d8", 4, ["+d8", "dl8"]),
        ("1d8 1d6", 4, ["1d8+1d6"]),
        ("1d2 0", 4, ["operator"]),
        ("2 x", 3, ["number or dice"]),
        ("1d6 ½", 4, ["operator"]),
        ("1d6*1.5", 5, ["whole numbers"]),
        ("2(1d6)", 1, ["2*("]),
        ("(1d6", 4, ["parenthesis"]),
        ("1d", 2, ["sides"]),
        ("1d20=>5", 5, [">="]),
        ("1d20>=10+2", 8, ["single number"]),
        ("b[2d6+1]", 5, ["b[2d10]+3"]),
        ("1d8[fire", 3, ["1d8[fire]"]),
        ("\u3000２ｄ６＋？", 5, ["number or dice"]),
        ("# only words", 0, ["2d6+3"]),
        ("/roll 1d20+5", 0, ["no command"]),
        ("!r 1d20", 0, ["no command"]),
        ("[[1d20+5]]", 0, ["alone"]),
        ("7 (2d6 + 3)", 2, ["average"]),
        ("1d20+@abilities.str.mod", 5, ["number itself"]),
        ("(1d6,1d8)kh1", 4, ["{1d6,1d8}kh1"]),
        ("2d6 fire min2", 9, ["#"]),
        ("1,000d6", 1, ["no separators"]),
        ("2d20 kh-STR", 8, ["number or dice"]),
        ("1d6x+2", 3, ["1d6!+2", "*"]),
        ("-1d6 x -2", 5, ["1d6!-2", "*"]),
        ("1d8x >= 4", 5, ["(1d8!)>=4"]),
        ("1d20 attack >= 15", 12, ["after the whole roll"]),
        ("1d6mi2ro1", 6, ["4d6ro1mi2"]),
        ("1d6mi2mi3", 6, ["once"]),
        ("1d6mi5ma2", 6, ["mi2ma5"]),
        ("5d6cs>3mi2", 7, ["cs last"]),
        ("1d4-2min1", 5, ["max(1,1d4-2)"]),
        ("max(2d6)", 0, ["2d6kh1"]),
        ("floor(1,2)", 0, ["floor(1d6/2)"]),
        ("1d20+5kh1", 6, ["2d20kh1+5"]),
        ("6 4d6k3", 0, ["one roll"]),
        ("1d20; 2d6", 4, ["one roll"]),
    ],
)
def test_a_refusal_gives_the_place_and_a_way_out(text, position, suggested):
    refusal = refusal_of(text, field="damage")
    assert (refusal.code, refusal.field, refusal.position) == (ErrorCode.INVALID_NOTATION, "damage", position)
    assert [part for part in suggested if part not in refusal.suggestion] == []


@pytest.mark.parametrize(
    ("text", "suggested"),
    [
        ("4d6k>3", "cs"),
        ("1d20cs>19+5", "leave cs out"),
        ("2d6d8", "2d6+d8"),
        ("d66", "d6*10+d6"),
        ("2d66", "2 1d6*10+1d6"),
        ("10d10>=8", "10d10cs>=8"),
    ],
)
def test_a_roll_that_looks_meant_another_way_has_a_warning(text, suggested):
    (warning,) = parse(text).warnings
    assert suggested in warning


@pytest.mark.parametrize(
    "text",
    [
        "1d20 # adv",
        "2d20kh1+5 advantage",
        "1d20 disarm",
        "2d20kh>=15",
        "11d10cs>7",
        "0d6",
        "1+2",
        "d660",
        "d100x5",
        "3d6x5>=50",
        "1d10×10",
        "5d10cs>=8>=3",
        "3d20kh1+5>=15",
        "1d6[ouch !]",
        "2d6ro<3",
    ],
)
def test_a_plain_roll_has_no_warning(text):
    assert parse(text).warnings == ()


@pytest.mark.parametrize(
    ("text", "bounds"),
    [
        ("b[2d10]+3", (4, 13)),
        ("4dF", (-4, 4)),
        ("1d6-1d8", (-7, 5)),
        ("2d6rr<3", (6, 12)),
        ("3d6!o", (3, 36)),
        ("1d6!", (1, 6000)),
        ("{d4+10,d6,d20}kh2", (12, 34)),
        ("5d10cs>=8", (0, 5)),
        ("3d6mi2ma5", (6, 15)),
        ("5d10cs>=8df=1", (-5, 5)),
        ("2d6!!ma20", (2, 40)),
        ("max(1,1d4-2)", (1, 2)),
        ("12/(1d5-3)", (-12, 12)),
    ],
)
def test_bounds(text, bounds):
    assert bounds_of(parse(text).expression) == bounds


@pytest.mark.parametrize(
    ("text", "total"), [("1+" * 499 + "1 ", 500), ("-" * 999 + "1", -1)], ids=["sum", "signs"]
)
def test_the_longest_texts_are_read_and_one_more_character_is_not(text, total):
    assert bounds_of(parse(text).expression) == (total, total)
    assert "notationCharacters" in refusal_of(text + " ").message


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("(" * 499 + "1" + ")" * 499, ErrorCode.LIMIT_EXCEEDED),
        ("(" * 499 + "1" + ")" * 499 + "?", ErrorCode.INVALID_NOTATION),
        ("9" * 1000, ErrorCode.LIMIT_EXCEEDED),
    ],
    ids=["deep", "deep and wrong", "long number"],
)
def test_extreme_texts_are_refused(text, code):
    assert refusal_of(text).code is code

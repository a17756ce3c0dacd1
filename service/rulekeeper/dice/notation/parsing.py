"""Reading a text as a roll, or as several."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from lark import Token

from rulekeeper.dice.notation.bounds import bounds_of, check_sum
from rulekeeper.dice.notation.building import Builder
from rulekeeper.dice.notation.canonical import roll_text
from rulekeeper.dice.notation.comments import read_comment, refuse_bonus_alone
from rulekeeper.dice.notation.grammar import Syntax, position_of, syntax_tree
from rulekeeper.dice.notation.modifiers import condition
from rulekeeper.dice.notation.refusals import CHARACTERS, DICE, REPEATED, ROLLS, NamingField, invalid
from rulekeeper.dice.notation.text import normalize
from rulekeeper.dice.notation.tree import Condition, Node, pools_in
from rulekeeper.dice.notation.warnings import count_warning, reading_warnings
from rulekeeper.dice.notation.words import read_words, refuse_unclear_words

# A tree grows with its text, so these two bound the cache in bytes: a few megabytes at the very most.
_CACHED_ROLLS = 512
_CACHED_CHARACTERS = 48


@dataclass(frozen=True, slots=True)
class Roll:
    """One roll that has been read and checked."""

    field: str
    """The input that it came from, which refusals name."""
    expression: Node
    test: Condition | None
    comment: str | None
    canonical: str
    """Its standard spelling, without the comment."""
    warnings: tuple[str, ...]
    """The ways in which its text may have been meant differently."""


@dataclass(frozen=True, slots=True)
class Rolls:
    """All the rolls of a text such as `6 4d6k3` or `1d20+5; 2d6`. Most texts have one."""

    each: tuple[Roll, ...]
    """In order, with a repeated roll as often as it is rolled."""
    comment: str | None
    canonical: str
    warnings: tuple[str, ...]
    count_warnings: tuple[str, ...]
    """Those of the warnings that point from a test to `cs`."""
    has_words: bool
    """Whether words such as `adv` were read as a part of it."""


class _Part(NamedTuple):
    """What stands between two semicolons."""

    times: int
    expression: Node
    test: Condition | None
    canonical: str


def parse(text: str, field: str = "notation", *, percentile: bool = False, amount: bool = False) -> Roll:
    """Read a single roll, or refuse it with `INVALID_NOTATION` or `LIMIT_EXCEEDED`.

    With `percentile`, a d100 is two d10 and runs from 0 to 99. An `amount` needs no dice, as in `3 damage`.
    """
    read = read_cached if len(text) <= _CACHED_CHARACTERS else _read
    return read(text, field, percentile=percentile, amount=amount).each[0]


def parse_several(text: str, field: str = "notation") -> Rolls:
    """As `parse`, but the text may repeat a roll or list several."""
    return (read_cached if len(text) <= _CACHED_CHARACTERS else _read)(text, field, several=True)


def _read(
    text: str, field: str, *, percentile: bool = False, amount: bool = False, several: bool = False
) -> Rolls:
    with NamingField(field):
        CHARACTERS.check(len(text))
        with_words = normalize(text)
        normalized, end, advantages = read_words(with_words)
        syntax = syntax_tree(text, normalized, end)
        if not several:
            _refuse_several(syntax)
        builder = Builder(text, normalized, percentile, advantages)
        parts = [_part(builder, roll) for roll in syntax.children[::2]]
        pools = [pool for part in parts for pool in pools_in(part.expression)]
        comment = read_comment(text, normalized, end, pools)
        if not pools and not amount:
            refuse_bonus_alone(normalized[:end], normalized[end:])
        _check_limits(parts)
        bounds = [bounds_of(part.expression) for part in parts]
        if len(parts) > 1 or parts[0].times > 1:
            check_sum([part.expression for part in parts for _ in range(part.times)])

    pointers = [
        count_warning(part.expression, part.test, each) for part, each in zip(parts, bounds, strict=True)
    ]
    count_warnings = tuple(dict.fromkeys(filter(None, pointers)))
    others = reading_warnings(pools, normalized[:end], normalized[end:])
    warnings = (*dict.fromkeys(others), *count_warnings)
    rolls: list[Roll] = []
    for part in parts:
        rolls += [Roll(field, part.expression, part.test, comment, part.canonical, warnings)] * part.times
    canonical = "; ".join(map(_part_text, parts))
    return Rolls(tuple(rolls), comment, canonical, warnings, count_warnings, normalized != with_words)


def _refuse_several(syntax: Syntax) -> None:
    repeats: Token | None = syntax.children[0].children[0]
    if repeats or len(syntax.children) > 2:
        raise invalid(
            "This takes a single roll, not several.",
            position_of(repeats or syntax.children[1]),
            "Write one roll. To add dice together, join them with +, as in 1d8+1d6.",
        )


def _part(builder: Builder, roll: Syntax) -> _Part:
    repeats, total, tested = roll.children
    expression = builder.build(total)
    test = tested and condition(tested)
    if repeats and not (int(repeats) and any(pools_in(expression))):
        raise invalid(
            "A number and a space repeat a roll, which takes dice and at least one time.",
            position_of(repeats),
            "Write 6 4d6k3 for six rolls. Write a number without spaces, and start a comment with #.",
        )
    refuse_unclear_words(roll, expression, test, builder.advantages)
    return _Part(int(repeats or 1), expression, test, roll_text(expression, test))


def _part_text(part: _Part) -> str:
    return f"{part.times} {part.canonical}" if part.times > 1 else part.canonical


def _check_limits(parts: list[_Part]) -> None:
    ROLLS.check(sum(part.times for part in parts))
    REPEATED.check(sum((part.times - 1) * len(part.canonical) for part in parts))
    DICE.check(sum(part.times * pool.size for part in parts for pool in pools_in(part.expression)))


read_cached = lru_cache(_CACHED_ROLLS)(_read)

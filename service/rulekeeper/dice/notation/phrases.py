"""Phrases that ask for some dice to be kept: "with advantage", "drop the lowest two"."""

import re

from rulekeeper.dice.notation.canonical import keep_text
from rulekeeper.dice.notation.tree import Keep, Pool, Selection

_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_NUMBER = rf"(?:[0-9]{{1,4}}|{'|'.join(_NUMBERS)})\b"
_END = r"(?![^\W_]|[-'’][^\W\d_]{2})[,.:]?"

ADVANTAGE = re.compile(
    rf"""
    (?<!\bthe\ ) (?<!\ban\ ) (?<!\bno\ ) (?<!\bwithout\ ) (?<!\btake\ )
    \b (?:(?:with|at)\ +|w/\ *)? (?: adv(?:antage)? | (?P<worse>dis(?:adv(?:antage)?)?) ) {_END}
    """,
    re.VERBOSE,
)
KEEPING = re.compile(
    rf"""
    \b (?:(?:and|then)\ +)?
    (?: keep(?:ing)? | (?P<drops>drop(?:ping)?|discard(?:ing)?) | take(?=\ +(?:the\ +)?(?:high|low)e) )
    (?:\ +the)? (?=\ +(?:{_NUMBER}|(?:high|low)(?:est|er)?\b|best\b|worst\b|top\b))
    (?:\ +(?P<before>{_NUMBER}))?
    (?: \ + (?: (?P<high>high(?:est|er)?|best|top) | (?P<low>low(?:est|er)?|worst) )
        (?(before)|(?:\ +(?P<after>{_NUMBER}))?) )?
    (?:\ +(?:die|dice|rolls?|results?))? {_END}
    """,
    re.VERBOSE,
)


def advantage_in(words: re.Match[str]) -> Keep:
    """Which of two dice a match of `ADVANTAGE` keeps."""
    return Keep(drops=False, highest=not words["worse"], amount=1)


def keep_in(words: re.Match[str]) -> Keep:
    """What a match of `KEEPING` asks for. With a bare number the high dice stay, as in `k3` and `d1`."""
    number = words["before"] or words["after"] or "1"
    drops = bool(words["drops"])
    highest = bool(words["high"]) if drops else not words["low"]
    return Keep(drops, highest, int(number) if number.isdigit() else _NUMBERS.index(number) + 1)


def describes(keep: Keep, pool: Pool) -> bool:
    """Whether the dice already do this, as `4d6kh3` drops the lowest."""
    same_dice = pool.selection.ranks(pool.size) == Selection((keep,)).ranks(pool.size)
    return keep in pool.selection.keeps or (same_dice and bool(pool.selection.keeps))


def advice_on_advantage(keep: Keep) -> str:
    return (
        "The word is read right after a roll with one plain d20. Otherwise double the die and keep one, "
        f"as in 2d20{keep_text(keep)}, or roll the whole twice, as in {{2d6,2d6}}{keep_text(keep)}."
    )

"""Rolling a notation."""

from pydantic import Field

from rulekeeper.engine import Model, Rolling, Table, action
from rulekeeper.engine.notation import Rolls, StepKind, evaluate_several, parse_several
from rulekeeper.systems.notation.rules import rules

_ROLL_IN_SUMMARY = 200
_VERDICTS = {None: "Total", True: "Success", False: "Failure"}
_MARKS = {None: "", True: " (success)", False: " (failure)"}
_RULES: dict[StepKind, str] = {kind: getattr(rules, kind.name) for kind in StepKind}


class RollInput(Rolling):
    """A roll in dice notation."""

    notation: str = Field(max_length=100_000)
    """Such as `4d6kh3`, `6 4d6k3` or `1d20+5>=15 # attack`. Past 1,000 characters it is `LIMIT_EXCEEDED`."""


class RollResult(Model):
    """How a notation came out."""

    total: int
    """What the roll comes to. For several rolls, their sum."""
    success: bool | None
    """Whether the total passes the test, if the notation ends in one. For several, whether all pass."""
    comment: str | None
    """The comment as it was typed, if there was one."""
    canonical: str
    """The roll as it was read, in its standard spelling and without the comment."""
    warnings: tuple[str, ...]
    """The ways in which the text may have been meant differently, each with what to write instead."""
    totals: tuple[int, ...] = Field(default_factory=lambda result: (result["total"],))
    """What each roll comes to, for `6 4d6k3` or `1d20+5; 2d6`. Any other notation has one entry."""
    successes: tuple[bool | None, ...] = Field(default_factory=lambda result: (result["success"],))
    """For each of `totals`, whether it passes its test, or null if it has none."""


def read(table: Table, request: RollInput) -> Rolls:
    parsed = parse_several(request.notation)
    table.note(rules.WORDS if parsed.has_words else rules.READING, f"Read as {parsed.canonical}.")
    if parsed.comment:
        table.note(rules.COMMENT, f'"{parsed.comment}" is a comment, and changes nothing.')
    for warning in parsed.warnings:
        table.note(rules.COUNT if warning in parsed.count_warnings else rules.READING, warning)
    return parsed


def _outcome(totals: tuple[int, ...], successes: tuple[bool | None, ...]) -> str:
    if len(totals) == 1:
        return f"{_VERDICTS[successes[0]]}: {totals[0]}"
    each = [f"{total}{_MARKS[success]}" for total, success in zip(totals, successes, strict=True)]
    return f"Totals: {', '.join(each)} ({sum(totals)} in all)"


def _shortened(text: str) -> str:
    return text if len(text) <= _ROLL_IN_SUMMARY else text[:_ROLL_IN_SUMMARY] + "…"


@action(example={"notation": "4d6kh3+2"}, describe=lambda request: f"Roll {request.notation}")
def roll(table: Table, request: RollInput) -> RollResult:
    """Roll any dice notation.

    Faces: left to right. A term's first dice come first, then each reroll or added die in the order of the
    dice that caused them. A Fate die's 1, 2 and 3 mean -1, 0 and +1.
    """
    parsed = read(table, request)
    totals, successes, steps = evaluate_several(parsed, table.dice)
    for kind, text in steps:
        table.note(_RULES[kind], text)
    tested = [success for success in successes if success is not None]
    comment = f" ({_shortened(parsed.comment)})" if parsed.comment else ""
    headline = f"{_outcome(totals, successes)} on {_shortened(parsed.canonical)}{comment}."
    table.conclude(" ".join((headline, *parsed.warnings[:1])))
    return RollResult(
        total=sum(totals),
        success=all(tested) if tested else None,
        comment=parsed.comment,
        canonical=parsed.canonical,
        warnings=parsed.warnings,
        totals=totals,
        successes=successes,
    )

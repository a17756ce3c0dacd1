"""Dice notation: `parse` reads a text into a `Roll`, and `evaluate` rolls it."""

from rulekeeper.dice.notation.evaluation import (
    Evaluation,
    Evaluations,
    StepKind,
    evaluate,
    evaluate_several,
)
from rulekeeper.dice.notation.parsing import Roll, Rolls, parse, parse_several

__all__ = [
    "Evaluation",
    "Evaluations",
    "Roll",
    "Rolls",
    "StepKind",
    "evaluate",
    "evaluate_several",
    "parse",
    "parse_several",
]

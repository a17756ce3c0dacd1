"""Sheets that differ only in what is hidden."""

from contextlib import suppress
from enum import Enum

from pydantic import ValidationError

from rulekeeper.engine import Model, Sheet
from rulekeeper.engine.data.marks import SecretMark, marked_fields


def varied(value, chance, secret=False, hidden=False):
    """A model with some of its hidden figures changed."""
    if isinstance(value, tuple):
        if hidden and all(hasattr(item, "name") for item in value) and chance.random() < 0.6:
            # Where the rules fix a set of figures, only which name has which can vary.
            dealt = chance.sample(value, len(value))
            return tuple(other.but(name=item.name) for item, other in zip(value, dealt, strict=True))
        return tuple(varied(item, chance, secret, hidden) for item in value)
    if isinstance(value, Model):
        hidden = getattr(value, "hidden", hidden)
        marks = {name: mark for name, _, mark in marked_fields(type(value), SecretMark) if mark and hidden}
        for name, field in value:
            with suppress(ValidationError):
                changed = value.but(**{name: varied(field, chance, secret or name in marks, hidden)})
                if name in marks and marks[name].shows_zero and bool(field) != bool(getattr(changed, name)):
                    continue  # Players see whether there is any, so only the amount may differ.
                value = value if isinstance(value, Sheet) and any(changed.faults()) else changed
        return value
    if not secret or chance.random() < 0.4:
        return value
    if isinstance(value, Enum):
        return chance.choice(list(type(value)))
    if isinstance(value, bool):
        return not value
    return value + chance.choice([-2, -1, 1, 2, 4]) if isinstance(value, int) else value

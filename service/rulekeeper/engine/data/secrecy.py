"""A result or a sheet as players may see it."""

from rulekeeper.engine.data.marks import SecretMark, marked_fields
from rulekeeper.engine.data.models import Json, Model
from rulekeeper.engine.data.sheets import Concealable, Sheet


def public_json(model: Model, *, concealed: bool = False) -> Json:
    """The model's JSON with its secrets nulled.

    A `Secret` field follows the nearest sheet or `Concealable` around it. With none around it, as in a
    result, it follows `concealed`: whether the action involved anything hidden.
    """
    json = model.as_json()
    _withhold(model, json, concealed)
    return json


def _withhold(model: Model, json: Json, hidden: bool) -> None:
    kinds = type(model).__mro__  # `isinstance` on a model is slow when the answer is no.
    if Concealable in kinds or Sheet in kinds:
        hidden = Concealable in kinds and vars(model)["hidden"]
    for name, alias, mark in marked_fields(type(model), SecretMark):
        value = getattr(model, name)
        if mark and hidden and (value or not mark.shows_zero):
            json[alias] = None
        if not value or type(value) in (int, bool, str) or (mark and hidden):
            continue
        pairs = zip(value, json[alias], strict=True) if isinstance(value, tuple) else [(value, json[alias])]
        for item, item_json in pairs:
            if isinstance(item, Model):
                _withhold(item, item_json, hidden)

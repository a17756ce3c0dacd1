"""Reading JSON into a model, and saying what is wrong with it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeVar, get_args

import orjson
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from rulekeeper.engine.data.marks import SecretMark, marked_fields, model_in
from rulekeeper.engine.data.models import Model
from rulekeeper.engine.data.roles import Role, reference_to
from rulekeeper.engine.data.sheets import Sheet
from rulekeeper.engine.spelling import nearest
from rulekeeper.errors import ErrorCode, Refusal

M = TypeVar("M", bound=Model)
Path = tuple[int | str, ...]

MOST_ERRORS = 20
_MOST_ERRORS_READ = 5_000
"""Far more than the nulls of any real input. Reading errors costs many times what finding them does."""
_PLAIN_MESSAGES = {
    "extra_forbidden": "There is no such field",
    "int_type": "This must be a whole number",
    "int_from_float": "This must be a whole number",
    "missing": "This field is required",
    "string_pattern_mismatch": "The text is blank or not of the form that the schema gives",
}


def parse(model: type[M], data: Any, stored: Mapping[str, Sheet] | None = None) -> M:
    """Read decoded JSON strictly, except that null means absent and 3.0 means 3.

    `stored` holds the sheets that roles may name by id, and is None outside a session. What has been read
    already is passed on.
    """
    if type(data) is model:
        return data
    text = orjson.dumps(data)
    while True:
        try:
            parsed: M = model.__pydantic_validator__.validate_json(
                text, strict=True, by_name=False, context=stored
            )
        except ValidationError as failure:
            if (count := failure.error_count()) > _MOST_ERRORS_READ:
                message = f"The input breaks the schema in {count:,} places, which is too many to list."
                raise Refusal(ErrorCode.INVALID_INPUT, message) from None
            errors = failure.errors(include_url=False, include_input=False)
        else:
            return parsed
        # Mending after a failure keeps clean input free of a walk over every value.
        data = orjson.loads(text)
        _refuse_withheld(model, data, errors)
        if not [error for error in errors if _mend(data, error["loc"], error["type"])]:
            raise Refusal.of_all([_explain(model, data, error) for error in _causes(errors[:MOST_ERRORS])])
        text = orjson.dumps(data)


def parse_if_clean(model: type[M], text: bytes) -> M | None:
    """Read JSON text in one pass, outside a session. None if it needs `parse` to mend it or to explain."""
    try:
        parsed: M = model.__pydantic_validator__.validate_json(text, strict=True, by_name=False)
    except ValidationError:
        return None
    return parsed


def restore_nulls(model: type[Model], data: Any) -> None:
    """Put back the required nulls of a reply, which many clients leave out when they save one."""
    if isinstance(data, list):
        for item in data:
            restore_nulls(model, item)
    elif isinstance(data, dict):
        for name, field in model.model_fields.items():
            key = field.alias or name
            if key not in data and field.is_required() and type(None) in get_args(field.annotation):
                data[key] = None
            elif data.get(key) and (inner := model_in(field.annotation)):
                restore_nulls(inner, data[key])


def path_text(path: Path) -> str | None:
    """A path as clients see it: `character.sheet.traits[0].die`."""
    steps = (f"[{step}]" if isinstance(step, int) else f".{step[:100]}" for step in path)
    return "".join(steps).removeprefix(".") or None


def _at(data: Any, path: Path) -> Any:
    for step in path:
        data = data[step]
    return data


def _mend(data: Any, path: Path, kind: str) -> bool:
    if not path or kind in ("extra_forbidden", "missing"):
        return False
    try:
        data = _at(data, path[:-1])
        value = data[path[-1]]
    except (LookupError, TypeError):
        return False
    if value is None and isinstance(data, dict):
        del data[path[-1]]
        return True
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        data[path[-1]] = int(value)
        return True
    return False


def _causes(errors: list[ErrorDetails]) -> list[ErrorDetails]:
    """Without the "too short" that pydantic adds to a list whose items were refused."""
    holders = {error["loc"][:depth] for error in errors for depth in range(len(error["loc"]))}
    return [error for error in errors if error["type"] != "too_short" or error["loc"] not in holders]


def _explain(model: type[Model], data: Any, error: ErrorDetails) -> Refusal:
    path, kind, context = error["loc"], error["type"], error.get("ctx", {})
    message = (
        _PLAIN_MESSAGES.get(kind, error["msg"]).replace("Tuple", "The list").replace(" after validation", "")
    )
    suggestion = None
    if kind == "extra_forbidden":
        suggestion = nearest(str(path[-1]), _fields_at(model, path[:-1]))
    elif kind == "enum" and isinstance(given := _at(data, path), str):
        suggestion = nearest(given.replace(" ", "_"), re.findall(r"'(\w+)'", context["expected"]))
    elif kind == "alternatives":
        path = (*path, context["field"])
    field = path_text(path)
    code = ErrorCode.NOT_FOUND if kind == "not_found" else ErrorCode.INVALID_INPUT
    return Refusal(code, f"{field or 'The input'}: {message}.", field, suggestion=suggestion)


def _refuse_withheld(model: type[Model], data: Any, errors: list[ErrorDetails]) -> None:
    """The schemas let a secret be null, as players see it, but the rules cannot do without it."""
    # One null stands for all at its place in the model, however long the lists on the way.
    nulls: dict[Path, Path] = {}
    for error in errors:
        if (path := error["loc"]) and error["type"] not in ("missing", "extra_forbidden"):
            with suppress(LookupError, TypeError):
                if _at(data, path) is None:
                    nulls.setdefault(tuple(step for step in path if isinstance(step, str)), path)
    for path in nulls.values():
        holder = _model_at(model, path[:-1])
        for name, alias, mark in marked_fields(holder, SecretMark):
            if mark and alias == path[-1] and holder.model_fields[name].is_required():
                field = path_text(path)
                message = f"{field}: Give this figure. If it is hidden from you, name the sheet by its id."
                raise Refusal(ErrorCode.RULE_VIOLATION, message, field)


def _fields_at(model: type[Model], path: Path) -> list[str]:
    return [field.alias or name for name, field in _model_at(model, path).model_fields.items()]


def _model_at(model: type[Model], path: Path) -> type[Model]:
    for step in path:
        for name, alias, role in marked_fields(model, Role):
            if alias == step and role:
                model = reference_to(model_in(model.model_fields[name].annotation))
                break
        else:
            field = next((field for field in model.model_fields.values() if field.alias == step), None)
            model = (field and model_in(field.annotation)) or model
    return model

"""An operation's example as it is sent in a session: with ids where the stateless one has whole sheets."""

import re
from copy import deepcopy
from typing import Any

from rulekeeper.engine import Catalog, Json, Operation, Sheet
from rulekeeper.engine.data.marks import GmOnlyMark, marked
from rulekeeper.engine.data.roles import Role


def session_example(operation: Operation[Any, Any]) -> Json:
    """What a player who holds the sheets could send, unless the operation is the GM's."""
    example, _ = with_ids(operation, operation.example)
    if operation.gm_only:
        return example
    request = operation.parse(operation.example)
    within_sheets = tuple(f"{path}." for path, _, _ in marked(request, Role))
    for path, _, _ in marked(request, GmOnlyMark):
        if not path.startswith(within_sheets):
            # The items of a marked list go with it.
            holder, _, name = re.sub(r"\[\d+]$", "", path).rpartition(".")
            _at(example, holder).pop(name, None)
    return example


def example_sheets(catalog: Catalog, operation: Operation[Any, Any]) -> list[Json]:
    """The sheets that the session must hold for that example, each under its kind."""
    kinds = {type(sheet): kind for kind, sheet in catalog.sheets.items()}
    _, sheets = with_ids(operation, operation.example)
    return [{kinds[type(sheet)]: sheet.as_json()} for sheet in sheets.values()]


def with_ids(operation: Operation[Any, Any], data: Json) -> tuple[Json, dict[str, Sheet]]:
    """An input with each whole sheet replaced by an id, and those sheets by id."""
    data = deepcopy(data)
    sheets: dict[str, Sheet] = {}
    for path, _, sheet in marked(operation.parse(data), Role):
        sheet_id = sheet.id or "-".join(re.findall(r"\w+", sheet.name.lower()))[:40]
        if not sheet.id and (not sheet_id or sheet_id in sheets):
            sheet_id += str(len(sheets) + 1)
        sheets[sheet_id] = sheet.but(id=sheet_id)
        role = _at(data, path)
        role.clear()
        role["id"] = sheet_id
    return data, sheets


def _at(value: Any, path: str) -> Any:
    for step in re.findall(r"\w+", path):
        value = value[int(step) if step.isdecimal() else step]
    return value

"""Reading an operation's input in a session, which supplies the sheets and the house rules."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import orjson

from rulekeeper.engine import Json, Model, Operation, Sheet
from rulekeeper.engine.data.marks import EverySheetMark, marked_fields, model_in
from rulekeeper.engine.data.roles import Role, is_hidden
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.sessions import caps
from rulekeeper.sessions.play.state import parts
from rulekeeper.sessions.play.state.parts import Part
from rulekeeper.sessions.play.state.snapshot import Snapshot
from rulekeeper.sessions.play.views.filter import hidden_calculation


def named_sheets(operation: Operation[Any, Any], data: Any) -> list[str]:
    """The ids of the sheets that an input names. The input has not been checked yet."""
    if not isinstance(data, dict):
        return []
    kind: type[Model] = operation.input
    roles = [data.get(alias) for _, alias, _ in marked_fields(kind, Role)]
    ids = list(dict.fromkeys(_ids(roles)))
    caps.SHEETS.check(len(ids))
    return ids


def _ids(values: list[Any]) -> Iterator[str]:
    while values:
        value = values.pop()
        if isinstance(value, list):
            values += value
        elif isinstance(value, dict):
            if isinstance(value.get("id"), str):
                yield value["id"]
            elif value.get("sheet") is None:
                values += value.values()


class OperationCall(NamedTuple):
    """An operation, with its input as it was sent."""

    operation: Operation[Any, Any]
    data: Any
    sheet_ids: list[str]

    @staticmethod
    def of(operation: Operation[Any, Any], data: Any) -> "OperationCall":
        return OperationCall(operation, data, named_sheets(operation, data))

    def likely_parts(self) -> list[Part[Any]]:
        """What is worth loading before the operation is tried."""
        likely: list[Part[Any]] = [*map(parts.sheet, self.sheet_ids), *map(parts.stamp, self.sheet_ids)]
        if self.operation.creates:
            likely += parts.SHEET_IDS, parts.ROSTER
        return likely


def prepare_calculation(snapshot: Snapshot, call: OperationCall) -> tuple[Model, bool]:
    """The request of a calculation, and whether its answer must be fit for players."""
    snapshot.require_revision()
    request, stored = read_input(snapshot, call)
    public = not snapshot.seat.is_gm
    if public and any(map(is_hidden, stored.values())):
        raise hidden_calculation()
    return request, public


def read_input(snapshot: Snapshot, call: OperationCall) -> tuple[Model, dict[str, Sheet]]:
    """The request, and the stored sheets in it by id."""
    call = _with_every_sheet(snapshot, call)
    operation, data = call.operation, call.data
    stored = snapshot.sheets(call.sheet_ids)
    system = snapshot.models.catalog.systems[operation.system]
    if not (
        system.house_rules and issubclass(operation.input, system.house_rules) and isinstance(data, dict)
    ):
        return operation.parse(data, stored), stored

    chosen = snapshot.header.house_rules.get(system.wire_name()) or _usual(system.house_rules)
    rules = {name: value for name, value in chosen.items() if value is not None}
    request = operation.parse(data | {name: rules[name] for name in rules if data.get(name) is None}, stored)
    for name, value in rules.items():
        if data.get(name) not in (None, value):
            message = (
                f"This session's house rules set {name} to {orjson.dumps(value).decode()}. Leave it out."
            )
            raise Refusal(ErrorCode.RULE_VIOLATION, message, name)
    return request, stored


@cache
def _usual(house_rules: type[Model]) -> Json:
    return house_rules().as_json()


def _with_every_sheet(snapshot: Snapshot, call: OperationCall) -> OperationCall:
    """Fill in the lists that, when all are left empty, mean every sheet of their kind that is on stage."""
    kind: type[Model] = call.operation.input
    lists = [(name, alias) for name, alias, mark in marked_fields(kind, EverySheetMark) if mark]
    if (
        not lists
        or not isinstance(call.data, dict)
        or any(call.data.get(alias) not in (None, []) for _, alias in lists)
    ):
        return call
    data, on_stage = dict(call.data), snapshot.on_stage()
    for name, alias in lists:
        wanted = model_in(kind.model_fields[name].annotation)
        data[alias] = [{"id": sheet.id} for sheet in on_stage if type(sheet) is wanted]
    return OperationCall.of(call.operation, data)

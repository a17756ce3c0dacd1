"""OpenAPI links: how the reply of one session call feeds the next."""

from collections.abc import Iterator, Sequence

from rulekeeper.engine import Json

_BODY = "x-requestBody"
"""OpenAPI lets a link's `requestBody` be an object, but openapi-generator refuses a document with one."""
_NEW_SESSION: Json = {"parameters": {"id": "$response.body#/result/session/id"}}
_SAME_SESSION: Json = {"parameters": {"id": "$request.path.id"}}
_SHEET = {"sheetId": "$response.body#/result/sheetId"}
_SEAT = {"seatId": "$response.body#/result/seat/id"}
_HELD_SHEET = {"sheetId": "$response.body#/result/seat/holdings/0/sheetId"}
_GRANTED_SHEET = {"sheetId": "$request.body#/sheetId"}
_EVENT = {"number": "$response.body#/event/number"}
_REQUEST = {"requestId": "$response.body#/result/request/id"}

_NEED_ONLY_A_SESSION = {
    *("session", "sessionRenew", "sessionUpdate", "sessionClose", "sessionDelete", "sessionExport"),
    *("sessionEventPage", "sessionMoves", "secretRotate", "entropySet"),
    *("seatIssue", "sheetPut", "sceneStart", "notePost"),
}
_FLOWS: list[tuple[str, str, Json]] = [
    (
        "session",
        "sessionUpdate",
        {"parameters": {"id": "$request.path.id", "If-Match": '"{$response.body#/revision}"'}},
    ),
    ("sheetPut", "sheetDelete", {**_SAME_SESSION, _BODY: _SHEET}),
    ("sheetPut", "seatIssue", {**_SAME_SESSION, _BODY: {"role": "PLAYER", "holdings": [_SHEET]}}),
    ("seatIssue", "seatUpdate", {**_SAME_SESSION, _BODY: _SEAT}),
    ("seatIssue", "seatRevoke", {**_SAME_SESSION, _BODY: _SEAT}),
    ("seatIssue", "consentGrant", {**_SAME_SESSION, _BODY: _SEAT | _HELD_SHEET}),
    ("consentGrant", "consentWithdraw", {**_SAME_SESSION, _BODY: _SEAT | _GRANTED_SHEET}),
    ("sheetPut", "sheetStage", {**_SAME_SESSION, _BODY: _SHEET}),
    ("sheetDelete", "eventUndo", {**_SAME_SESSION, _BODY: _EVENT}),
    ("sheetPut", "rollRequest", {**_SAME_SESSION, _BODY: _SHEET}),
    ("rollRequest", "requestWithdraw", {**_SAME_SESSION, _BODY: _REQUEST}),
    ("sceneStart", "encounterEnd", _SAME_SESSION),
    ("sceneStart", "sessionMoves", _SAME_SESSION),
    ("sessionMoves", "movePlay", {**_SAME_SESSION, _BODY: {"moveId": "$response.body#/moves/0/id"}}),
    ("movePlay", "eventUndo", {**_SAME_SESSION, _BODY: _EVENT}),
    ("seatIssue", "inviteCreate", {**_SAME_SESSION, _BODY: _SEAT}),
    ("inviteCreate", "sessionJoin", {_BODY: {"code": "$response.body#/result/code"}}),
    ("sessionClose", "sessionExport", _SAME_SESSION),
    ("sessionExport", "sessionImport", {"requestBody": "$response.body"}),
]


def add_links(operations: Sequence[Json]) -> None:
    by_id = {operation["operationId"]: operation for operation in operations}
    for source, target, link in (*_from_a_new_session(operations), *_FLOWS):
        success = next(iter(by_id[source]["responses"].values()))
        success.setdefault("links", {})[target] = {"operationId": target, **link}


def _from_a_new_session(operations: Sequence[Json]) -> Iterator[tuple[str, str, Json]]:
    """To each call that needs no seat or sheet yet. The first of each game stands for the rest."""
    targets: dict[str, str] = {}
    for operation in operations:
        name, (tag,) = operation["operationId"], operation["tags"]
        if name in _NEED_ONLY_A_SESSION:
            targets[name] = name
        elif name.endswith("InSession"):
            targets.setdefault(tag, name)
    for target in targets.values():
        yield (
            "sessionCreate",
            target,
            {**_NEW_SESSION, "description": "Send `result.token` as the bearer token."},
        )
    yield "sessionImport", "session", _NEW_SESSION

"""Reading a request's body, and JSON, within limits."""

import io
from typing import Any

import orjson

from rulekeeper.api.http.problems import HttpRefusal
from rulekeeper.api.http.requests import HttpRequest
from rulekeeper.app.fairness.shares import Shares
from rulekeeper.encoding import as_utf8
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.limits import BODY_BYTES, Limit

HEAD_BYTES = Limit("headBytes", 64 * 1024, "bytes in the URL and headers of a request")
JSON_DEPTH = Limit("jsonDepth", 32, "levels of nesting in JSON")

COSTLY_BYTES = 32 * 1024
_COMPRESSIONS = (b"gzip", b"deflate", b"br", b"zstd")
_GZIP_START = b"\x1f\x8b"


async def read_body(request: HttpRequest, limit: Limit = BODY_BYTES, shares: Shares | None = None) -> bytes:
    """With `shares`, the client holds what has arrived of a large body until its request ends."""
    caller, declared = request.caller, request.headers.get(b"content-length", b"")
    size = int(declared) if declared.isdigit() else 0
    # Not a list to join, which would hold a large body twice and the event loop while it copied.
    body = io.BytesIO()
    while max(size, body.tell()) <= limit.value:
        message = await request.receive()
        if message["type"] == "http.disconnect":
            raise Refusal(ErrorCode.INVALID_INPUT, "The body was cut short.")
        piece: bytes = message.get("body", b"")
        if len(piece) == size <= COSTLY_BYTES and piece.startswith(b"{") and not message.get("more_body"):
            return piece  # Small, whole and plain, as nearly all are.
        written = body.write(piece)
        if COSTLY_BYTES < body.tell() <= COSTLY_BYTES + written:
            caller.usage.admit_costly_work()
        if shares and body.tell() > BODY_BYTES.value:
            caller.held.enter_context(shares.holding(caller.client.name, written))
        if not message.get("more_body") and body.tell() <= limit.value:
            return _whole_and_plain(request, body.getvalue(), size)
    raise HttpRefusal(413, limit.refusal())


def _whole_and_plain(request: HttpRequest, body: bytes, declared_size: int) -> bytes:
    """Plain uvicorn, as in an application that mounts ours, drops the body of a request with `Upgrade`."""
    headers = request.headers
    if len(body) < declared_size or (not body and b"upgrade" in headers and b"transfer-encoding" in headers):
        message = (
            "The body that the headers declare did not arrive. If the request has `Upgrade`, leave that out."
        )
        raise Refusal(ErrorCode.INVALID_INPUT, message)
    said_compressed = headers.get(b"content-encoding", b"").lower() in _COMPRESSIONS
    if body.startswith(_GZIP_START) or (said_compressed and body and b"{" not in body[:8]):
        message = "The body is compressed. Send it as plain JSON, with no Content-Encoding."
        raise Refusal(ErrorCode.INVALID_INPUT, message)
    return body


def decode_json(text: bytes, what: str = "The body") -> Any:
    try:
        text = as_utf8(text)
        data = orjson.loads(text)
    except UnicodeError:
        raise Refusal(ErrorCode.INVALID_INPUT, f"{what} is not JSON: it is not text.") from None
    except orjson.JSONDecodeError as error:
        if "depth" in error.msg or "recursion" in error.msg:
            raise JSON_DEPTH.refusal() from None
        if "UTF-8" in error.msg:
            raise Refusal(ErrorCode.INVALID_INPUT, f"{what} is not JSON: it is not text in UTF-8.") from None
        message = f"{what} is not JSON: {error.msg} at line {error.lineno}, column {error.colno}."
        raise Refusal(ErrorCode.INVALID_INPUT, message, position=error.pos) from None
    if text.count(b"{") + text.count(b"[") > JSON_DEPTH.value:
        _check_depth(data)
    return data


def _check_depth(data: Any) -> None:
    level = [data] if type(data) in (dict, list) else []
    for _ in range(JSON_DEPTH.value):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) is dict or type(child) is list
        ]
        if not level:
            return
    raise JSON_DEPTH.refusal()

"""Bodies, errors, caching and routing over REST."""

import codecs
import json

import pytest

ROLL = "/v1/dime-stories/roll"
HARD_ROLL = {"pool": [10, 6, 8], "difficulty": "HARD", "faces": [4, 2, 7]}
TEXT = json.dumps(HARD_ROLL)


def refusal(reply, status, code):
    problem = reply.json()
    assert (reply.status_code, problem["status"], problem["code"]) == (status, status, code), problem
    assert reply.headers["content-type"] == "application/problem+json"
    return problem


def test_a_roll_has_exactly_the_fields_of_the_contract(server):
    payload = server.http.post(ROLL, json=HARD_ROLL).json()
    assert set(payload) == {"result", "dice", "diceSource", "steps", "summary"}
    assert payload["summary"] == "Success: 7 beats Hard (5). d10 4, d6 2, d8 7"
    assert payload["dice"][0] == {"sides": 10, "face": 4, "kept": False, "label": "Pool"}


@pytest.mark.parametrize(
    "body",
    [
        codecs.BOM_UTF8 + TEXT.encode(),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-le"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        json.dumps(HARD_ROLL, indent="\t").replace("\n", "\r\n").encode(),
        json.dumps({**HARD_ROLL, "seed": None, "against": None, "tiesSucceed": None}).encode(),
        json.dumps({**HARD_ROLL, "pool": [10.0, 6, 8], "faces": [4, 2.0, 7]}).encode(),
    ],
    ids=["bom", "utf-16", "utf-16 unmarked", "utf-16-be", "crlf", "nulls", "floats"],
)
def test_json_as_programs_save_it_reads_the_same(server, body):
    assert server.http.post(ROLL, content=body).json() == server.http.post(ROLL, json=HARD_ROLL).json()


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"pool=6",
        TEXT.encode("utf-16")[:-1],
        b'{"pool": [6],}',
        b'{"seed": "\xff"}',
        b'{"seed": "\\ud800"}',
        b"NaN",
    ],
)
def test_a_body_that_is_not_json(server, body):
    assert "not JSON" in refusal(server.http.post(ROLL, content=body), 400, "INVALID_INPUT")["message"]


@pytest.mark.parametrize(
    ("change", "field", "suggestion"),
    [
        ({"dificulty": "HARD"}, "dificulty", "difficulty"),
        ({"ties_succeed": True}, "ties_succeed", "tiesSucceed"),
        ({"colour": None}, "colour", None),
        ({"difficulty": "hard"}, "difficulty", "HARD"),
        ({"difficulty": "Less than easy"}, "difficulty", "LESS_THAN_EASY"),
        ({"pool": [10, 7]}, "pool[1]", None),
        ({"pool": [None]}, "pool[0]", None),
        ({"pool": []}, "pool", None),
        ({"pool": None}, "pool", None),
        ({"faces": ["4"]}, "faces[0]", None),
        ({"faces": [True]}, "faces[0]", None),
        ({"faces": [1.5]}, "faces[0]", None),
        ({"faces": [10**30]}, "faces[0]", None),
        ({"seed": "x"}, "faces", None),
        ({"against": [6]}, "against", None),
    ],
)
def test_input_that_breaks_the_schema_names_its_field(server, change, field, suggestion):
    problem = refusal(server.http.post(ROLL, json={**HARD_ROLL, **change}), 400, "INVALID_INPUT")
    assert (problem["field"], problem["suggestion"]) == (field, suggestion)
    assert len(problem["errors"]) == 1


@pytest.mark.parametrize("body", [[], "roll", 3, None])
def test_the_body_must_be_an_object(server, body):
    refusal(server.http.post(ROLL, content=json.dumps(body)), 400, "INVALID_INPUT")


def test_errors_come_together_and_are_capped(server):
    problem = server.http.post(ROLL, json={"pool": [5], "difficulty": "SOFT"}).json()
    assert [error["field"] for error in problem["errors"]] == ["pool[0]", "difficulty"]
    many = server.http.post(ROLL, json={**HARD_ROLL, **{f"x{n}": 1 for n in range(5000)}}).json()
    assert len(many["errors"]) == 20
    countless = server.http.post(ROLL, json={**HARD_ROLL, "faces": [""] * 5001})
    assert "5,001 places" in refusal(countless, 400, "INVALID_INPUT")["message"]


@pytest.mark.parametrize(
    ("faces", "cause"), [([4, 2], "d8"), ([4, 7, 2], "1 to 6"), ([4, 2, 7, 1], "Too many")]
)
def test_faces_that_do_not_fit(server, faces, cause):
    assert (
        cause
        in refusal(server.http.post(ROLL, json={**HARD_ROLL, "faces": faces}), 422, "DICE_MISMATCH")[
            "message"
        ]
    )


def test_an_id_outside_a_session_says_to_send_the_sheet(server):
    problem = refusal(server.http.post("/v1/axe-not-axe/move", json={"dwarf": {"id": "a"}}), 404, "NOT_FOUND")
    assert problem["field"] == "dwarf"
    assert "send the sheet" in problem["message"]


def test_the_body_limit_holds_with_and_without_a_length(server):
    full = TEXT.encode().ljust(256 * 1024)
    assert server.http.post(ROLL, content=full).status_code == 200
    for body in (full + b" ", iter([full, b" "])):
        assert "262,144" in refusal(server.http.post(ROLL, content=body), 413, "LIMIT_EXCEEDED")["message"]


@pytest.mark.parametrize(
    ("depth", "status", "code"),
    [(32, 400, "INVALID_INPUT"), (33, 422, "LIMIT_EXCEEDED"), (100_000, 422, "LIMIT_EXCEEDED")],
)
def test_json_depth(server, depth, status, code):
    body = '{"x": [], "pool": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}"
    refusal(server.http.post(ROLL, content=body), status, code)


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        (b'"seed": "caf\\u00e9 \\ud83c\\udfb2"', 200),
        (b'"seed": "a", "seed": "b"', 200),
        (b'"seed": "a", "tiesSucceed": null', 200),
        (b'"faces": [4.0, 1e0]', 200),
        (b'"faces": [4, -0]', 422),
        (b'"faces": [4, NaN]', 400),
        (b'"faces": [4, 01]', 400),
        (b'"faces": [4, 1,]', 400),
        (b'"seed": "\\ud83c"', 400),
        (b'"seed": "\xff"', 400),
        (b'"seed": "a\nb"', 400),
    ],
)
def test_a_body_reads_the_same_whatever_its_size(server, fields, status):
    """A small one is first tried in one pass."""
    body = b'{"pool": [10, 6], "difficulty": "HARD", %s}' % fields
    small, large = (server.http.post(ROLL, content=each) for each in (body, body.ljust(40_000)))
    assert (small.status_code, large.status_code) == (status, status)
    assert {**small.json(), "requestId": ""} == {**large.json(), "requestId": ""}


def test_a_wrong_route_or_method_points_to_the_right_one(server):
    assert (
        refusal(server.http.post("/v1/dime-story/roll", json={}), 404, "NOT_FOUND")["suggestion"]
        == "dime-stories"
    )
    refusal(server.http.get("/v1"), 404, "NOT_FOUND")
    reply = server.http.get(ROLL)
    refusal(reply, 405, "INVALID_INPUT")
    assert reply.headers["allow"] == "POST"


def test_a_wrong_query_parameter_is_not_ignored(server):
    assert refusal(server.http.get("/v1/rules?serch=luck"), 400, "INVALID_INPUT")["suggestion"] == "search"
    refusal(server.http.get("/v1/rules?search=a&search=b"), 400, "INVALID_INPUT")
    assert (
        refusal(server.http.post(f"{ROLL}?seed=1", json=HARD_ROLL), 400, "INVALID_INPUT")["field"] == "seed"
    )


@pytest.mark.parametrize(
    "path", ["/v1/rules", "/v1/axe-not-axe/dwarf-example", "/openapi.json", "/graphql?query={rules{id}}"]
)
def test_a_lookup_is_not_sent_twice(server, path):
    tag = server.http.get(path).headers["etag"]
    again = server.http.get(path, headers={"If-None-Match": f'"other", {tag}'})
    assert (again.status_code, again.content, again.headers["etag"]) == (304, b"", tag)
    assert server.http.get(path, headers={"If-None-Match": '"other"'}).status_code == 200
    assert server.http.head(path).headers["etag"] == tag


def test_only_large_replies_are_gzipped_and_only_on_request(server):
    def encoding(path, accepted):
        return server.http.get(path, headers={"Accept-Encoding": accepted}).headers.get("content-encoding")

    assert encoding("/v1/rules", "br, gzip;q=0.5") == encoding("/openapi.json", "gzip") == "gzip"
    assert (
        encoding("/v1/rules", "identity")
        is encoding("/v1/rules", "gzip;q=0.0")
        is encoding("/healthz", "gzip")
        is None
    )
    assert "Accept-Encoding" in server.http.get("/v1/rules").headers["vary"]


def test_a_name_cannot_break_the_summary_into_lines(server):
    dwarf = {**server.http.get("/v1/axe-not-axe/dwarf-example").json(), "name": "Bru\r\nnna\u2028\u202e"}
    summary = server.http.post("/v1/axe-not-axe/move", json={"dwarf": {"sheet": dwarf}}).json()["summary"]
    assert "Bru nna" in summary
    assert summary.isprintable()

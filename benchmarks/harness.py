"""What the HTTP benchmarks share: a server pinned to one core, and wrk and Redis on another."""

import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import apsw
from graphql import build_schema

from rulekeeper.api.graphql.examples import example_document
from rulekeeper.systems import CATALOG
from tools.gate import records
from tools.harness.redis_servers import RedisServer
from tools.harness.server import Server, contract

HERE = Path(__file__).parent
ROLL = {"pool": [10, 6, 8], "difficulty": "HARD"}
ROLL_DOCUMENT = """mutation Roll($input: DimeStoriesRollInput!) {
  dimeStoriesRoll(input: $input) {
    result { score success } dice { sides face kept label } diceSource steps { rule text } summary
    userErrors { code message field }
  }
}"""
_TIRELESS = {"tier": 2, "speed": {"current": 12, "maximum": 12, "edge": 3}}
SERVE = (sys.executable, "-m", "rulekeeper", "serve")
SERVER_CORE, *OTHER_CORES = sorted(os.sched_getaffinity(0))


class Request(NamedTuple):
    path: str
    body: Any
    token: str = ""

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}


REST_ROLL = Request("/v1/dime-stories/roll", ROLL)
GRAPHQL_ROLL = Request("/graphql", {"query": ROLL_DOCUMENT, "variables": {"input": ROLL}})


class Measure(NamedTuple):
    requests: int
    rate: float
    p50: float
    p99: float


def pinned(*command: str, **settings: Any) -> Server:
    return Server(command=("taskset", "-c", str(SERVER_CORE), *command), **settings)


def leave_server_core() -> None:
    """Keep this process, and all that it starts unpinned, off the core that is measured."""
    if not OTHER_CORES:
        sys.exit("The benchmarks need two cores.")
    os.sched_setaffinity(0, OTHER_CORES)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(8192, most_files), most_files))


def rulekeeper(command: Sequence[str] = SERVE, **settings: Any) -> Server:
    """The service as it ships, but for the access log. The rate limiter is on, and out of reach."""
    usual = {"access_log": "false", "rate_limit": 10**9, "session_rate_limit": 10**9}
    return pinned(*command, **usual | settings)


@contextmanager
def service() -> Iterator[tuple[Server, RedisServer]]:
    leave_server_core()
    with RedisServer() as redis, rulekeeper(redis_url=redis.url) as server:
        yield server, redis


def processor_seconds(server: Server | RedisServer) -> float:
    """What all its threads have used, as the kernel counts it. Waiting for a core is left out."""
    threads = Path(f"/proc/{server.process.pid}/task").glob("*/schedstat")
    return sum(int(each.read_text().split()[0]) for each in threads) / 1e9


def used_bytes(store: Path) -> int:
    """The pages of an embedded store that are in use."""
    with closing(apsw.Connection(str(store), flags=apsw.SQLITE_OPEN_READONLY)) as db:
        return (db.pragma("page_count") - db.pragma("freelist_count")) * db.pragma("page_size")


def spread(ratios: Sequence[float]) -> str:
    return f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def send(server: Server, request: Request) -> Any:
    reply = (
        server.http.post(request.path, json=request.body, headers=request.headers).raise_for_status().json()
    )
    assert "errors" not in reply, reply
    assert not any(field.get("userErrors") for field in reply.get("data", {}).values()), reply
    return reply


def new_session(server: Server) -> tuple[str, str]:
    """The path of a session, and the GM's token."""
    result = send(server, Request("/v1/sessions", {}))["result"]
    return f"/v1/sessions/{result['session']['id']}", result["token"]


def session_roll(server: Server) -> Request:
    path, token = new_session(server)
    return Request(f"{path}/dime-stories/roll", ROLL, token)


def cypher_attack(server: Server) -> Request:
    """With every field of both sheets, as a client sends back what it was given."""
    sheets = {
        role: {"sheet": server.http.get(f"/v1/cypher/{role}-example").raise_for_status().json()}
        for role in ("character", "npc")
    }
    return Request("/v1/cypher/attack", {**CATALOG.operations["cypherAttack"].example, **sheets})


def cypher_attack_odds(server: Server) -> Request:
    return cypher_attack(server)._replace(path="/v1/cypher/attack-odds")


def session_attack(server: Server) -> Request:
    """That attack by a player, over GraphQL. Neither side runs out of points, so it can be repeated."""
    path, token = new_session(server)
    attack = cypher_attack(server).body
    for role, changes in (("character", _TIRELESS), ("npc", {"health": 1000, "maxHealth": 1000})):
        sheet = {**attack[role]["sheet"], "id": role, **changes}
        body = {"sheet": {f"cypher{role.title()}": sheet}}
        send(server, Request(f"{path}/sheet-put", body, token))
        attack[role] = {"id": role}
    seat = {"name": "Ana", "role": "PLAYER", "holdings": [{"sheetId": "character"}]}
    token = send(server, Request(f"{path}/seat-issue", seat, token))["result"]["token"]
    variables = {"input": attack, "session": {"id": path.rpartition("/")[2]}, "explain": True}
    return Request("/graphql", {"query": _attack_document(), "variables": variables}, token)


@cache
def _attack_document() -> str:
    """It selects the whole payload of release 1.0.0, and its steps under an `@include`."""
    schema = build_schema(records.load(records.RELEASES / "1.0.0").graphql)
    document = example_document(schema, contract().endpoints["cypherAttack"], ["input", "session"])
    assert document.count("steps {") == 1
    document = document.replace("$input:", "$explain: Boolean!, $input:")
    return document.replace("steps {", "steps @include(if: $explain) {")


def wrk(server: Server, requests: list[Request], seconds: int, connections: int = 32) -> Measure:
    """Fails unless every reply was a success."""
    send(server, requests[0])
    with tempfile.NamedTemporaryFile("w") as file:
        for each in requests:
            print(
                each.path, each.headers.get("Authorization", ""), json.dumps(each.body), sep="\t", file=file
            )
        file.flush()
        options = ["-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=30s", "-s", str(HERE / "wrk.lua")]
        output = subprocess.run(
            ["wrk", *options, server.url, "--", file.name], capture_output=True, check=True
        )
    figures = json.loads(output.stdout.splitlines()[-1])
    assert figures.pop("failed") == 0, output.stdout.decode()
    return Measure(**figures)

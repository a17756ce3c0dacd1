"""Requests in a second of a server's processor time, as shares of a bare Starlette route, in turns."""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack
from statistics import median

from benchmarks import harness
from benchmarks.harness import GRAPHQL_ROLL, REST_ROLL, ROLL, Request
from tools.harness.server import Server

BARE = "Bare Starlette"
SESSIONS = 64
"""Twice the requests in flight, so that a call seldom waits for another of its session."""
_UVICORN = (sys.executable, "-m", "uvicorn", "benchmarks.bare:app", "--no-access-log", "--no-server-header")
_NODE = harness.HERE / "node"


def measure(rounds: int, seconds: int) -> dict[str, list[float]]:
    with ExitStack() as stack:
        server, redis = stack.enter_context(harness.service())
        default = stack.enter_context(harness.rulekeeper(access_log="true"))
        bare = stack.enter_context(harness.pinned(*_UVICORN, "--no-proxy-headers"))
        yoga, mercurius, boardgame = (
            stack.enter_context(harness.pinned("env", "NODE_ENV=production", "node", f"{_NODE}/{name}.mjs"))
            for name in ("yoga", "mercurius", "boardgame")
        )

        def rate(server: Server, *requests: Request) -> float:
            return _rate(server, lambda: harness.wrk(server, list(requests), seconds).requests)

        def in_sessions(server: Server, request: Callable[[Server], Request]) -> float:
            requests = [request(server) for _ in range(SESSIONS)]
            for each in requests:
                harness.send(server, each)  # A first call reads what later ones remember.
            return rate(server, *requests)

        runs: dict[str, Callable[[], float]] = {
            BARE: lambda: rate(bare, Request("/roll", ROLL)),
            "The roll over REST": lambda: rate(server, REST_ROLL),
            "The same, with the access log on": lambda: rate(default, REST_ROLL),
            "The roll over GraphQL": lambda: rate(server, GRAPHQL_ROLL),
            "The same on Mercurius, with JIT": lambda: rate(mercurius, GRAPHQL_ROLL),
            "The same on GraphQL Yoga": lambda: rate(yoga, GRAPHQL_ROLL),
            "A Cypher attack on whole sheets": lambda: rate(server, harness.cypher_attack(server)),
            "Its odds": lambda: rate(server, harness.cypher_attack_odds(server)),
            "The attack in a session, over GraphQL": lambda: in_sessions(server, harness.session_attack),
            "The roll in a session": lambda: in_sessions(server, harness.session_roll),
            "The same in the embedded store": lambda: in_sessions(default, harness.session_roll),
            "A like move on boardgame.io": lambda: _rate(boardgame, lambda: _moves(boardgame, seconds)),
        }
        results = []
        for _ in range(rounds + 1):
            results.append({name: run() for name, run in runs.items()})
            redis.client.flushall()
        # GraphQL refuses a call with status 200, which wrk takes for a success.
        outcomes = set(re.findall(r'outcome="(\w+)"', server.http.get("/metrics").text))
        assert outcomes == {"OK"}, outcomes
    # The first round warms everything up, Node's compiler above all.
    return {name: [each[name] for each in results[1:]] for name in runs}


def _rate(server: Server, send: Callable[[], float]) -> float:
    """`send` gives the number of its requests."""
    before = harness.processor_seconds(server)
    return send() / (harness.processor_seconds(server) - before)


def _moves(server: Server, seconds: int) -> float:
    command = ["node", f"{_NODE}/boardgame-players.mjs", server.url, "32", str(seconds), json.dumps(ROLL)]
    return int(subprocess.check_output(command, timeout=seconds + 60))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=3)
    parser.add_argument("--quick", action="store_true", help="three rounds of one second")
    options = parser.parse_args()
    results = measure(3, 1) if options.quick else measure(options.rounds, options.seconds)

    print("| Path | Requests a second | Share of bare (range) |\n|---|---|---|")
    for name, rates in results.items():
        shares = [ours / bare for ours, bare in zip(rates, results[BARE], strict=True)]
        print(f"| {name} | {median(rates):,.0f} | {harness.spread(shares)} |")


if __name__ == "__main__":
    main()

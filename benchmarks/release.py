"""The processor time of single calls, as a share of the last release's.

The two servers share one core and are loaded at the same time, so that a drift in its speed meets both alike.
"""

import argparse
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import median

from benchmarks import harness
from benchmarks.harness import GRAPHQL_ROLL, REST_ROLL, Request
from benchmarks.throughput import SESSIONS
from tools.harness.redis_servers import RedisServer
from tools.harness.release import VERSION, released_serve
from tools.harness.server import Server

PATHS: dict[str, Callable[[Server], list[Request]]] = {
    "The roll over REST": lambda _: [REST_ROLL],
    "The roll over GraphQL": lambda _: [GRAPHQL_ROLL],
    "A Cypher attack on whole sheets": lambda server: [harness.cypher_attack(server)],
    "Its odds": lambda server: [harness.cypher_attack_odds(server)],
    "The roll in a session": lambda server: [harness.session_roll(server) for _ in range(SESSIONS)],
    "The attack in a session": lambda server: [harness.session_attack(server) for _ in range(SESSIONS)],
}


def microseconds(server: Server, requests: list[Request]) -> float:
    before = harness.processor_seconds(server)
    count = harness.wrk(server, requests, seconds=2).requests
    return (harness.processor_seconds(server) - before) / count * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    with ExitStack() as stack:
        commands = stack.enter_context(released_serve()), harness.SERVE
        harness.leave_server_core()
        servers = [
            stack.enter_context(harness.rulekeeper(each, redis_url=stack.enter_context(RedisServer()).url))
            for each in commands
        ]
        both = stack.enter_context(ThreadPoolExecutor(2))
        print(f"| Path | {VERSION}, µs | Today, µs | Ratio (range) |\n|---|---|---|---|")
        for name, requests_to in PATHS.items():
            loads = [requests_to(server) for server in servers]
            _warming_up, *times = ([*both.map(microseconds, servers, loads)] for _ in range(rounds + 1))
            released, ours = (f"{median(each):.0f}" for each in zip(*times, strict=True))
            print(f"| {name} | {released} | {ours} | {harness.spread([new / old for old, new in times])} |")


if __name__ == "__main__":
    main()

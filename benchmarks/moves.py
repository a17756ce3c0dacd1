"""What a player's compact list of moves costs, counted in attacks in a session, as the fight grows."""

import argparse
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

import orjson

from benchmarks import harness
from rulekeeper.app.sessions.examples import example_sheets, session_example
from rulekeeper.engine import Concealable, System
from rulekeeper.systems import CATALOG
from tools.harness.server import Server
from tools.harness.sessions import Client, Refused

SIDES = (5, 50)
CALLS = 20


def fight(server: Server, system: System, side: int) -> Client:
    """A player whose turn it is. Nothing is hidden, so every roll has its odds."""
    assert system.scene
    assert system.encounters
    fighters = list(filter(system.encounters.side, system.scene.sheets))
    gm, kinds = Client(server).create(), {type(sheet): kind for kind, sheet in system.sheets.items()}
    ids: list[str] = []
    for is_npc in (False, True):
        alike = [each for each in fighters if isinstance(each, Concealable) == is_npc]
        for index in range(side):
            sheet = alike[index % len(alike)].as_json() | {"id": f"s{len(ids)}", "name": f"Number {len(ids)}"}
            sheet |= {"hidden": False} if is_npc else {}
            ids.append(gm("sheetPut", {"sheet": {kinds[type(alike[0])]: sheet}})["result"]["sheetId"])
    player = gm.seat("Ana", ids[0])
    gm("encounterStart", {"sheetIds": ids})
    while ids[0] not in (turn := gm("session")["encounter"]["turn"]):
        for sheet_id in turn:
            gm("turnEnd", {"sheetId": sheet_id})
        if not turn:
            due = [move for move in gm("sessionMoves", compact=True)["moves"] if move["due"]]
            for initiative in {move["sheetId"]: move["id"] for move in due}.values():
                gm("movePlay", {"moveId": initiative})
    while "turnEnd" not in [move["operation"] for move in player("sessionMoves", compact=True)["moves"]]:
        player("movePlay", {"moveId": player.moves()[0]["id"]})  # A choice that comes before the turn
    return player


def attackers(server: Server, system: System) -> list[Client]:
    """A session for each attack, so that every one meets the same sheets.

    Each has had an attack made and undone, since a session's first costs more than those that follow.
    """
    attack, seats = system.operation_named("attack"), [Client(server).create() for _ in range(CALLS)]
    for gm in seats:
        for sheet in example_sheets(CATALOG, attack):
            gm("sheetPut", {"sheet": sheet})
        gm(attack.id, session_example(attack))
        undo_attack(gm)
    return seats


def undo_attack(gm: Client) -> None:
    with suppress(Refused):  # A miss may have changed nothing.
        gm("eventUndo", {})


def send(connection: HTTPConnection, seat: Client, path: str, body: object = None) -> None:
    data = None if body is None else orjson.dumps(body)
    connection.request("POST" if data else "GET", f"{seat.path}/{path}", data, seat.headers)
    reply = connection.getresponse()
    assert reply.status == 200, reply.read()
    reply.read()


def milliseconds(server: Server, call: Callable[[int], None]) -> float:
    """The server's processor time for one call, as the kernel counts it."""
    clock = Path(f"/proc/{server.process.pid}/schedstat")
    before = int(clock.read_text().split()[0])
    for index in range(CALLS):
        call(index)
    return (int(clock.read_text().split()[0]) - before) / CALLS / 1e6


def measure(server: Server, system: System, rounds: int) -> str:
    connection, attack = HTTPConnection("127.0.0.1", server.port), system.operation_named("attack")
    players, body = [fight(server, system, side) for side in SIDES], session_example(attack)
    seats = attackers(server, system)

    def one_round() -> list[float]:
        times = [
            milliseconds(server, lambda index: send(connection, seats[index], attack.route, body)),
            *(
                milliseconds(server, lambda _, p=p: send(connection, p, "moves?compact=true"))
                for p in players
            ),
        ]
        for gm in seats:
            undo_attack(gm)
        return times

    times = [one_round() for _ in range(rounds)]
    cells = [system.rulebook.title, f"{median(each[0] for each in times):.2f}"]
    for column, player in enumerate(players, 1):
        count = len(player("sessionMoves", compact=True)["moves"])
        cells.append(f"{median(each[column] / each[0] for each in times):.2f} ({count} moves)")
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    rounds = parser.parse_args().rounds
    print("| Game | Attack, ms |" + "".join(f" {side} against {side}, in attacks |" for side in SIDES))
    print("|---" * (2 + len(SIDES)) + "|")
    with harness.service() as (server, _):
        for system in CATALOG.systems.values():
            if system.encounters:
                print(measure(server, system, rounds), flush=True)


if __name__ == "__main__":
    main()

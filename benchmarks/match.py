"""What a step of a match costs beside its bare rule: finding the first due move, and playing it."""

import argparse
from statistics import median
from time import process_time

from rulekeeper.engine import Budget, Match, RolledDice, SeededFaces, System, Table
from rulekeeper.engine.match.actions import ActionOffer
from rulekeeper.systems import CATALOG

PLAYS = 20


def one_round(system: System) -> tuple[float, float]:
    """Microseconds for a step that runs a rule, and for that rule alone. A step that only asks runs none."""
    source, made, stepping = SeededFaces("steps"), [], 0.0
    for match in [Match.from_scene(system) for _ in range(PLAYS)]:
        began = process_time()
        while not match.is_over:
            move = match.moves()[0]
            match = match.play(move, source=source)
            if isinstance(move, ActionOffer) and not move.asked_sheet:
                stepping += process_time() - began
                made.append((move.operation, move.request))
            began = process_time()

    began = process_time()
    for operation, request in made:
        budget = Budget()
        operation.run(Table(RolledDice(source, budget), budget), request)
    return stepping / len(made) * 1e6, (process_time() - began) / len(made) * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    rounds = parser.parse_args().rounds
    print("| Game | Step, µs | Bare rule, µs | Step in rules |\n|---|---|---|---|")
    for system in CATALOG.systems.values():
        if system.scene and not Match.from_scene(system).is_over:
            times = [one_round(system) for _ in range(rounds)]
            step, rule = (median(each) for each in zip(*times, strict=True))
            ratio = median(step / rule for step, rule in times)
            print(f"| {system.rulebook.title} | {step:.0f} | {rule:.0f} | {ratio:.1f} |", flush=True)


if __name__ == "__main__":
    main()

"""A game at a glance."""

from collections.abc import Iterator

from rulekeeper.engine import Card, Figure
from rulekeeper.systems.midnight_riders.lookups import EVENTS, HELL_TO_PAY
from rulekeeper.systems.midnight_riders.sheets.fields import GameFields, Rider


def card_of(game: GameFields) -> Card:
    figures = [Figure("Event", game.event, HELL_TO_PAY)]
    for rider in game.riders:
        figures.append(Figure(f"{rider.name}'s Madness", rider.madness, part=rider.name))
        figures.append(Figure(f"{rider.name}'s Reputation", rider.reputation, part=rider.name))
    return Card(figures, list(_conditions(game)), list(_lines(game)))


def _conditions(game: GameFields) -> Iterator[str]:
    if game.winners:
        yield "Over"
        yield f"Won by {' and '.join(game.winners)}"
    elif game.beast:
        yield EVENTS[HELL_TO_PAY - 1]
    if game.happening:
        yield game.happening.row.subject
    if game.group:
        yield "Group forming"


def _lines(game: GameFields) -> Iterator[str]:
    if game.event:
        yield f"Event {game.event}: {EVENTS[game.event - 1]}"
    if game.happening:
        happening = game.happening.row
        effect = happening.text if game.settings.apply_happenings else "It has no effect in this game."
        yield f"Happening: {happening.subject}. {effect}"
    for rider in game.riders:
        yield _rider_line(game, rider)
    lists = {
        "Scenes to play": game.waiting,
        "In the Group": game.group.members if game.group else (),
        "The beast": (game.beast,) if game.beast else (),
        "Challengers": game.ladder,
        "Won by": game.winners,
    }
    for title, riders in lists.items():
        if riders:
            yield f"{title}: {', '.join(riders)}"
    if game.spoils:
        yield f"Spoils left: {game.spoils.madness} Madness and {game.spoils.reputation} Reputation"
    if game.beast_wins or game.challenger_wins:
        yield f"Final battle: the beast has won {game.beast_wins} and lost {game.challenger_wins}"


def _rider_line(game: GameFields, rider: Rider) -> str:
    die = game.settings.thresholds.die
    notes = [f"Madness d{die(rider.madness)}", f"Reputation d{die(rider.reputation)}"]
    if rider.eggs:
        notes.append(f"{rider.eggs} {'egg' if rider.eggs == 1 else 'eggs'}")
    if rider.picked:
        notes.append("picked by the Happening")
    if rider.option:
        notes.append(f'chose "{rider.option.label}"')
    if rider.stung:
        notes.append("a d4 for Reputation after the sting")
    return f"{rider.name}: {', '.join(notes)}"

"""Making and describing a character."""

from typing import Annotated

from pydantic import Field

from rulekeeper.engine import (
    Alternatives,
    GmDecides,
    GmOnly,
    Name,
    Table,
    Target,
    action,
    calculation,
    require,
    require_legal,
)
from rulekeeper.systems.cypher import examples
from rulekeeper.systems.cypher.lookups import TYPES, TypeRow
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.sheets.character import Character, Concept, Pool
from rulekeeper.systems.cypher.terms import DamageTrack, HouseRules, Points, Ruled, Stat, Steps

MOST_BONUS_POINTS = 20
Size = Annotated[int, Field(ge=1, le=900)]


class CharacterCreateInput(Alternatives, Concept, HouseRules):
    """A new character. What is not given follows from the type."""

    at_most_one = (("edge_pool", "edges"),)

    name: Name
    """What the character is called."""
    extra_points: Points | None = None
    """Where the 6 further points go."""
    bonus_points: GmDecides[Points | None] = None
    """What the descriptor, the focus and abilities add to the pools: 20 points at most."""
    edge_pool: Stat | None = None
    """The pool with Edge 1. Only a Warrior has a choice: Might, the default, or Speed."""
    might: GmOnly[Size | None] = None
    """The Might pool, in place of the type's."""
    speed: GmOnly[Size | None] = None
    """The Speed pool, in place of the type's."""
    intellect: GmOnly[Size | None] = None
    """The Intellect pool, in place of the type's."""
    edges: GmOnly[Points | None] = None
    """The Edge of each pool, in place of the type's."""
    cypher_limit: GmOnly[Steps | None] = None
    """The cypher limit, in place of the type's."""


class CharacterCreateResult(Ruled):
    """A new character."""

    character: Character
    """The sheet."""
    sentence: str
    """The descriptor, the type and the focus, read as a sentence."""
    warnings: tuple[str, ...]
    """What the player has left unused."""


def _edges(request: CharacterCreateInput, start: TypeRow) -> Points:
    if request.edges:
        return request.edges
    pool = request.edge_pool or start.edge_choices[0]
    choices = " or ".join(stat.label for stat in start.edge_choices)
    message = f"This type's Edge is in {choices}, unless the GM gives `edges`."
    require(pool in start.edge_choices, rules.FULL_TYPES, message, "edgePool")
    return Points.of({pool: 1})


@action(
    example={
        "name": "Mara",
        "descriptor": "quiet",
        "type": "EXPLORER",
        "focus": "hacks computers",
        "extraPoints": {"might": 1, "speed": 3, "intellect": 2},
        "skills": [{"name": "Climbing"}],
        "weapons": [{"name": "Pistol", "weight": "MEDIUM", "style": "FIREARM"}],
    },
    creates=True,
)
def character_create(table: Table, request: CharacterCreateInput) -> CharacterCreateResult:
    """Make a tier 1 character."""
    start, extra = TYPES[request.type], request.extra_points or Points()
    edges, unplaced = _edges(request, start).by_stat(), start.extra_points - extra.total
    message = f"There are {start.extra_points} points to place, not {extra.total}."
    require(unplaced >= 0, rules.FULL_TYPES, message, "extraPoints")
    bonus = request.bonus_points or Points()
    message = f"A descriptor and a focus add {MOST_BONUS_POINTS} points at most, not {bonus.total}."
    require(bonus.total <= MOST_BONUS_POINTS, rules.CHARACTER, message, "bonusPoints")

    given = {Stat.MIGHT: request.might, Stat.SPEED: request.speed, Stat.INTELLECT: request.intellect}
    pools = {}
    for stat, placed in extra.by_stat().items():
        base, added = given[stat] or start.pools.by_stat()[stat], bonus.by_stat()[stat]
        size = base + placed + added
        pools[stat] = Pool(current=size, maximum=size, edge=edges[stat])
        rule, source = (rules.CHARACTER, "as given") if given[stat] else (rules.FULL_TYPES, "from the type")
        more = f" + a bonus of {added}" if added else ""
        table.note(rule, f"{stat.label} is {base} {source} + {placed}{more}, with Edge {edges[stat]}.")
    character = Character(
        **{field: getattr(request, field) for field in Concept.model_fields},
        name=request.name,
        might=pools[Stat.MIGHT],
        speed=pools[Stat.SPEED],
        intellect=pools[Stat.INTELLECT],
        cypher_limit=start.cypher_limit if request.cypher_limit is None else request.cypher_limit,
    )
    require_legal(character)
    table.note(rules.CHARACTER, f"Tier 1, Effort 1, and room for {character.cypher_limit} cyphers.")
    table.conclude(f'{character.name} enters: "{character.sentence}".')
    unused = unplaced and not all(given.values())
    return CharacterCreateResult(
        ruleset=request.ruleset,
        character=character,
        sentence=character.sentence,
        warnings=(f"{unplaced} of the {start.extra_points} extra points went unplaced.",) if unused else (),
    )


class CharacterDescribeInput(HouseRules):
    """A character to describe."""

    character: Target[Character]
    """The character."""


class CharacterDescribeResult(Ruled):
    """What follows from a sheet."""

    sentence: str
    """The character in a sentence."""
    damage_track: DamageTrack
    """How the character is doing."""


@calculation(example={"character": examples.CHARACTER})
def character_describe(table: Table, request: CharacterDescribeInput) -> CharacterDescribeResult:
    """A character's sentence and place on the damage track."""
    sentence, track = request.character.sentence, request.character.damage_track
    table.note(rules.CHARACTER, f"{sentence}.")
    table.note(rules.DAMAGE_TRACK, f"{request.character.name} is {track.label}.")
    return CharacterDescribeResult(ruleset=request.ruleset, sentence=sentence, damage_track=track)

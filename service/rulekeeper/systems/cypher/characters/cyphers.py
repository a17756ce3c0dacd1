"""Finding cyphers and using them up."""

from rulekeeper.engine import Actor, Name, Rolling, Table, Target, action, notation, require
from rulekeeper.systems.cypher import examples
from rulekeeper.systems.cypher.combat.recovery import restore
from rulekeeper.systems.cypher.rolls.attempts import find_cypher
from rulekeeper.systems.cypher.rolls.effects import spend_cypher
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.sheets.belongings import TOP_CYPHER_LEVEL, Cypher
from rulekeeper.systems.cypher.sheets.character import Character
from rulekeeper.systems.cypher.sheets.harm import note_track
from rulekeeper.systems.cypher.sheets.requirements import able_to_act, alive
from rulekeeper.systems.cypher.terms import HouseRules, Ruled, points_text


class CarryResult(Ruled):
    """A cypher that came or went."""

    cypher: Cypher
    """The cypher."""
    character: Character
    """The character afterward."""


class CypherAwardInput(Rolling, HouseRules):
    """A cypher that a character finds."""

    character: Target[Character]
    """Who takes it."""
    cypher: Cypher
    """What it is."""
    level_roll: Name | None = None
    """The dice that give its level, as the books print them: `1d6+2`."""


def _room_for_cypher(request: CypherAwardInput) -> None:
    character = request.character
    message = (
        f"{character.name} is at the cypher limit of {character.cypher_limit}: use or discard one first."
    )
    require(len(character.cyphers) < character.cypher_limit, rules.CYPHERS, message, "cypher")


def _roll_level(table: Table, cypher: Cypher, dice: str) -> Cypher:
    require(cypher.level is None, rules.CYPHERS, "Give a level or its dice, not both.", "levelRoll")
    roll = notation.parse(dice, field="levelRoll")
    plain = not roll.test and not roll.comment
    require(plain, rules.CYPHERS, "A level is one plain roll, such as 1d6+2.", "levelRoll")
    total = notation.evaluate(roll, table.dice, label="Level").total
    level = max(1, min(TOP_CYPHER_LEVEL, total))
    table.tell(rules.CYPHERS, "{} makes {}, so the level is {}.", dice, total, level)
    return cypher.but(level=level)


@action(
    example={"character": examples.CHARACTER, "cypher": {"name": "Flash bead"}},
    when=[alive, _room_for_cypher],
    gm_only=True,
)
def cypher_award(table: Table, request: CypherAwardInput) -> CarryResult:
    """Give a character a cypher, if there is room for it. Faces: those of `levelRoll`."""
    character, cypher = request.character, request.cypher
    if request.level_roll:
        cypher = _roll_level(table, cypher, request.level_roll)
    carried = (*character.cyphers, cypher)
    table.tell(rules.CYPHERS, "Cyphers carried: {} of {}.", len(carried), character.cypher_limit)
    table.conclude(f"{character.name} takes {cypher.text}.")
    return CarryResult(ruleset=request.ruleset, cypher=cypher, character=character.but(cyphers=carried))


class CarriedInput(HouseRules):
    """A cypher that a character carries."""

    character: Actor[Character]
    """Who carries it."""
    cypher: Name
    """Its name on the sheet."""


def _remove_cypher(table: Table, request: CarriedInput) -> tuple[Character, Cypher]:
    character, cypher = request.character, find_cypher(request.character, request.cypher)
    return character.but(cyphers=spend_cypher(table, character, cypher)), cypher


_GEL = {"character": examples.CHARACTER, "cypher": "Gecko gel"}


@action(example=_GEL, when=[able_to_act], turn="character")
def cypher_use(table: Table, request: CarriedInput) -> CarryResult:
    """Use a cypher up with no roll. To ease a roll with it, name it in that roll instead."""
    after, cypher = _remove_cypher(table, request)
    regains = ""
    if cypher.restores:
        after, gains = restore(table, after, cypher.restores, rules.HEALING)
        regains = f", and regains {points_text(gains) or 'nothing'}"
    news = note_track(table, request.character, after)
    table.conclude(f"{after.name} uses {cypher.text}{regains}.{news}")
    if preview := table.preview:
        preview.is_wasted = bool(cypher.eases or cypher.restores) and after.points == request.character.points
    return CarryResult(ruleset=request.ruleset, cypher=cypher, character=after)


@action(example=_GEL)
def cypher_discard(table: Table, request: CarriedInput) -> CarryResult:
    """Leave a cypher behind, to make room for another."""
    after, cypher = _remove_cypher(table, request)
    table.conclude(f"{after.name} discards {cypher.name}.")
    return CarryResult(ruleset=request.ruleset, cypher=cypher, character=after)

"""Importing an NPC or a character."""

from typing import Annotated

from pydantic import StringConstraints

from rulekeeper.engine import Concealable, Limit, Name, Secret, Table, action, require, require_legal
from rulekeeper.systems.cypher.combat.npc_creation import introduce
from rulekeeper.systems.cypher.importing.creature import Creature
from rulekeeper.systems.cypher.importing.foundry import json_in, refusing_bad_values
from rulekeeper.systems.cypher.importing.foundry_characters import read_foundry_character
from rulekeeper.systems.cypher.importing.foundry_npcs import read_foundry_npc
from rulekeeper.systems.cypher.importing.stat_blocks import read_stat_block
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.sheets.character import Character
from rulekeeper.systems.cypher.sheets.npc import Npc
from rulekeeper.systems.cypher.terms import CharacterType, HouseRules, Ruled

ACTOR = Limit("foundryCharacters", 200_000, "characters in the text of an imported Foundry actor")
ImportText = Annotated[str, StringConstraints(min_length=1, max_length=1_000_000)]
_NO_FIT = "This does not fit a sheet."


def _left_out(ignored: list[str]) -> str:
    return f" Notes for the GM: {len(ignored)}." if ignored else ""


class NpcImportInput(Concealable, HouseRules):
    """A creature as it was pasted."""

    text: ImportText
    """A stat block or an adventure's one line, of up to 19,000 characters, or a Foundry NPC's JSON."""
    name: Name | None = None
    """What it is called, if not by the name in the text."""


class NpcImportResult(Ruled):
    """A new NPC, and what its text said besides."""

    npc: Npc
    """The sheet. Its `description` keeps the prose."""
    ignored: Secret[tuple[str, ...]]
    """What no field holds, or holds only in part, for the GM to apply: movement, modifications and combat."""


@action(
    example={"text": "Dock thug: level 2, Might defense as level 3; health 9; Armor 1"},
    gm_only=True,
    creates=True,
)
def npc_import(table: Table, request: NpcImportInput) -> NpcImportResult:
    """Make an NPC from a pasted stat block, an adventure's one line, or an NPC exported from Foundry VTT."""
    ACTOR.check(len(request.text), "text")
    with refusing_bad_values(rules.NPC, _NO_FIT):
        creature = read_foundry_npc(request.text) if json_in(request.text) else read_stat_block(request.text)
        npc = _npc(creature, request)
    figures = introduce(table, npc)
    if "max_health" not in creature.fields:
        table.note(rules.NPC, "The text gives no health, so it is three times the level.")
    if "damage" not in creature.fields:
        table.note(rules.NPC, "The text gives no damage, so it is the level.")
    for sentence in creature.traits:
        table.note(rules.NPC_TRAITS, f"Read from: {sentence}")
    table.conclude(
        f"{npc.name} enters: {figures}.{_left_out(creature.ignored)}", public=f"{npc.name} enters."
    )
    return NpcImportResult(ruleset=request.ruleset, npc=npc, ignored=tuple(creature.ignored))


def _npc(creature: Creature, request: NpcImportInput) -> Npc:
    read = creature.fields
    name = request.name or read["name"]
    require(name, rules.NPC, "The text has no name before the level. Add one, or send `name`.", "text")
    health = read.get("max_health", 3 * read["level"])
    fields = {"health": health, "max_health": health, "damage": read["level"], **read, "name": name}
    return Npc(
        **fields,
        hidden=request.hidden,
        attacks=tuple(creature.attacks.values()),
        description="\n".join(creature.prose) or None,
    )


class CharacterImportInput(HouseRules):
    """A character as Foundry VTT exported it."""

    text: ImportText
    """The JSON of one actor of Foundry's Cypher System, of up to 200,000 characters."""
    name: Name | None = None
    """What the character is called, if not by the actor's name."""
    type: CharacterType | None = None
    """For a type of another name, the one that it is most like. By default the name or the pools say."""


class CharacterImportResult(Ruled):
    """A character, and what the actor held besides."""

    character: Character
    """The sheet. Its `description` keeps the prose."""
    ignored: tuple[str, ...]
    """What no field holds, or holds only in part, such as archived items and quantities."""


_EXAMPLE = (
    '{"name": "Wren", "type": "pc", "system": {'
    '"basic": {"descriptor": "calm", "type": "Adept", "focus": "keeps watch", "tier": 2}, '
    '"pools": {"might": {"max": 9}, "speed": {"max": 12}, "intellect": {"max": 17, "edge": 2}}}}'
)


@action(example={"text": _EXAMPLE}, creates=True)
def character_import(table: Table, request: CharacterImportInput) -> CharacterImportResult:
    """Make a character of any tier from an actor exported from Foundry VTT, less its archived items."""
    ACTOR.check(len(request.text), "text")
    with refusing_bad_values(rules.CHARACTER, _NO_FIT):
        fields, ignored = read_foundry_character(request.text, request.type)
        character = Character(**{**fields, "name": request.name or fields["name"]})
    require_legal(character)
    standing = f"tier {character.tier}, Effort {character.effort}"
    table.note(rules.CHARACTER, f"{character.name} is {standing}, with {character.xp} XP.")
    table.conclude(f'{character.name} enters at {standing}: "{character.sentence}".{_left_out(ignored)}')
    return CharacterImportResult(ruleset=request.ruleset, character=character, ignored=tuple(ignored))

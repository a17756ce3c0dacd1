"""Reading an NPC that Foundry VTT exported."""

from pydantic import Field

from rulekeeper.systems.cypher.importing.creature import Creature
from rulekeeper.systems.cypher.importing.foundry import Actor, Described, Gauge, Part, open_actor, prose
from rulekeeper.systems.cypher.importing.sections import FIGURES, split_sections
from rulekeeper.systems.cypher.importing.stat_blocks import STAT_BLOCK, read_prose
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.terms import Side


class _Basics(Part):
    level: int


class _Pools(Part):
    health: Gauge | None = None


class _Combat(Part):
    damage: int | None = None
    armor: int = 0


class _Data(Described):
    basic: _Basics
    pools: _Pools = Field(default_factory=_Pools)
    combat: _Combat = Field(default_factory=_Combat)


class _Npc(Actor):
    system: _Data


def read_foundry_npc(text: str) -> Creature:
    """The figures are the actor's own. Its notes usually repeat the stat block, and give the rest."""
    actor = open_actor(_Npc, text, "npc-import", rules.NPC)
    data = actor.system
    creature = Creature({"name": actor.name, "level": data.basic.level})
    creature.fields.update(data.combat.model_dump(exclude_none=True))
    if health := data.pools.health:
        creature.fields.update(health=health.current, max_health=health.max)
    if actor.type == "companion":
        creature.fields["side"] = Side.CHARACTERS

    notes = prose(f"{data.description}<br>{data.notes}", secrets=True)
    STAT_BLOCK.check(len(notes), "text")
    story, sections = split_sections(notes)
    creature.prose += filter(None, [story.strip()])
    for section in (each for each in sections if each.label in FIGURES):
        own = creature.fields.get(FIGURES[section.label])
        if section.line not in (f"{own}", f"{own} points", f"{own} point"):
            creature.prose.append(f"{section.label}: {section.text}")
            creature.ignored.append(f"{section.label}: {section.line} (in the notes; the actor has {own})")
    read_prose(creature, sections)
    if bonus := data.settings.general.initiative_bonus:
        creature.ignored.append(f"Initiative bonus: {bonus}")
    creature.ignored += [f"{item.name} ({item.type})" for item in actor.items]
    return creature

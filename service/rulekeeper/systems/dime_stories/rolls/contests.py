"""Rolls against an NPC."""

from collections.abc import Iterator

from rulekeeper.engine import (
    GmDecides,
    Name,
    Narrator,
    Position,
    Preview,
    Secret,
    Table,
    Target,
    Variant,
    action,
)
from rulekeeper.systems.dime_stories import examples
from rulekeeper.systems.dime_stories.dice import Sides
from rulekeeper.systems.dime_stories.rolls.attempts import (
    AttemptInput,
    CheckResult,
    OpposedAttempt,
    name_in_headline,
)
from rulekeeper.systems.dime_stories.rolls.luck import Assists, cost_text
from rulekeeper.systems.dime_stories.rolls.pools import npc_pool
from rulekeeper.systems.dime_stories.rolls.variants import attempt_variants, opposition_variants
from rulekeeper.systems.dime_stories.rules import rules
from rulekeeper.systems.dime_stories.sheets.health import alive
from rulekeeper.systems.dime_stories.sheets.npc import Npc, NpcTrait


class OpposedInput(AttemptInput):
    """What every roll against an NPC takes."""

    npc: Target[Npc]
    """Who opposes."""
    npc_trait: GmDecides[Name | None] = None
    """The Trait that the NPC rolls. By default, its best weapon to attack, or else its best other Trait.

    Against an attack, its `defendsWith` comes before that.
    """
    npc_assists: Assists = ()
    """Characters who lend the NPC dice."""

    def trait_of_npc(self) -> NpcTrait:
        return self.npc.trait_to_roll(self.npc_trait, "npcTrait")


class ContestResult(CheckResult):
    """How a character's roll against an NPC came out."""

    npc_score: Secret[int]
    """The NPC's highest die."""
    npc_pool: Secret[tuple[Sides, ...]]
    """The NPC's dice after every step."""


class Contest(OpposedAttempt):
    """An attempt against an NPC."""

    def __init__(self, narrator: Narrator, request: OpposedInput) -> None:
        super().__init__(narrator, request)
        self.request = request
        self.npc_trait = request.trait_of_npc()
        self.against = npc_pool(narrator, request.npc, self.npc_trait)
        if hindrance := self.pool.hindrance:
            self.against.add(hindrance.name, hindrance.die, rules.HINDRANCE, "The NPC also rolls")
        self.lenders.lend(self.against, request.npc_assists, "npcAssists")
        if steps := request.luck.step_down:
            narrator.tell(rules.LUCK_STEP_DOWN, "Luck steps the NPC's pool down by {}.", steps, public=True)
            self.against.step(-steps)

    def wastes_luck(self) -> bool:
        request = self.request
        shows_step_down = request.luck.step_down and not request.npc.hidden
        return self.pool.wastes_step_up() or bool(shows_step_down and self.against.is_same_with(1))

    def tell_price(self, preview: Preview) -> None:
        super().tell_price(preview)
        if self.request.npc_assists:
            preview.cost = cost_text(self.pool.cost, (*self.request.assists, *self.request.npc_assists))

    def play(self, table: Table) -> ContestResult:
        played = super().play(table)
        return ContestResult(
            **played.__dict__, npc_score=self.opposing_score, npc_pool=tuple(self.against.dice)
        )


class ContestInput(OpposedInput):
    """A task that an NPC opposes."""

    loot: Name | None = None
    """A piece of Loot that helps."""


def _contest_variants(request: ContestInput, position: Position) -> Iterator[Variant[ContestInput]]:
    yield from attempt_variants(request, position)
    yield from opposition_variants(request, "npc", position)


@action(
    example={
        "character": examples.CHARACTER,
        "ability": "GRIT",
        "npc": examples.NPC,
        "npcTrait": "Smooth Talker",
    },
    when=[alive("character"), alive("npc")],
    turn="character",
    variants=_contest_variants,
    describe=lambda request: f"Roll {request.ability.label} against {request.npc.name}",
)
def contest(table: Table, request: ContestInput) -> ContestResult:
    """Try a task that an NPC opposes, with no damage at stake.

    Faces: Ability, Trait, Loot, extra dice (Abilities, Traits, Loot), lent dice; then the NPC's Trait, a
    hindering Trait, dice lent to the NPC.
    """
    result = Contest(table, request).play(table)
    name_in_headline(table, f"{request.character.name} against {request.npc.name}")
    return result

"""Spending 1 XP to roll again, and working the effects out afresh."""

from rulekeeper.engine import (
    Actor,
    Judged,
    Rolling,
    Secret,
    Table,
    Target,
    Verdict,
    action,
    fold,
    require,
    violation,
)
from rulekeeper.systems.cypher import examples
from rulekeeper.systems.cypher.combat.recovery import recovered, recovery_points
from rulekeeper.systems.cypher.experience.xp import spend_xp
from rulekeeper.systems.cypher.rolls.d20 import Outcome, d20_face, highest_beaten, roll_succeeds
from rulekeeper.systems.cypher.rolls.effects import (
    Effects,
    apply_hit,
    conclude_roll,
    difficulty_of,
    effects_of,
)
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.sheets.character import Character
from rulekeeper.systems.cypher.sheets.conditions import merged, namesake, without
from rulekeeper.systems.cypher.sheets.harm import after_blow, defeat_news
from rulekeeper.systems.cypher.sheets.last_roll import Blow, LastRoll, RollKind, Strike
from rulekeeper.systems.cypher.sheets.npc import Npc, require_standing
from rulekeeper.systems.cypher.sheets.requirements import require_alive
from rulekeeper.systems.cypher.terms import (
    STATS,
    STEPS_TO_DEATH,
    DamageTrack,
    HouseRules,
    Initiative,
    Ruled,
    Stat,
)


class RerollInput(Rolling, HouseRules):
    """A second try at the last roll, under the ruleset in which that was made."""

    character: Actor[Character]
    """Who rolled."""
    npc: Target[Npc] | None = None
    """For an attack, its target as it is now. Other rerolls leave an NPC as it is."""


class RerollResult(Ruled, Judged):
    """How the last roll now stands."""

    kind: RollKind
    """What it was for."""
    roll: int | None
    """The better of the two dice."""
    success: bool
    """Whether it succeeds. A recovery always does."""
    outcome: Outcome
    """How it ends."""
    final_difficulty: Secret[int | None] = None
    """The difficulty, as before. Null for a recovery."""
    target: Secret[int | None] = None
    """What the d20 had to equal or beat."""
    cost: int = 0
    """The points that the action has cost in all. None is paid twice."""
    damage: Secret[int | None] = None
    """The damage that an attack now deals, or that a defense now lets through."""
    beats: int | None = None
    """If no difficulty was given, the highest that the roll now beats."""
    amount: int | None = None
    """For a recovery, the points to place."""
    initiative: Initiative | None = None
    """For initiative, when the character now acts."""
    character: Character
    """The character afterward."""
    damage_track: DamageTrack
    """Where that leaves the character."""
    npc: Npc | None = None
    """For an attack, the NPC afterward."""
    defeated: bool | None = None
    """For an attack, whether the NPC has no health left."""

    def verdict(self) -> Verdict:
        amount = (self.amount or self.damage) if self.beats is None else self.beats
        return Verdict(self.outcome, self.success, amount, self.ruleset)


def _require_unchanged(unchanged: object, what: str, field: str = "character") -> None:
    require(unchanged, rules.REROLL, f"Too late to reroll: {what} has changed since the roll.", field)


def _better_die(table: Table, first: int, second: int) -> int:
    if second <= first:
        table.dice.drop(1)
    better = max(first, second)
    table.tell(rules.REROLL, "Of {} and {}, {} stands.", first, second, better)
    return better


def _reroll_recovery(table: Table, character: Character, last: LastRoll, first: int) -> RerollResult:
    require_alive(character)
    rolled = recovery_points(character, first)
    _require_unchanged(character.pending_recovery == rolled, "what there is to place")
    xp = spend_xp(table, character, 1, rules.REROLL)
    if preview := table.preview:
        preview.is_wasted = first == 6 or rolled >= sum(map(character.room_in, STATS))
    die = _better_die(table, first, table.dice.face(6, "Reroll"))
    points = recovered(table, character, die)
    table.conclude(f"{character.name} rerolls the recovery: {points} points to place.")
    return RerollResult(
        ruleset=last.ruleset,
        kind=last.kind,
        roll=die,
        success=True,
        outcome=Outcome.SUCCESS,
        amount=points,
        character=character.but(xp=xp, pending_recovery=points, last_roll=last.but(roll=die)),
        damage_track=character.damage_track,
    )


def _affected_pools(character: Character, last: LastRoll, old: Effects) -> list[Stat]:
    """The pools that the roll changed, provided that all it did to the character is still as it left it."""
    affected = [stat for stat, points in last.pools_before.by_stat().items() if points != old.pools[stat]]
    for stat in affected:
        _require_unchanged(character.pool(stat).current == old.pools[stat], stat.label)
    if old.ongoing_damage != last.ongoing_damage_before:
        _require_unchanged(character.ongoing_damage == old.ongoing_damage, "the ongoing damage")
    if old.initiative:
        _require_unchanged(character.initiative is old.initiative, "the initiative")
    if old.rolled["outcome"] is Outcome.INTRUSION:
        _require_unchanged(character.rolled_intrusion, "the intrusion")
    landed = last.blow if not old.rolled["success"] else None
    track_steps = last.track_steps_before + (landed.track_steps if landed else 0)
    if track_steps + list(old.pools.values()).count(0) < STEPS_TO_DEATH:
        require_alive(character)
    return affected


def _before_blow(character: Character, last: LastRoll, blow: Blow) -> Character:
    """The character without what a blow brought beside its damage."""
    if blow.track_steps:
        steps = min(STEPS_TO_DEATH, last.track_steps_before + blow.track_steps)
        _require_unchanged(character.track_steps == steps, "the damage track")
        character = character.but(track_steps=last.track_steps_before)
    if given := blow.condition:
        earlier = last.condition_before
        _require_unchanged(namesake(character.conditions, given.name) == merged(earlier, given), given.name)
        others = without(character.conditions, given.name)
        character = character.but(conditions=(*others, earlier) if earlier else others)
    if last.second_defense and character.pending_defenses[-1:] == (last.second_defense,):
        character = character.but(pending_defenses=character.pending_defenses[:-1])
    return character


def _npc_before_attack(
    quiet: Table, npc: Npc | None, last: LastRoll, strike: Strike, outcome: Outcome
) -> Npc:
    """The target as it would be had the attack not been made."""
    if npc is None or npc.id != strike.npc_id or not (npc.id or fold(npc.name) == fold(strike.npc_name)):
        raise violation(rules.REROLL, f"To reroll this attack, give its target, {strike.npc_name}.", "npc")
    if not outcome.success:
        require_standing(npc)
        return npc
    earlier = npc.but(
        health=strike.npc_health, ongoing_damage=strike.npc_ongoing_damage, hits_taken=strike.npc_hits_taken
    )
    _require_unchanged(apply_hit(quiet, earlier, last, strike, outcome)[0] == npc, npc.name, "npc")
    return earlier


def _can_improve(last: LastRoll, old: Effects) -> bool:
    """A failure can. So can a roll with no difficulty, if a 20 would beat a harder one."""
    if (beats := old.rolled["beats"]) is None:
        return not old.rolled["success"]
    return last.roll == 1 or beats < highest_beaten(20, last.net_steps or 0)


def _reroll_d20(table: Table, request: RerollInput, last: LastRoll, first: int) -> RerollResult:
    before, quiet = request.character, table.quiet()
    # This comes first, since hidden figures shape the later refusals.
    xp = spend_xp(table, before, 1, rules.REROLL)
    old = effects_of(quiet, last)
    affected = _affected_pools(before, last, old)
    unharmed = _before_blow(before, last, last.blow) if last.blow and not old.rolled["success"] else before
    npc, strike = None, last.strike
    if strike:
        npc = _npc_before_attack(quiet, request.npc, last, strike, old.rolled["outcome"])
        strike = strike.but(
            npc_health=npc.health, npc_ongoing_damage=npc.ongoing_damage, npc_hits_taken=npc.hits_taken
        )
    table.note(rules.REROLL, "The first roll's effects are undone, and worked out afresh.", public=True)
    if preview := table.preview:
        preview.is_wasted = not _can_improve(last, old)
        if not old.rolled["success"]:
            preview.rolls(roll_succeeds, difficulty_of(last), last.ruleset)

    die = _better_die(table, first, d20_face(table, "Reroll", difficulty_of(last), last.ruleset))
    roll = last.but(roll=die, strike=strike, hidden=table.concealed)
    new = effects_of(table, roll)
    outcome, damage = new.rolled["outcome"], new.damage if roll.blow else None
    if npc and strike:
        npc, damage = apply_hit(table, npc, roll, strike, outcome)
    after = unharmed.holding(
        {stat: min(new.pools[stat], before.pool(stat).maximum) for stat in affected},
        xp=xp,
        ongoing_damage=before.ongoing_damage
        if new.ongoing_damage == old.ongoing_damage
        else new.ongoing_damage,
        initiative=new.initiative or before.initiative,
        rolled_intrusion=outcome is Outcome.INTRUSION,
        last_roll=roll,
    )
    if roll.blow and not outcome.success:
        after = after_blow(table, after, roll.blow, roll.second_defense)
    figures, news = f", {damage} damage" if damage else "", defeat_news(npc) if npc else ""
    conclude_roll(table, f"rerolls the {roll.kind.label}", new, before, after, figures=figures, news=news)
    return RerollResult(
        **new.rolled,
        kind=roll.kind,
        damage=damage,
        initiative=new.initiative,
        character=after,
        damage_track=after.damage_track,
        npc=npc,
        defeated=not npc.health if npc else None,
    )


def describe_reroll(request: RerollInput) -> str:
    last = request.character.last_roll
    return f"Reroll the {last.kind.label}" if last else "Reroll"


@action(example={"character": examples.UNLUCKY}, describe=describe_reroll, redoes=True)
def reroll(table: Table, request: RerollInput) -> RerollResult:
    """Spend 1 XP to repeat the last roll; the better die stands. Faces: a d20, or a d6 for a recovery."""
    last = request.character.last_roll
    if last is None or last.roll is None:
        raise violation(rules.REROLL, f"{request.character.name} has no roll to repeat.", "character")
    table.conceal_if_hidden(last)
    if last.kind is RollKind.RECOVERY:
        return _reroll_recovery(table, request.character, last, last.roll)
    return _reroll_d20(table, request, last, last.roll)

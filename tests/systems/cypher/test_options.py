"""Seeded properties of options in a real session, and of whole fights in a match."""

import random
from collections import Counter

from rulekeeper.engine import Match
from rulekeeper.engine.match.actions import ActionOffer
from rulekeeper.systems.cypher.sheets.character import Character
from rulekeeper.systems.cypher.sheets.npc import Npc
from tests.systems.option_properties import Mix, OptionProperties, Roll

POOLS = ("might", "speed", "intellect")
USES = ("TASK", "INITIATIVE", "ATTACK", "SPEED_DEFENSE", "MIGHT_DEFENSE")
MARA, GUARD = {"id": "mara"}, {"id": "guard"}


def random_hero(rng, name="Mara"):
    def listed():
        return {"appliesTo": rng.sample(USES, rng.choice([0, 0, 2]))}

    skills = {"Cooking": "TRAINED", "Speed defense without shield": "SPECIALIZED", "Heights": "INABILITY"}
    return {
        "id": name.lower(),
        "name": name,
        "descriptor": "tough",
        "type": "WARRIOR",
        "focus": "fights",
        "effort": 2,
        "armor": rng.randint(0, 1),
        "xp": 1,
        **{each: {"current": rng.randint(4, 12), "maximum": 12, "edge": rng.randint(0, 1)} for each in POOLS},
        "skills": [{"name": name, "level": level, **listed()} for name, level in skills.items()],
        "weapons": [{"name": "Sword", "weight": rng.choice(["MEDIUM", "HEAVY"])}],
        "equipment": [{"name": "Rope", "eases": 2, **listed()}, {"name": "Lamp", **listed()}],
        "abilities": [
            {"name": "Focus", "eases": 1, "cost": 2, "pool": rng.choice(POOLS).upper(), **listed()}
        ],
        "cyphers": [{"name": "Gel", "eases": 1, **listed()}],
    }


def random_npc(rng, name="Guard", **changes):
    level = rng.randint(2, 5)
    condition = {"name": "Dazed", "rounds": 1, "hinders": 1, "losesTurns": rng.random() < 0.5}
    second = {"damage": 2, "trackSteps": rng.randint(0, 1), "condition": rng.choice([None, condition])}
    return {
        "id": name.lower(),
        "name": name,
        "level": level,
        "health": 3 * level,
        "maxHealth": 3 * level,
        "damage": level + 1,
        "attacksPerRound": rng.randint(1, 2),
        "targets": rng.randint(1, 3),
        "regains": rng.randint(0, 1),
        "secondDefense": rng.choice([None, second]),
        **changes,
    }


def random_mix(rng, roll):
    choices = {
        "skills": {"Cooking": "Cooking", "Heights": "Heights (inability)"},
        "equipment": {"Rope": "with Rope", "Lamp": "with Lamp"},
        "abilities": {"Focus": "Focus"},
    }
    choices["skills"]["Speed defense without shield"] = "Speed defense without shield"
    share = rng.choice([0.05, 0.2, 0.6])
    fields = {field: [name for name in names if rng.random() < share] for field, names in choices.items()}
    texts = [choices[field][name] for field, names in fields.items() for name in names]
    if effort := rng.randint(0, 2):
        fields["effort"] = effort
        texts.append(f"Effort {effort}")
    if rng.random() < share:
        fields["cypher"] = "Gel"
        texts.append("using up Gel")
    if roll == "attack" and rng.random() < share:
        fields["damageEffort"] = 1
        texts.append("+3 damage")
    return Mix(fields, rng.sample(texts, len(texts)))


class TestOptions(OptionProperties):
    rolls = ("task", "initiative", "attack", "defend")
    strict_rolls = ("task", "attack", "defend")  # There, an initiative's `npcs` are not a player's to give.

    def house_rules(self, number):
        return {"cypher": {"ruleset": ("CONDENSED", "FULL")[number]}}

    def lay(self, gm, roll, rng, secrets):
        hero, foe = random_hero(rng), random_npc(secrets or rng, hidden=bool(secrets))
        hero["skills"][2]["appliesTo"] = []  # Or it would hinder unasked, and be no option.
        wall = {"id": "wall", "name": "The wall", "difficulty": foe["level"] + 2, "pool": "MIGHT"}
        wall["hidden"] = foe["hidden"]
        for sheet in ({"cypherCharacter": hero}, {"cypherNpc": foe}, {"cypherChallenge": wall}):
            gm("sheetPut", {"sheet": sheet})
        ana = gm.seat("Ana", "mara")
        if roll == "initiative":
            gm("encounterStart", {"sheetIds": ["mara", "guard"]})
        if roll == "defend":
            gm.play("Guard attacks Mara")
        text, data = {
            "task": ("Attempt The wall", {"challenge": {"id": "wall"}}),
            "initiative": ("Roll initiative", {"npcs": [GUARD]}),
            "attack": ("Attack Guard with Sword", {"npc": GUARD, "weapon": "Sword"}),
            "defend": ("Defend against Guard", {"npc": GUARD}),
        }[roll]
        return Roll(ana, f"cypher{roll.capitalize()}", {"character": MARA, **data}, text)

    def mix(self, roll, rng):
        return random_mix(rng, roll)

    def effect(self, result, sheets):
        """A last roll remembers its skills and the like in the order in which they were named."""
        pools = [sheets["mara"][each] for each in POOLS]
        return result["cost"], result["target"], pools, sheets["mara"]["cyphers"], sheets["guard"]

    def check_cost(self, shown, result, before, after):
        assert result["cost"] == sum(int(word) for word in shown.get("cost", "").split() if word.isdigit())


def test_fights_of_due_moves_end_and_use_every_trait():
    seen, winners = Counter(), Counter()
    for seed in range(25):
        rng = random.Random(seed)
        heroes = [Character.model_validate(random_hero(rng, name)) for name in ("Mara", "Odo")]
        npcs = [random_npc(rng), random_npc(rng, "Rat"), random_npc(rng, "Guide", side="CHARACTERS")]
        match = Match.from_sheets([*heroes, *map(Npc.model_validate, npcs)])
        for _ in range(1000):
            if match.is_over:
                break
            actions = [each for each in match.moves() if isinstance(each, ActionOffer)]
            move = rng.choice(actions or match.moves())
            seen["several targets"] += len(move.target_ids) > 1 and move.text != "Roll initiative"
            seen["several attacks"] += bool(match.encounter and match.encounter.acted)
            match = match.play(move, seed=str(seed))
            seen.update({step.rule for step in match.steps})
            assert not [fault for sheet in match.sheets.values() for fault in sheet.faults()]
        assert match.is_over
        winners.update(match.winners)
    assert set(winners) == {"characters", "NPCs"}
    rules = {f"cypher.{rule}" for rule in ("conditions", "npc-traits", "track-steps", "sides")}
    assert rules | {"several targets", "several attacks"} <= set(+seen)

"""Reading a creature's health, damage, Armor and modifications."""

import re

from rulekeeper.engine import require
from rulekeeper.systems.cypher.importing.creature import Creature
from rulekeeper.systems.cypher.importing.sections import FIGURES, Section
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.terms import TOP_DIFFICULTY, Stat

DAMAGE_KIND = (
    r"(?: points?)?(?: of)?(?: (?P<pool>might|speed|intellect))?(?: damage)?"
    r"(?P<ignores>,? \(?(?:that |which )?ignor(?:es?|ing) armou?r\)?)?"
)
_FIGURE = re.compile(rf"(?:\+?(?P<number>\d{{1,9}})(?![.,d]?\d)|none\b){DAMAGE_KIND}", re.IGNORECASE)
_AS_LEVEL = re.compile(
    r"(?P<subjects>.+?) (?:as|at) (?:an? |if )?level (?P<level>\d{1,2})\b(?P<rest>.*?)"
    r"(?:$|(?:,? and|[,.]) (?=.* (?:as|at) level \d))",
    re.IGNORECASE,
)
_ONLY_SOMETIMES = re.compile(
    r"\b(?:when|while|if(?! level)|unless|against|during|after|until)\b", re.IGNORECASE
)
_REASON = re.compile(r"(?: creature)?(?: ?\(\d+\))?(?:,? \(?(?:due to|because|thanks to) .*)?", re.IGNORECASE)
_DEFENSES = {"might": "might_defense_level", "speed": "defense_level", "intellect": "intellect_defense_level"}
_SUBJECTS = {
    **{f"{pool} defense": [name] for pool, name in _DEFENSES.items()},
    **{word: list(_DEFENSES.values()) for word in ("defense", "defenses", "defends")},
    **{word: ["attack_level"] for word in ("attack", "attacks")},
    "resists mental attacks": [_DEFENSES["intellect"]],
    "initiative": ["initiative_level"],
}
_POOL = "(?:might|speed|intellect)"
_SHARED_NOUN = re.compile(rf"\b({_POOL})(?=(?:,? and |, )(?:\w+,? and )?{_POOL} defense)")
_PADDING = re.compile(r"^(?:(?:makes|all|tasks relat\w+ to) )+| (?:rolls?|tasks?|actions?)$")
_LONGEST_CLAUSE = 300


def read_figure(creature: Creature, section: Section) -> None:
    """The number that a line starts with. If more follows, as in `6 to 12 points`, the GM is told."""
    found = _FIGURE.match(section.line)
    message = f'"{section.label}: {section.line[:40]}" needs a whole number.'
    require(found or not re.match(r"[-\u2212]?\d", section.line), rules.NPC, message, "text")
    if not found or found.end() < len(section.line):
        creature.ignored.append(f"{section.label}: {section.line}")
        creature.prose.append(f"{section.label}: {section.text}")
    if not found:
        return
    name, value = FIGURES[section.label], int(found["number"] or 0)
    earlier = creature.fields.setdefault(name, value)
    message = f"{section.label} is given twice, as {earlier} and {value}. Import one creature at a time."
    require(earlier == value, rules.NPC, message, "text")
    if name == "damage":
        creature.fields.update(damage_kind(found))


def damage_kind(found: re.Match[str]) -> dict[str, object]:
    """The fields that a match of `DAMAGE_KIND` gives."""
    return {"damage_pool": Stat((found["pool"] or "might").upper()), "ignores_armor": bool(found["ignores"])}


def read_modifications(creature: Creature, text: str) -> None:
    """Each `… as level N`. One that holds only at times, or outside a fight, is left to the GM."""
    for clause in filter(None, (each.strip(" .") for each in text.split(";"))):
        read = 0
        while len(clause) <= _LONGEST_CLAUSE and (found := _AS_LEVEL.match(clause, read)):
            read = found.end()
            if not _apply(creature, found):
                creature.ignored.append(f"Modifications: {clause[found.start() : found.end('rest')]}")
        if clause[read:]:
            creature.ignored.append(f"Modifications: {clause[read:]}")


def _apply(creature: Creature, found: re.Match[str]) -> bool:
    """Whether all of it had a field."""
    level = int(found["level"])
    always = _REASON.fullmatch(found["rest"]) and not _ONLY_SOMETIMES.search(found[0])
    if not always or not 1 <= level <= TOP_DIFFICULTY:
        return False
    listed = _SHARED_NOUN.sub(r"\1 defense", found["subjects"].lower().replace("defence", "defense"))
    subjects = [_PADDING.sub("", each.strip()) for each in re.split(r",? and |, ", listed)]
    if {"melee", "ranged"} & set(subjects):  # "Ranged and melee attacks" is no list of two subjects.
        return False
    for subject in subjects:
        creature.fields.update(dict.fromkeys(_SUBJECTS.get(subject, ()), level))
    return all(subject in _SUBJECTS for subject in subjects)

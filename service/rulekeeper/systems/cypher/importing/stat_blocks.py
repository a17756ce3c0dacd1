"""Reading a pasted creature: a whole stat block, or the one line that adventures give.

A block starts as in `MARSH OX 4 (12)`, and goes on with labelled sections. The line is
`Dock thug: level 2, Might defense as level 3; health 9; Armor 1`.
"""

import re
from collections.abc import Iterable

from rulekeeper.engine import Limit, plain_text, require, violation
from rulekeeper.systems.cypher.importing.creature import Creature
from rulekeeper.systems.cypher.importing.figures import read_figure, read_modifications
from rulekeeper.systems.cypher.importing.sections import FIGURES, Section, split_sections, unwrapped
from rulekeeper.systems.cypher.importing.traits import read_combat
from rulekeeper.systems.cypher.rules import rules

STAT_BLOCK = Limit("statBlockCharacters", 19_000, "characters in a Cypher stat block")

_LEVEL = re.compile(
    r"""
      (?: [:,(\n\t\u2013\u2014-] \s{0,9} level \s{0,9} :? \s{0,9} (?P<named>\d{1,3}) \b
        | (?<![\d.,]) (?:level\ )? (?P<bare>\d{1,3}) (?=\s{0,9}\(\d{1,3}\)) )
      (?: \s{0,9} \( (?P<target>\d{1,3}) \) )? \)?
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LONGEST_HEADING = 300
# Of a column's widest line. In print, letters differ in width.
_SURELY_FITS = 0.75
_ANOTHER_CREATURE = re.compile(r"^[^\n:.;]{1,100}:\s*level \d", re.IGNORECASE | re.MULTILINE)
_LINE_END = re.compile(
    r"\.(?:\s|$)|\n\s*\n|(?<![;,])(?<![;,] )\n(?=[A-Z])(?!Armor|Health|Might|Speed|Intellect)"
)
_FIGURE_WORD = "(?:health|armou?r|damage(?: inflicted)?)"
_CLAUSE_END = re.compile(
    rf";|,(?= (?:and )?(?:{_FIGURE_WORD}:? \+?\d|\+?\d+ {_FIGURE_WORD}|inflicts|deals))", re.IGNORECASE
)
_SHORT_FIGURES = [
    (label, re.compile(pattern, re.IGNORECASE))
    for label, pattern in (
        ("Health", r"health:? (\d.*)|(\d+) (?:points of )?health"),
        ("Armor", r"armou?r:? (\+?\d.*)|\+?(\d+) (?:to )?armou?r"),
        ("Damage Inflicted", r"damage(?: inflicted)?:? (\d.*)|(\d+) (?:points of )?damage"),
        (
            "Damage Inflicted",
            r"(?:[a-z-]+ ){0,3}(?:inflicts?|deals?) (\d+ (?:points?|damage)(?:(?! when | if ).)*)",
        ),
    )
]


def read_stat_block(pasted: str) -> Creature:
    STAT_BLOCK.check(len(pasted), "text")
    text = plain_text(pasted).strip()
    heading, sections = split_sections(text)
    level = _LEVEL.search(heading, 0, _LONGEST_HEADING)
    if not level or re.search(r"[a-z]{3}[.!?]\s", heading[: level.start()].rpartition("\n\n")[2]):
        message = 'This is no creature. One starts with its name and level: "Ox 4 (12)" or "Ox: level 4".'
        raise violation(rules.NPC, message, "text")
    creature = Creature()
    _read_heading(creature, level, pasted)
    rest = heading[level.end() :]
    labels = [section.label for section in sections]
    another = not sections and _ANOTHER_CREATURE.search(rest.partition("\n")[2])
    several = another or labels.count("Health") > 1 or labels.count("Motive") > 1
    require(not several, rules.NPC, "This looks like several creatures. Import one at a time.", "text")
    if re.match(r"\s*[,;]", rest):
        line, *story = _LINE_END.split(rest, maxsplit=1)
        _read_line(creature, " ".join(line.split()))
        rest = "".join(story)
    creature.prose += filter(None, [unwrapped(rest.lstrip(". "))])
    for section in sections:
        if section.label in FIGURES:
            read_figure(creature, section)
    read_prose(creature, sections)
    return creature


def read_prose(creature: Creature, sections: Iterable[Section]) -> None:
    """Keep every section but the figures for the description, and read those that bear on a fight."""
    for section in sections:
        if section.label in FIGURES or not section.text:
            continue
        creature.prose.append(f"{section.label}: {section.text}")
        if section.label == "Modifications":
            read_modifications(creature, section.line)
        elif section.label == "Combat":
            read_combat(creature, section.text)
        elif section.label == "Movement":
            creature.ignored.append(f"Movement: {section.line}")


def _read_heading(creature: Creature, found: re.Match[str], pasted: str) -> None:
    level = int(found["named"] or found["bare"])
    message = f"Level {level} has the target number {3 * level}, not {found['target']}. Mend one of the two."
    require(not found["target"] or int(found["target"]) == 3 * level, rules.NPC, message, "text")
    lines = [line.strip() for line in found.string[: found.start()].strip().split("\n")]
    name = lines.pop()
    while lines and _runs_on(lines[-1], name, pasted):
        name = f"{lines.pop()}\n{name}".replace("-\n", "-")
    creature.ignored += filter(None, lines)
    name = re.sub(r"(?i)^name:", "", " ".join(name.split())).strip(" :,•-\u2013\u2014")
    creature.fields.update(name=name, level=level)


def _runs_on(line: str, below: str, pasted: str) -> bool:
    """Whether a line is the start of the name below it, which a narrow column broke, and no title."""
    widest = max(map(len, pasted.splitlines()))
    too_long = len(f"{line} {below.split()[0]}") > widest * _SURELY_FITS
    is_wrapped = bool(re.search(r"\n[a-z\d(]", pasted))
    return bool(line) and (line.endswith("-") or (too_long and is_wrapped))


def _read_line(creature: Creature, line: str) -> None:
    """What follows the level in the one-line form."""
    for clause in filter(None, (each.strip(" ,").removeprefix("and ") for each in _CLAUSE_END.split(line))):
        if (figure := _short_figure(clause)) and FIGURES[figure.label] not in creature.fields:
            read_figure(creature, figure)
            continue
        creature.prose.append(clause)
        if re.search(r"(?i)\b(?:as|at) level \d", clause):
            read_modifications(creature, clause)
        else:
            read_combat(creature, clause)


def _short_figure(clause: str) -> Section | None:
    for label, pattern in _SHORT_FIGURES:
        if found := pattern.fullmatch(clause):
            return Section(label, found[found.lastindex or 1])
    return None

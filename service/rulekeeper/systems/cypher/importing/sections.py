"""The labelled sections of a stat block, such as `Health:` and `Combat:`, however its lines are wrapped."""

import re
from typing import NamedTuple

FIGURES = {"Health": "max_health", "Damage Inflicted": "damage", "Armor": "armor"}
"""The sections that hold a number, each with its field of an `Npc`."""
_PROSE = ("Combat", "Interaction", "Use", "Loot", "GM intrusion")
_SPELLINGS = {
    "Motive": "motives?",
    "Environment": "environment",
    "Health": "health",
    "Damage Inflicted": r"damage(?:\s+inflicted)?",
    "Armor": "armou?r",
    "Movement": "movement",
    "Modifications": "modifications?",
    "Combat": "combat",
    "Interaction": "interactions?",
    "Use": "use",
    "Loot": "loot",
    "GM intrusion": r"gm\s+(?:\(group\)\s+|group\s+)?intrusions?(?:\s+\(group\))?",
}
_A_GROUP_EACH = "|".join(f"({each})" for each in _SPELLINGS.values())
_LABEL = re.compile(rf"(?<![a-z])(?:{_A_GROUP_EACH}) ?:", re.IGNORECASE)
_NO_COLON = re.compile(
    rf"^[ |-]*({_A_GROUP_EACH})(?: *[|\t]| +(?=\d+(?: points?)? *$))", re.IGNORECASE | re.MULTILINE
)
_NUMBER = re.compile(r"\s*\d")
_NUMBER_ALONE = re.compile(r" *\d+(?: points?)? *(?:\n|$)")
_NUMBER_THEN_LABEL = re.compile(rf"\s*\d+(?:\s+points?)?[\s;,|]*{_LABEL.pattern}", re.IGNORECASE)
_SENTENCE_GOES_ON = re.compile(r"\s*\d+\s+(?!points?\b)[a-z]")
_FIRST_LABELS = re.compile("Motive:|Health:")
_WRAP = re.compile(r"(?<![.!?:])\n(?![•-] )|\n(?=[a-z(])")


class Section(NamedTuple):
    label: str
    text: str

    @property
    def line(self) -> str:
        return " ".join(self.text.split()).strip(";,. ")


def split_sections(text: str) -> tuple[str, list[Section]]:
    """What stands before the first label, with its line ends, and each section."""
    if not re.search(r"(?i)health ?:", text):
        text = _NO_COLON.sub(r"\1: ", text)
    text = text.replace("|", " ")
    found: list[tuple[str, re.Match[str]]] = []
    seen: set[str] = set()
    for match in _LABEL.finditer(text):
        label = list(_SPELLINGS)[(match.lastindex or 1) - 1]
        if _starts_section(label, match, seen):
            found.append((label, match))
            seen.add(label)
    starts = [match.start() for _, match in found] + [len(text)]
    sections = [
        Section(label, unwrapped(text[match.end() : end]))
        for (label, match), end in zip(found, starts[1:], strict=True)
    ]
    return text[: starts[0]], sections


def _starts_section(label: str, match: re.Match[str], seen: set[str]) -> bool:
    """The same word may stand in the story, or name a spell under Combat."""
    text, end = match.string, match.end()
    before = text[max(0, match.start() - 40) : match.start()]
    starts_line = not before.rpartition("\n")[2].strip(" \t•-+")
    capital = match[0][0].isupper()
    if label not in FIGURES:
        return capital or (starts_line and label not in seen and text.islower())
    if not seen.isdisjoint(_PROSE):
        return starts_line and bool(_NUMBER_ALONE.match(text, end))
    if not seen and _SENTENCE_GOES_ON.match(text, end) and _FIRST_LABELS.search(text, end):
        return False
    if starts_line:
        return bool(_NUMBER.match(text, end)) or (capital and bool(seen))
    return capital and bool(seen or _NUMBER_THEN_LABEL.match(text, end))


def unwrapped(text: str) -> str:
    """The text with a line to each paragraph."""
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return _WRAP.sub(" ", "\n".join(line for line in lines if line.strip("•-+: ")))

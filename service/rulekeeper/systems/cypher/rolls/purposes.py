"""Which of a character's skills, abilities and things are for which roll."""

import re
from functools import lru_cache
from typing import NamedTuple

from rulekeeper.engine import fold
from rulekeeper.systems.cypher.sheets.belongings import Ability, Cypher, Item, Skill
from rulekeeper.systems.cypher.terms import RollUse, Stat

Aid = Skill | Ability | Item | Cypher

_FILLER = frozenset({"all", "any", "task", "roll", "action"})


def _words(name: str) -> str:
    """The telling words of a name, singular and between spaces, so that `in` matches whole words."""
    words = (word.removesuffix("s") for word in re.findall(r"\w+", fold(name).replace("defence", "defense")))
    return f" {' '.join(word for word in words if word not in _FILLER) or fold(name)} "


def may_serve(aid: Aid, use: RollUse) -> bool:
    return not aid.applies_to or use in aid.applies_to


class Purpose(NamedTuple):
    """What a roll is for."""

    use: RollUse
    names: tuple[str, ...] = ()
    """What this very roll is called, such as "Speed defense", the weapon's name or the challenge's."""
    general_name: str = ""
    """What every roll like it is called, such as "Attack"."""

    def admits(self, aid: Aid) -> bool:
        return may_serve(aid, self.use)

    @lru_cache(maxsize=4096)  # noqa: B019 - a purpose is a small value
    def is_called(self, name: str) -> bool:
        """Whether a skill of this name covers the roll whatever the circumstances."""
        return _words(name) in map(_words, (self.general_name, *self.names))

    @lru_cache(maxsize=4096)  # noqa: B019
    def is_named_in(self, name: str) -> bool:
        """As a Speed defense is in "Speed defense without shield". A challenge's name may be the longer."""
        words = _words(name)
        if self.use is RollUse.TASK:
            return any(words in _words(each) for each in self.names)
        return self.is_called(name) or any(_words(each) in words for each in self.names)

    def always_hindered_by(self, inability: Skill) -> bool:
        """A task or an attack may be of many sorts, so a list that holds one does not settle it."""
        listed = self.use in inability.applies_to and self.use not in (RollUse.TASK, RollUse.ATTACK)
        return listed or (self.admits(inability) and self.is_named_in(inability.name))

    def plainly_admits(self, aid: Aid) -> bool:
        """Whether the sheet itself shows that it serves, so that the GM need not agree."""
        if aid.applies_to or self.use is RollUse.TASK:
            return self.admits(aid)
        if self.use is RollUse.ATTACK and isinstance(aid, Ability) and aid.is_for_attacks:
            return True
        return self.is_named_in(aid.name)


INITIATIVE = Purpose(RollUse.INITIATIVE, ("Initiative",))
DEFENSES = {stat: Purpose(RollUse[f"{stat}_DEFENSE"], (f"{stat.label} defense",), "Defense") for stat in Stat}

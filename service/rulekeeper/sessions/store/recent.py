"""What this process knows of the sessions that it changed last, so that the next change need not read first.

Nothing is answered from it alone. A change that was decided on it counts only if its commit finds the session
still at that revision, and every other outcome is decided again on a fresh read. A read takes from it only
the parsed form of a text that the store has just sent again.
"""

from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from cachetools import LRUCache

from rulekeeper.sessions import caps
from rulekeeper.sessions.play.state import parts
from rulekeeper.sessions.play.state.parts import Kind, Part

CAPACITY_BYTES = 4 * caps.MEBIBYTE
"""Of stored text. Parsed, it takes several times as much."""
SESSION_BYTES = 64 * 1024
_PART_BYTES = 150
_OF_ONE_CALL = (Kind.RECEIPT, *parts.LOGGED)


@dataclass(slots=True)
class Known:
    """Some parts of a session, as stored and as parsed."""

    texts: dict[Part[Any], bytes | None]
    values: dict[Part[Any], Any]
    revision: int | None
    """At which all were so. None if another commit came between their reading and ours."""
    likely_current: bool = False
    """False while replicas take turns at the session, since a wrong guess costs more than a read."""
    size: int = 0
    """Set when it is kept."""


class RecentSessions:
    """The least recently changed are forgotten first."""

    def __init__(self) -> None:
        self._known: LRUCache[str, Known] = LRUCache(CAPACITY_BYTES, attrgetter("size"))

    def get(self, session_id: str) -> Known | None:
        return self._known.get(session_id)

    def seats_and_sheets(self, session_id: str) -> list[Part[Any]]:
        """Those that are known. A read that will need them all saves a round trip by asking at once."""
        known = self.get(session_id)
        return [part for part in known.texts if part.kind in (Kind.SEAT, Kind.SHEET)] if known else []

    def forget(self, session_id: str) -> None:
        self._known.pop(session_id, None)

    def keep(self, session_id: str, known: Known) -> None:
        """Takes what a commit read and wrote. Other parts are kept if the commit before was ours too."""
        for part in [part for part in known.texts if part.kind in _OF_ONE_CALL]:
            del known.texts[part], known.values[part]
        earlier = self.get(session_id)
        if known.revision is not None:
            known.likely_current = earlier is None or earlier.revision == known.revision - 1
            if earlier and known.likely_current and not earlier.texts.keys() <= known.texts.keys():
                known.texts, known.values = earlier.texts | known.texts, earlier.values | known.values
        known.size = sum(map(len, filter(None, known.texts.values()))) + _PART_BYTES * len(known.texts)
        if known.size <= SESSION_BYTES:
            self._known[session_id] = known
        else:
            self.forget(session_id)

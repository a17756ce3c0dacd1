"""Dice that can be checked afterwards. `docs/fair-dice.md` specifies them, for good."""

import hashlib
import hmac
import secrets

from rulekeeper.dice import DiceSource, Die, RolledDice
from rulekeeper.dice.sources import HashedFaces
from rulekeeper.limits import Budget


def new_secret() -> str:
    return secrets.token_hex(32)


def commitment_to(secret: str) -> str:
    return hashlib.sha256(bytes.fromhex(secret)).hexdigest()


class FairFaces(HashedFaces):
    """The faces of one roll of one seat, in one of two lanes."""

    kind = DiceSource.FAIR

    def __init__(self, secret: str, seat_id: str, entropy: str, counter: int, lane: str) -> None:
        super().__init__()
        self._key = bytes.fromhex(secret)
        self._roll = f"rulekeeper-fair-1:{seat_id}:{counter}:{lane}"
        self._entropy = entropy
        self._blocks = 0

    def next_block(self) -> bytes:
        message = f"{self._roll}:{self._blocks}:{self._entropy}"
        self._blocks += 1
        return hmac.new(self._key, message.encode(), "sha256").digest()


class FairDice(RolledDice):
    """An opponent's dice have a lane of their own, so players can check theirs without seeing those."""

    __slots__ = ("_lanes", "_terms")

    def __init__(self, secret: str, seat_id: str, entropy: str, counter: int, budget: Budget) -> None:
        self._terms = secret, seat_id, entropy, counter
        self._lanes = [FairFaces(*self._terms, "own")]
        super().__init__(self._lanes[0], budget)

    def roll(self, sides: int, label: str, *, secret: bool = False) -> Die:
        if secret and len(self._lanes) == 1:
            self._lanes.append(FairFaces(*self._terms, "opponent"))
        self.source = self._lanes[secret]
        return super().roll(sides, label, secret=secret)

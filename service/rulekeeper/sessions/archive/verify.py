"""Checking the dice in an export, from nothing but the file."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import auto
from typing import NamedTuple

from pydantic import ConfigDict

from rulekeeper.dice import DiceSource
from rulekeeper.engine import Choice, Model
from rulekeeper.limits import Budget
from rulekeeper.sessions.archive.files import ExportFile, read_part
from rulekeeper.sessions.play.actions.fair import FairDice, commitment_to
from rulekeeper.sessions.play.state.events import Digest, EventBase, EventKind, RollProof, Visibility
from rulekeeper.sessions.play.state.seats import GM_SEAT, Count, Seat, SeatId

_COMMITTING = (EventKind.SESSION_CREATED, EventKind.SESSION_IMPORTED, EventKind.SECRET_ROTATED)
_REVEALING = (EventKind.SECRET_ROTATED, EventKind.SESSION_CLOSED)


class FindingKind(Choice):
    ALTERED = auto()
    REMOVED = auto()
    PENDING = auto()
    WITHHELD = auto()
    PHYSICAL = auto()


class Finding(NamedTuple):
    number: int
    kind: FindingKind
    cause: str

    def __str__(self) -> str:
        return f"Event {self.number}: {self.cause}"


@dataclass
class Report:
    verified: int = 0
    """How many rolls came out the same."""
    findings: list[Finding] = field(default_factory=list)

    @property
    def faults(self) -> list[Finding]:
        return [each for each in self.findings if each.kind in (FindingKind.ALTERED, FindingKind.REMOVED)]

    @property
    def pending(self) -> list[Finding]:
        return [each for each in self.findings if each.kind is FindingKind.PENDING]

    def __str__(self) -> str:
        heading = "FAILED" if self.faults else "INCOMPLETE" if self.pending else "OK"
        counts = Counter(each.kind for each in self.findings)
        others = "".join(f", {counts[kind]} {kind.label}" for kind in FindingKind if counts[kind])
        return f"{heading}: {self.verified} roll{'s' * (self.verified != 1)} verified{others}."


class _Lenient(Model):
    """Only what the dice need is read, so a file from a release with more games can be checked too."""

    model_config = ConfigDict(extra="ignore")


class _Head(_Lenient):
    revision: Count
    viewer: SeatId
    commitment: Digest


class _Settings(_Lenient):
    physical_dice: bool


class _Event(_Lenient, EventBase):
    model_config = _Lenient.model_config

    settings: _Settings | None = None


def verify(file: ExportFile) -> Report:
    """Recompute every roll whose secret is revealed, and look for what is missing."""
    head = read_part(_Head, file.members)
    secrets = {
        commitment_to(event.revealed_secret): event.revealed_secret
        for event in file.entries("events", _Event)
        if event.revealed_secret
    }
    walk = _Walk(secrets, whole=head.viewer == GM_SEAT)
    for event in file.entries("events", _Event):
        walk.step(event)
    walk.reach(head.revision + 1)
    walk.end(head, file.entries("seats", Seat))
    return walk.report


class _Walk:
    """Goes through the log, keeping what was in force at each event."""

    def __init__(self, secrets: dict[str, str], *, whole: bool) -> None:
        self.report = Report()
        self._secrets, self._whole = secrets, whole
        self._last = 0
        self._commitment: str | None = None
        self._last_commitment: str | None = None
        self._physical = False
        self._entropy: dict[str, str] = {}
        self._rolls = Counter[str]()

    def step(self, event: _Event) -> None:
        self.reach(event.number)
        if event.proof:
            self._fair_roll(event, event.proof)
        elif event.dice and event.dice_source is DiceSource.FACES and self._physical:
            self._note(event.number, FindingKind.PHYSICAL, "physical dice, which nothing can check.")
        elif event.dice:
            self._altered(event.number, "its dice have no proof.")
        self._follow_secret(event)
        if event.settings:
            self._physical = event.settings.physical_dice
        if event.seat:
            self.count(event.seat.id, event.seat.rolls, event.number)
            if event.kind is EventKind.ENTROPY_SET:
                self._entropy[event.seat.id] = event.seat.entropy

    def reach(self, number: int) -> None:
        first, last = self._last + 1, number - 1
        if number < first:
            self._altered(self._last, "the log is out of order or too long here.")
        elif number > first:
            self._note(
                first, FindingKind.REMOVED, f"removed, with all up to {last}." if last > first else "removed."
            )
        self._last = max(self._last, number)

    def count(self, seat_id: str, rolls: int, number: int) -> None:
        """By this event the seat had made so many rolls, all of which the log must have shown."""
        if (missing := rolls - self._rolls[seat_id]) > 0:
            self._note(
                number, FindingKind.REMOVED, f"{missing} of the earlier rolls of seat {seat_id} removed."
            )
            self._rolls[seat_id] = rolls

    def end(self, head: _Head, seats: Iterable[Seat]) -> None:
        """The state at the head of the file must be the one to which the log leads."""
        number = head.revision
        if head.commitment != self._last_commitment:
            self._altered(number, "the file's commitment is not the last in its log.")
        for seat in seats:
            self.count(seat.id, seat.rolls, number)
            if (seat.rolls, seat.entropy) != (self._rolls[seat.id], self._entropy.get(seat.id, "")):
                self._altered(number, f"the rolls or the entropy of seat {seat.id} are not those of the log.")

    def _follow_secret(self, event: _Event) -> None:
        """Only its own kind of event may change the secret, or one could be swapped in beside a roll."""
        for what, value, kinds in (
            ("revealed secret", event.revealed_secret, _REVEALING),
            ("commitment", event.commitment, _COMMITTING),
        ):
            if bool(value) != (event.kind in kinds):
                self._altered(event.number, f"it {'cannot' if value else 'must'} have a {what}.")
        if event.revealed_secret:
            if commitment_to(event.revealed_secret) != self._commitment:
                self._altered(event.number, "the secret is not the one committed to.")
            self._commitment = None
        if event.commitment:
            self._commitment = self._last_commitment = event.commitment

    def _fair_roll(self, event: _Event, proof: RollProof) -> None:
        seat_id, number = event.seat_id, event.number
        self.count(seat_id, proof.counter, number)
        entropy = self._entropy.get(seat_id, "")
        in_force = {"commitment": self._commitment, "entropy": entropy, "counter": self._rolls[seat_id]}
        self._rolls[seat_id] = max(self._rolls[seat_id], proof.counter + 1)
        secret = self._secrets.get(proof.commitment)
        if wrong := [name for name, value in in_force.items() if value != getattr(proof, name)]:
            self._altered(number, f"its {wrong[0]} is not the one that was in force.")
        elif event.visibility is Visibility.SECRET and seat_id != GM_SEAT and (self._whole or event.dice):
            self._altered(number, "only the GM can roll in secret.")
        elif event.visibility is Visibility.SECRET and not self._whole and not event.dice:
            self._note(number, FindingKind.WITHHELD, "a secret roll, whose dice are only in the GM's export.")
        elif (own := len(event.dice or ()) - len(event.opponent_dice or ())) != proof.own_dice:
            self._altered(number, f"it has {own} dice, but {proof.own_dice} were drawn.")
        elif not event.dice:
            if event.visibility is Visibility.FULL:
                self._altered(number, "its dice are gone.")
        elif secret is None:
            self._note(number, FindingKind.PENDING, "cannot be checked yet: its secret is not revealed.")
        else:
            self._recompute(event, FairDice(secret, seat_id, proof.entropy, proof.counter, Budget(2**31)))

    def _recompute(self, event: _Event, dice: FairDice) -> None:
        opposed = set(event.opponent_dice or ())
        for index, die in enumerate(event.dice or ()):
            face = dice.face(die.sides, "", secret=index in opposed)
            if face != die.face:
                self._altered(
                    event.number, f"die {index + 1} (d{die.sides}) shows {die.face}, but must show {face}."
                )
                return
        self.report.verified += 1

    def _altered(self, number: int, cause: str) -> None:
        self._note(number, FindingKind.ALTERED, f"altered: {cause}")

    def _note(self, number: int, kind: FindingKind, cause: str) -> None:
        self.report.findings.append(Finding(number, kind, cause))

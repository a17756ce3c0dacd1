"""The match itself."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from types import MappingProxyType
from typing import NamedTuple

from rulekeeper.dice import GivenFaces, RandomFaces, RolledDice, SeededFaces, Source
from rulekeeper.engine.data.encounter import Encounter
from rulekeeper.engine.data.models import Json, Model
from rulekeeper.engine.data.parsing import parse
from rulekeeper.engine.data.roles import names_hidden_sheet
from rulekeeper.engine.data.sheets import Sheet, require_legal
from rulekeeper.engine.installed import scene_of, system_named, system_of
from rulekeeper.engine.match.actions import ActionOffer, Viewpoint
from rulekeeper.engine.match.lazy_list import LazyList
from rulekeeper.engine.match.listing import Listing
from rulekeeper.engine.match.offers import Offer, OfferKind
from rulekeeper.engine.match.progress import Progress
from rulekeeper.engine.match.state import State
from rulekeeper.engine.rules.payload_parts import Step
from rulekeeper.engine.rules.payloads import summarize
from rulekeeper.engine.rules.table import Table
from rulekeeper.engine.system import System
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.limits import Budget


class _LastMove(NamedTuple):
    """Enough to make a move again, this time in words."""

    state: State
    move: Offer
    dice: RolledDice


class Match:
    """One game in play: its sheets, its encounter and the rolls that are waited for. It never changes."""

    def __init__(
        self, state: State, *, played: int = 0, won: tuple[str, ...] = (), last: _LastMove | None = None
    ) -> None:
        """Use `from_scene` or `from_sheets`, unless you keep the state yourself, as a session does."""
        self._state, self._played, self._won, self._last = state, played, won, last
        self._due: LazyList[Offer] | None = None

    @staticmethod
    def from_scene(game: str | System, house_rules: Model | Json | None = None) -> "Match":
        """A game's ready-made scene, by the game's id."""
        system = system_named(game) if isinstance(game, str) else game
        scene = scene_of(system)
        return Match.from_sheets(scene.sheets, house_rules, system=system, fight=scene.encounter)

    @staticmethod
    def from_sheets(
        sheets: Iterable[Sheet],
        house_rules: Model | Json | None = None,
        *,
        system: System | None = None,
        fight: bool = True,
        strict: bool = True,
    ) -> "Match":
        """Sheets of one game. With `fight`, all that can fight are in an encounter, if the game has those.

        A sheet with no id is given one. With `strict`, options that need a GM's agreement are left out.
        """
        by_id = _by_id(list(sheets))
        system = system or system_of(next(iter(by_id.values())))
        for index, sheet in enumerate(by_id.values()):
            if not system.has_kind_of(sheet):
                message = f"{sheet.name} is not a sheet of {system.rulebook.title}. A match has one game."
                raise Refusal(ErrorCode.RULE_VIOLATION, message, f"sheets[{index}]")
            require_legal(sheet, f"sheets[{index}].")
        if not isinstance(house_rules, Model):
            house_rules = parse(system.house_rules or Model, house_rules or {})
        state = State(system, MappingProxyType(by_id), house_rules=house_rules, strict=strict)
        if not (fight and system.encounters):
            return Match(state)
        progress = Progress(state, explains=False)
        progress.begin_encounter(list(filter(system.encounters.side, by_id.values())), field="sheets")
        return Match(progress.settled())

    @property
    def state(self) -> State:
        return self._state

    @property
    def sheets(self) -> Mapping[str, Sheet]:
        """By their ids."""
        return self._state.sheets

    @property
    def encounter(self) -> Encounter | None:
        return self._state.encounter

    @property
    def is_over(self) -> bool:
        """Whether play waits for nobody."""
        return not self.moves()

    @property
    def winners(self) -> tuple[str, ...]:
        """The sides that were left standing in the encounter, or the parts of a shared sheet that won."""
        return self._won or tuple(part for sheet in self.sheets.values() for part in sheet.winning_parts())

    def moves(self) -> Sequence[Offer]:
        """The due moves, each with no option taken. None is tried before it is asked for."""
        if self._due is None:
            self._due = LazyList(each for each in Listing(self._state, Viewpoint()).due() if each.is_listed())
        return self._due

    def moves_of(self, sheet_id: str) -> list[Offer]:
        """All that can be done with one sheet, due or not."""
        listing, sheet = Listing(self._state, Viewpoint()), self.sheets[sheet_id]
        return [offer for offer in chain(listing.of(sheet), listing.endings(sheet)) if offer.is_listed()]

    def play(
        self,
        move: Offer,
        options: Sequence[str] = (),
        *,
        seed: str | None = None,
        faces: Sequence[int] | None = None,
        source: Source | None = None,
    ) -> "Match":
        """The match after one of its moves, with options by their texts or ids. Raises `Refusal`.

        The dice are random, or from one of `seed`, `faces` and `source`. One seed may be given for every
        move of a match, since each move draws other dice from it.
        """
        if move.state is not self._state:
            raise Refusal(ErrorCode.REVISION_CONFLICT, "This move was offered by another match.", "move")
        if (seed is not None) + (faces is not None) + (source is not None) > 1:
            raise Refusal(ErrorCode.INVALID_INPUT, "Give at most one of seed, faces and source.", "faces")
        if seed is not None:
            source = SeededFaces(f"{seed}/{self._played}" if self._played else seed)
        elif faces is not None:
            source = GivenFaces(faces)
        move, dice = move.with_options(options), RolledDice(source or RandomFaces(), Budget())
        progress = _make(self._state, move, Table(dice, dice.budget, explains=False), self._played)
        dice.source.finish()
        state, last = progress.settled(), _LastMove(self._state, move, dice)
        won = () if state.encounter else progress.winners or self._won
        return Match(state, played=self._played + 1, won=won, last=last)

    @property
    def steps(self) -> list[Step]:
        """The reason for every number of the move that led here."""
        return [Step(rule=rule, text=text) for table in self._told for rule, text, _ in table.steps]

    @property
    def summary(self) -> str:
        """The move that led here, in one line."""
        headline = " ".join(table.headline for table in self._told if table.headline)
        return summarize(headline, self._last.dice.rolled if self._last else [])

    @cached_property
    def _told(self) -> list[Table]:
        if self._last is None:
            return []
        state, move, rolled = self._last
        dice = RolledDice(GivenFaces([die.face for die in rolled.rolled]), Budget())
        table = Table(dice, dice.budget)
        table.conclude("" if isinstance(move, ActionOffer) and not move.asked_sheet else f"{move.text}.")
        progress = _make(state, move, table, self._played - 1)
        progress.settled()
        return [table, *progress.news]


def _make(state: State, move: Offer, table: Table, number: int) -> Progress:
    if not isinstance(move, ActionOffer):
        progress = Progress(state, explains=table.explains)
        if move.kind is OfferKind.END_TURN:
            progress.end_turn(move.sheet)
        elif move.answers:
            progress.withdraw(move.answers)
        else:
            progress.end_encounter()
        return progress
    if rolls := move.rolls_to_ask():
        move.require_legal()
        progress = Progress(state, explains=table.explains)
        if move.answers:
            progress.withdraw(move.answers)
        progress.ask([each._replace(id=f"{number}.{index}") for index, each in enumerate(rolls)])
        return progress
    state, request = move.admitted()
    move.operation.check(request)
    table.concealed = names_hidden_sheet(request)
    result = move.operation.apply(table, request)
    progress = Progress(state, explains=table.explains)
    progress.act(move.operation, request, result, turn_of=move.turn_of, answers=move.answers)
    return progress


def _by_id(sheets: list[Sheet]) -> dict[str, Sheet]:
    if not sheets:
        raise Refusal(ErrorCode.RULE_VIOLATION, "A match needs at least one sheet.", "sheets")
    by_id: dict[str, Sheet] = {}
    for index, sheet in enumerate(sheets):
        sheet_id = sheet.id or f"sheet-{index + 1}"
        if sheet_id in by_id:
            raise Refusal(
                ErrorCode.RULE_VIOLATION, f'Two sheets have the id "{sheet_id}".', f"sheets[{index}]"
            )
        by_id[sheet_id] = sheet if sheet.id else sheet.but(id=sheet_id)
    return by_id

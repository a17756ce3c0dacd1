"""A move that runs one of a game's actions, and the viewpoint from which it is tried."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from operator import itemgetter
from typing import Any

from rulekeeper.engine.data.marks import marked, marked_fields
from rulekeeper.engine.data.models import Model
from rulekeeper.engine.data.roles import Role, actor_in, is_hidden, sheets_in
from rulekeeper.engine.data.sheets import Sheet
from rulekeeper.engine.match.aftermath import rewound_for
from rulekeeper.engine.match.offers import Decider, Offer, OfferKind, Switch
from rulekeeper.engine.match.options import Mix, Options
from rulekeeper.engine.match.state import AskedRoll, State
from rulekeeper.engine.rules.moves import Move, Position, with_house_rules
from rulekeeper.engine.rules.odds import RUN_COST
from rulekeeper.engine.rules.operations import require_distinct_sheets
from rulekeeper.engine.rules.trials import Trial, Verdicts
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.limits import Budget


class Viewpoint:
    """For whom moves are listed. As it stands, someone who sees all and may do anything."""

    sees_hidden = True

    def __init__(self, budget: Budget | None = None) -> None:
        self.budget = budget or Budget()
        """Pays for trying moves, for their options and for their chances."""

    def decides(self, decider: Decider) -> bool:
        return True

    def position_of(self, state: State, sheet: Sheet) -> Position:
        """That from which a sheet's moves and options are made."""
        return state.position_of(sheet)

    def parts_in(self, sheet: Sheet) -> tuple[str, ...]:
        """Those of a shared sheet that are theirs."""
        return ()

    def check(self, action: "ActionOffer") -> None:
        """Refuse an action that the rules allow, but not to them."""


_sheet_in = itemgetter(2)


class _NamedSheets:
    """The sheets that a request names."""

    __slots__ = ("any_is_hidden", "request", "roles", "sheets")

    def __init__(self, request: Model) -> None:
        self.request, self.roles = request, marked(request, Role)
        self.sheets: list[Sheet] = list(map(_sheet_in, self.roles))
        self.any_is_hidden = any(map(is_hidden, self.sheets))


class ActionOffer(Offer):
    """A move that runs one of the game's actions, or asks another to. Nothing is worked out until asked."""

    kind = OfferKind.ACTION
    _options: Options | None = None
    _mix: Mix | None = None
    _request: Model | None = None
    _tried: Trial | Refusal | None = None
    _named: _NamedSheets | None = None

    def __init__(
        self,
        state: State,
        decider: Decider,
        move: Move[Any],
        viewpoint: Viewpoint,
        due: bool = True,
        occasion: str = "",
        turn_of: str | None = None,
        answers: AskedRoll | None = None,
    ) -> None:
        self.state, self.decider, self.move, self.viewpoint = state, decider, move, viewpoint
        self.due, self.occasion, self.turn_of, self.answers = due, occasion, turn_of, answers
        self.operation, self.title, self.group = move.operation, move.text, move.group or move.text
        self.sheet = decider.sheet
        self.is_reply = answers is not None and answers.is_reply
        """Whether it is the second party's answer to a roll."""
        self.may_ask = move.asks or (move.operation.reply is not None and not self.is_reply)

    def named_in(self, request: Model) -> _NamedSheets:
        """Of one of its requests. A list asks this many times over, and mostly of the same one."""
        if self._named is None or self._named.request is not request:
            self._named = _NamedSheets(request)
        return self._named

    @property
    def request(self) -> Model:
        if self._request is None:
            if self.move.is_complete and not self._mix:
                self._request = with_house_rules(self.move.request, self.state.house_rules)
            else:
                self._request = (self._mix or self._all_options.plain).request
        return self._request

    @property
    def requests(self) -> list[Model]:
        return [self.request, *self._further_requests()]

    @property
    def is_answer(self) -> bool:
        return self.answers is not None

    @property
    def text(self) -> str:
        return ", ".join([self.title, *(each.text for each in self._mix.taken)]) if self._mix else self.title

    @property
    def option_ids(self) -> list[str]:
        return [each.id for each in self._mix.taken] if self._mix else []

    @property
    def target_ids(self) -> list[str]:
        """Whom it is aimed at: the other sheets that it names, but for those that only help or pay."""
        request = self._mix.request if self._mix else self.move.request
        aimed_at: dict[str | None, None] = {}
        for one in (request, *self.move.also_asks):
            for _, role, sheet in self.named_in(one).roles:
                if role is not Role.ALLY or sheet is self._second_party(request):
                    aimed_at[sheet.id] = None
        aimed_at.pop(self.sheet.id, None)
        return list(filter(None, aimed_at))

    def rests_on(self) -> list[Sheet]:
        sheets = [self.sheet, *self.named_in(self.move.request).sheets]
        for further in self.move.also_asks:
            sheets += sheets_in(further)
        return sheets

    @property
    def asked_sheet(self) -> Sheet | None:
        """If it is not rolled yet, the sheet whose holder it goes to next."""
        if not self.may_ask:
            return None
        return actor_in(self.request) if self.move.asks else self._second_party(self.request)

    def rolls_to_ask(self) -> list[AskedRoll]:
        """Those that making it opens. With none, making it runs the action."""
        if not (asked := self.asked_sheet):
            return []
        operation, is_reply = self.operation, not self.move.asks
        rolls = [AskedRoll.of(operation, self.request, asked, is_reply=is_reply, turn_of=self.turn_of)]
        for request in self._further_requests():
            rolls.append(AskedRoll.of(operation, request, actor_in(request) or asked, turn_of=self.turn_of))
        return rolls

    @property
    def cost(self) -> str | None:
        if not self.move.asks and (told := self._trial().preview.cost) is not None:
            return told or None
        taken = [each.cost for each in self._mix.taken] if self._mix else []
        costs = [self.move.cost, *(taken if any(taken) else [self._all_options.plain_cost])]
        return " and ".join(filter(None, costs)) or None

    @property
    def success(self) -> Fraction | None:
        if (verdicts := self._verdicts(whole=False)) is None:
            return None
        is_reply = self.is_reply
        own = [chance for verdict, chance in verdicts.items() if verdict.success != is_reply]
        return own[0] if len(own) == 1 else sum(own, Fraction(0))

    @property
    def outcomes(self) -> dict[str, Fraction] | None:
        if (verdicts := self._verdicts(whole=True)) is None:
            return None
        outcomes: dict[str, Fraction] = defaultdict(Fraction)
        for verdict in sorted(verdicts, key=lambda verdict: verdict.success):
            outcomes[verdict.outcome] += verdicts[verdict]
        return dict(outcomes)

    def is_legal(self) -> bool:
        return isinstance(self._tried or self._try(), Trial)

    def is_listed(self) -> bool:
        """A roll that was asked for is listed though it is wasted, or it could not be answered."""
        tried = self._tried or self._try()
        is_asked_for = self.answers is not None and self._mix is None
        return isinstance(tried, Trial) and (is_asked_for or not tried.preview.is_wasted)

    def require_legal(self) -> None:
        self._trial()

    def admitted(self) -> tuple[State, Model]:
        """The state on which it is made, and its request there. Raises any refusal but its own rule's."""
        self.viewpoint.check(self)
        state, request = rewound_for(self.state, self.operation, self.request)
        state.check(self.operation, request)
        if self.answers:
            require_distinct_sheets(request)  # An imported request may name one twice.
        if state.requests and not self.answers and self._repeats_one_of(state.requests):
            raise Refusal(ErrorCode.RULE_VIOLATION, "This roll has been asked for already.")
        return state, request

    def options(self) -> Iterator[Switch]:
        options, chosen = self._all_options, self.option_ids
        for option, mix in options.switched(self._mix or options.plain):
            move = self._with(mix) if mix else None
            if move and move.is_legal():
                yield Switch(option.id, option.group, option.text, option.id in chosen, move)
            elif option.id in chosen:
                yield Switch(option.id, option.group, option.text, True, None)

    def has_options(self, accepted: set[Hashable]) -> bool:
        """A move that has options against one target is taken to have them against the next of its like."""
        move = self.move
        terms, hidden = _terms_but_for_targets(move.request), self.named_in(move.request).any_is_hidden
        key = move.operation, move.asks, move.variants, self.is_reply, hidden, terms
        if self._mix or key in accepted:
            return True
        if any(move.is_legal() for move in self.with_one_more()):
            accepted.add(key)
        return key in accepted

    def with_one_more(self) -> Iterator["ActionOffer"]:
        mix = self._mix or self._all_options.plain
        return (self._with(mix.plus(option)) for option in self._all_options.open_in(mix))

    def buttons(self) -> Iterator["ActionOffer"]:
        mix = self._mix or self._all_options.plain
        moves = (self._with(mix.plus(each)) for each in self._all_options.open_in(mix) if each.suggested)
        return (move for move in moves if move.is_listed())

    def with_options(self, names: Sequence[str]) -> "ActionOffer":
        if not names:
            return self
        move = self._with(self._all_options.mix_of(names, self._mix))
        move.require_legal()
        return move

    def supposing(self, state: State, requests: Sequence[Model]) -> "ActionOffer":
        """The move as it would be in another state, with these `requests`, for someone who sees all."""
        other = self._with(Mix(requests[0]))
        other.state, other.viewpoint = state, Viewpoint(self.viewpoint.budget)
        other.move = replace(self.move, request=requests[0], also_asks=tuple(requests[1:]))
        other._options, other._mix = None, Mix(requests[0])
        return other

    def _with(self, mix: Mix) -> "ActionOffer":
        terms = self.due, self.occasion, self.turn_of, self.answers
        other = ActionOffer(self.state, self.decider, self.move, self.viewpoint, *terms)
        other._options, other._mix = self._options, mix if mix.taken else None
        return other

    @property
    def _all_options(self) -> Options:
        """One that asks another has none but its own: the action's are that one's to choose."""
        if self._options is None:
            move, position = self.move, self.viewpoint.position_of(self.state, self.sheet)
            chooser = move.operation.reply if move.operation.reply and self.is_reply else move.operation
            variants = move.variants or (None if move.asks else chooser.variants)
            if variants and not position.strict and self.named_in(move.request).any_is_hidden:
                # Against something hidden, what needs the GM's say is the GM's in every session.
                position = replace(position, strict=True)
            request = with_house_rules(move.request, position.house_rules)
            self._options = Options(request, variants, position, self.viewpoint.budget)
        return self._options

    def _second_party(self, request: Model) -> Sheet | None:
        reply = self.operation.reply
        return getattr(request, reply.role) if reply else None

    def _further_requests(self) -> list[Model]:
        return [with_house_rules(each, self.state.house_rules) for each in self.move.also_asks]

    def _verdicts(self, *, whole: bool) -> Verdicts | None:
        viewpoint = self.viewpoint
        if not self.move.has_odds or (self.may_ask and self.asked_sheet):
            return None
        if not viewpoint.sees_hidden and self.named_in(self.request).any_is_hidden:
            return None
        return self._trial().verdicts(viewpoint.budget, sees_hidden=viewpoint.sees_hidden, whole=whole)

    def _trial(self) -> Trial:
        tried = self._tried or self._try()
        if isinstance(tried, Refusal):
            raise tried
        return tried

    def _try(self) -> Trial | Refusal:
        self.viewpoint.budget.spend(RUN_COST)
        try:
            _, request = self.admitted()
            for further in self._further_requests() if self.move.also_asks else ():
                Trial(self.operation, further)
            self._tried = Trial(self.operation, request, self.viewpoint.parts_in(self.sheet), self.is_reply)
        except Refusal as refusal:
            self._tried = refusal.with_traceback(None)
        return self._tried

    def _repeats_one_of(self, waiting: Sequence[AskedRoll]) -> bool:
        """Whether it would ask for a roll that is waited for already, or for one that reads the same."""
        alike = [each for each in waiting if each.is_made_by(self.operation, self.request)]
        if not (alike and self.asked_sheet):
            return False
        new = self.rolls_to_ask()[0]
        return any(
            each.sheet_id == new.sheet_id
            and (each.text == new.text or each.request(self.state.sheets) == self.request)
            for each in alike
        )


def _terms_but_for_targets(request: Model) -> Hashable:
    """Each value stands there by its identity, since hashing a sheet would be slow."""
    return tuple(map(id, (request.__dict__ | _no_targets(type(request))).values()))


@cache
def _no_targets(kind: type[Model]) -> dict[str, None]:
    return {name: None for name, _, role in marked_fields(kind, Role) if role is Role.TARGET}

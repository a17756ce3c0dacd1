"""A move as it would be with some options, and what each further one would make of it."""

from collections.abc import Callable
from typing import Annotated, TypeVar

from pydantic import Field, StringConstraints

from rulekeeper.engine import Json, Model, Offer
from rulekeeper.engine.match.offers import Switch
from rulekeeper.engine.rules.odds import chance_json
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.sessions import caps
from rulekeeper.sessions.play.moves import move_ids
from rulekeeper.sessions.play.moves.describing import Describer, success_json
from rulekeeper.sessions.play.state.snapshot import Snapshot

T = TypeVar("T")


class MovePreviewInput(Model):
    """A move from `sessionMoves`, with the options to take."""

    move_id: str = Field(min_length=33, max_length=100, pattern=move_ids.PATTERN)
    """Its id."""
    options: tuple[Annotated[str, StringConstraints(min_length=1, max_length=300)], ...] = Field(
        default=(), max_length=caps.MOVE_OPTIONS.value
    )
    """The ids of its options, from `movePreview`."""


def preview_move(snapshot: Snapshot, request: MovePreviewInput) -> Json:
    offer = move_ids.find_move(snapshot, request.move_id, request.options)
    options = list(offer.options())
    outcomes = _within_work(lambda: offer.outcomes)
    return {
        "text": Describer(snapshot).move(offer)["text"],
        **_cost_and_chance(offer),
        "outcomes": outcomes
        and [{"outcome": name, "chance": chance_json(p)} for name, p in outcomes.items()],
        "options": [
            {"id": each.id, "group": each.group, "text": each.text, "chosen": each.chosen}
            | {"replaces": _replaced(offer, each)}
            | _cost_and_chance(each.move)
            for each in options
        ],
    }


def _replaced(offer: Offer, switch: Switch) -> list[str]:
    kept = switch.move.option_ids if switch.move and not switch.chosen else offer.option_ids
    return [each for each in offer.option_ids if each not in kept]


def _cost_and_chance(offer: Offer | None) -> Json:
    if offer is None:
        return {"cost": None, "success": None}
    return {"cost": offer.cost, "success": _within_work(lambda: success_json(offer))}


def _within_work(odds: Callable[[], T]) -> T | None:
    """Odds that would take too long are left out, and the move can still be made."""
    try:
        return odds()
    except Refusal as refusal:
        if refusal.code is not ErrorCode.LIMIT_EXCEEDED:
            raise
        return None

"""From a game's sheet to its state in play, and back."""

from collections.abc import Iterable

from rulekeeper.engine import fold
from rulekeeper.systems.midnight_riders.enums import MADNESS, REPUTATION, MoveKind, Phase
from rulekeeper.systems.midnight_riders.flow.state import Decision, RiderState, State
from rulekeeper.systems.midnight_riders.sheets.fields import (
    EventScores,
    GroupScene,
    Rider,
    RolledHappening,
    TrackScores,
)
from rulekeeper.systems.midnight_riders.sheets.game import Game


def load(game: Game) -> State:
    """The state of a game whose sheet has no faults."""
    by_name = {
        fold(rider.name): RiderState(
            index, rider.name, rider.by_track(), rider.eggs, rider.picked, rider.option, rider.stung
        )
        for index, rider in enumerate(game.riders)
    }

    def named(names: Iterable[str | None]) -> list[RiderState]:
        return [by_name[fold(name)] for name in names if name]

    state = State(
        game.settings,
        list(by_name.values()),
        event=game.event,
        phase=game.phase,
        rolled=(game.happening.category, game.happening.number) if game.happening else None,
        happening=game.active_happening,
        waiting=named(game.waiting),
        deciding=named(game.deciding),
        group_over=game.group_over,
        spoils=game.spoils.by_track() if game.spoils else {},
        beast=named([game.beast]),
        ladder=named(game.ladder),
        beast_wins=game.beast_wins,
        challenger_wins=game.challenger_wins,
        winners=named(game.winners),
        history={
            row.event: [score for each in row.scores for score in (each.madness, each.reputation)]
            for row in game.history
        },
    )
    for in_play, rider in zip(state.riders, game.riders, strict=True):
        effect = game.effect_on(rider)
        asked = game.phase is Phase.HAPPENING and in_play in state.deciding
        in_play.effect = effect.choices[rider.option] if effect.choices and not asked else effect
    if group := game.group:
        rival = by_name[fold(group.rival)].index if group.rival else None
        state.group_scene = Decision(MoveKind.START_GROUP, group.track, rival, group.npc)
        state.members = named(group.members)
    return state


def names(riders: Iterable[RiderState]) -> tuple[str, ...]:
    return tuple(each.name for each in riders)


def save(state: State, name: str, sheet_id: str | None = None, notes: str = "") -> Game:
    spoils = state.spoils
    return Game(
        id=sheet_id,
        name=name,
        notes=notes,
        settings=state.settings,
        riders=tuple(map(_rider, state.riders)),
        event=state.event,
        phase=state.phase,
        happening=state.rolled and RolledHappening(category=state.rolled[0], number=state.rolled[1]),
        waiting=names(state.waiting),
        deciding=names(state.deciding),
        group=_group_scene(state) if state.members else None,
        group_over=state.group_over,
        spoils=TrackScores(madness=spoils[MADNESS], reputation=spoils[REPUTATION]) if spoils else None,
        beast=state.beast[0].name if state.beast else None,
        ladder=names(state.ladder),
        beast_wins=state.beast_wins,
        challenger_wins=state.challenger_wins,
        winners=names(state.winners),
        history=tuple(_event_scores(event, row) for event, row in state.history.items()),
    )


def _rider(rider: RiderState) -> Rider:
    return Rider(
        name=rider.name,
        madness=rider.scores[MADNESS],
        reputation=rider.scores[REPUTATION],
        eggs=rider.eggs,
        picked=rider.picked,
        option=rider.option,
        stung=rider.stung,
    )


def _group_scene(state: State) -> GroupScene:
    scene = state.group_scene
    rival = None if scene.rival is None else state.riders[scene.rival].name
    return GroupScene(track=scene.track, rival=rival, npc=scene.npc, members=names(state.members))


def _event_scores(event: int, row: list[int]) -> EventScores:
    pairs = zip(row[::2], row[1::2], strict=True)
    return EventScores(event=event, scores=tuple(TrackScores(madness=m, reputation=r) for m, r in pairs))

"""How a simulated rider decides."""

from collections.abc import Callable, Iterator, Sequence
from enum import auto

from rulekeeper.engine import Choice, chance_of
from rulekeeper.systems.midnight_riders.enums import (
    MADNESS,
    REPUTATION,
    TRACKS,
    MoveKind,
    NpcLevel,
    Option,
    Phase,
)
from rulekeeper.systems.midnight_riders.flow.contests import QUIET, points_for
from rulekeeper.systems.midnight_riders.flow.groups import group_of, terms_of
from rulekeeper.systems.midnight_riders.flow.phases import legal_decisions
from rulekeeper.systems.midnight_riders.flow.prospects import Matchup, wins
from rulekeeper.systems.midnight_riders.flow.scenes import contestant_for, opposing_contestant
from rulekeeper.systems.midnight_riders.flow.state import Decision, RiderState, State
from rulekeeper.systems.midnight_riders.happenings.effects import NO_HAPPENING, Change

Draw = Callable[[int], int]
"""Gives the face of a die with so many sides."""


class Strategy(Choice):
    """How a simulated rider plays: at random, on one track, against NPCs, or for the most expected points."""

    RANDOM = auto()
    MADNESS_ONLY = auto()
    REPUTATION_ONLY = auto()
    NPCS_ONLY = auto()
    BEST_POINTS = auto()

    @property
    def label(self) -> str:
        return super().label.replace("npc", "NPC")


_OWN_TRACK = {Strategy.MADNESS_ONLY: MADNESS, Strategy.REPUTATION_ONLY: REPUTATION}
_FAVORS = {Option.FAVOR_MADNESS: MADNESS, Option.EAT_EGG: MADNESS, Option.FAVOR_REPUTATION: REPUTATION}
_TEAMING_UP = (MoveKind.AGREE_TRUCE, MoveKind.RECRUIT)
_LEVELS = tuple(NpcLevel)


def simulated_decisions(state: State, strategies: Sequence[Strategy], draw: Draw) -> Iterator[Decision]:
    """Each next move, until the game is over. The caller makes one before asking for another."""
    while not state.winners:
        rider = state.decider
        if rider is None:
            yield legal_decisions(state)[0]
        elif (strategy := strategies[rider.index]) is Strategy.BEST_POINTS:
            yield best_decision(state, draw, lambda decision: expected_points(state, decision))
        elif state.phase is Phase.SCENE:
            yield _scene(state, rider, strategy, draw)
        else:
            yield best_decision(state, draw, lambda decision: _preference(state, strategy, decision))


def best_decision(state: State, draw: Draw, worth: Callable[[Decision], float]) -> Decision:
    """One of the legal moves that are worth the most, at random."""
    worths = {decision: worth(decision) for decision in legal_decisions(state)}
    most = max(worths.values())
    best = [decision for decision, each in worths.items() if each == most]
    return best[draw(len(best)) - 1]


def _scene(state: State, rider: RiderState, strategy: Strategy, draw: Draw) -> Decision:
    """A random Scene within the strategy, or the nearest to it that the Happening offers."""
    track = _OWN_TRACK.get(strategy) or TRACKS[draw(2) - 1]
    if strategy is Strategy.NPCS_ONLY or draw(4) == 1:
        wanted = Decision(MoveKind.SCENE, track, None, _LEVELS[draw(3) - 1])
    else:
        other = draw(len(state.riders) - 1) - 1
        wanted = Decision(MoveKind.SCENE, track, other + (other >= rider.index))
    if state.happening is NO_HAPPENING:
        return wanted

    def likeness(decision: Decision) -> int:
        as_wanted = (decision.rival, decision.npc) == (wanted.rival, wanted.npc)
        opposed = as_wanted or terms_of(state, decision).foe is not None
        return 2 * (decision.track is track) + opposed

    return best_decision(state, draw, likeness)


def _preference(state: State, strategy: Strategy, decision: Decision) -> int:
    """How a decision outside a rider's own Scene suits a simple strategy."""
    track, group = _OWN_TRACK.get(strategy), state.group_scene
    if decision.kind is MoveKind.JOIN:
        off_track = track not in (None, group.track)
        against_rider = strategy is Strategy.NPCS_ONLY and group.rival is not None
        return -1 if off_track or against_rider else 0
    if track and decision.kind is MoveKind.TAKE_SHARE:
        lead = decision.madness - decision.reputation
        return lead if track is MADNESS else -lead
    if track and decision.kind is MoveKind.CHOOSE and decision.option:
        return 1 if _FAVORS.get(decision.option) is track else 0
    return -1 if decision.kind in _TEAMING_UP else 0


def expected_points(state: State, decision: Decision) -> float:
    """What a move is expected to add to its rider's scores at once, leaving the minimum aside."""
    confessed = _net(group_of(state).confession) if decision.option is Option.CONFESS else 0
    if state.phase is Phase.SCENE:
        return confessed + _expected_of_scene(state, decision)
    if decision.kind is MoveKind.CHOOSE:
        return _net(state.deciding[0].effect.choices[decision.option].at_once)
    # A share in a Group or a team never costs anything.
    shares = decision.kind is MoveKind.JOIN or decision.kind in _TEAMING_UP
    return confessed + shares + len(decision.rivals) + decision.madness + decision.reputation


def _expected_of_scene(state: State, decision: Decision) -> float:
    """A Group is weighed as if nobody will join it."""
    rider, terms = state.waiting[0], terms_of(state, decision)
    own = contestant_for(QUIET, state, rider, decision.track, terms)
    other = opposing_contestant(QUIET, state, decision, terms)
    prize, cost = _net(terms.on_win), _net(terms.on_loss)
    if decision.kind is MoveKind.START_GROUP:
        group = group_of(state)
        prize = _net(group.prize_alone or terms.on_win) + _net(group.spoils)
    setback = rider.effect.setback
    if setback and setback.follows(decision.track, to_rider=decision.rival is not None):
        cost += _net(setback.change)
    chance, gain = chance_of(wins, Matchup.of(own, other)), points_for(own, other) + prize
    return round(_net(terms.on_declaring) + chance * gain + (1 - chance) * cost, 9)


def _net(change: Change) -> int:
    return sum(change.values()) if change else 0

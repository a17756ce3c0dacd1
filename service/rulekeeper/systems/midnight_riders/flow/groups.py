"""Group Scenes: starting one, joining it, rolling it and dividing its spoils."""

from rulekeeper.engine import Ranking, Table
from rulekeeper.systems.midnight_riders.enums import MADNESS, REPUTATION, MoveKind, Option, Phase
from rulekeeper.systems.midnight_riders.flow.contests import (
    Contestant,
    higher_wins,
    roll,
    tell_roll,
    tie_winner,
)
from rulekeeper.systems.midnight_riders.flow.events import end_scene
from rulekeeper.systems.midnight_riders.flow.scenes import (
    contestant_for,
    decisions_under,
    foe_in,
    opposing_contestant,
    score,
)
from rulekeeper.systems.midnight_riders.flow.state import Decision, RiderState, State
from rulekeeper.systems.midnight_riders.happenings.effects import Group, SceneTerms
from rulekeeper.systems.midnight_riders.rules import rules


def group_of(state: State) -> Group:
    assert state.happening.group, "only a Happening with a Group leads here"
    return state.happening.group


def terms_of(state: State, decision: Decision) -> SceneTerms:
    """The terms of a Scene or a Group that the next rider may start."""
    if decision.kind is MoveKind.START_GROUP:
        return group_of(state).terms
    return state.waiting[0].effect.scenes[decision.option]


def opponent_in(state: State, decision: Decision) -> str:
    if decision.rival is None:
        return foe_in(decision, terms_of(state, decision)).name
    return state.riders[decision.rival].name


def _confessions(group: Group) -> list[Option | None]:
    return [None, Option.CONFESS] if group.confession else [None]


def scene_decisions(state: State) -> list[Decision]:
    """The Scenes that the next rider may play, and the Groups that they may start."""
    decisions: list[Decision] = []
    for option, terms in state.waiting[0].effect.scenes.items():
        decisions += decisions_under(state, terms, MoveKind.SCENE, option)
    group = state.happening.group
    if group is None or state.group_over:
        return decisions
    if group.until_won:
        decisions = [decision for decision in decisions if decision.track is not group.terms.track]
    for option in _confessions(group):
        decisions += decisions_under(state, group.terms, MoveKind.START_GROUP, option)
    return decisions


def start_group(table: Table, state: State, decision: Decision) -> None:
    group, starter = group_of(state), state.waiting[0]
    state.group_scene, state.phase = decision, Phase.GROUP_JOINING
    opponent = opponent_in(state, decision)
    table.announce(
        rules.HAPPENING, "{} starts a Group on {.label} against {}.", starter, decision.track, opponent
    )
    _add_member(table, state, starter)
    _confess(table, state, starter, decision)
    if decision.rival is not None:
        state.change(table, state.riders[decision.rival], group.terms.for_rival)
    state.deciding = [
        each for each in state.others(starter) if each.index != decision.rival or group.confession
    ]


def joining_decisions(state: State) -> list[Decision]:
    opposed = state.deciding[0].index == state.group_scene.rival
    kinds = [MoveKind.STAY_OUT] if opposed else [MoveKind.JOIN, MoveKind.STAY_OUT]
    return [Decision(kind, option=option) for kind in kinds for option in _confessions(group_of(state))]


def answer_group(table: Table, state: State, decision: Decision) -> None:
    rider, joins = state.deciding.pop(0), decision.kind is MoveKind.JOIN
    table.announce(rules.HAPPENING, "{} joins the Group." if joins else "{} stays out of the Group.", rider)
    if joins:
        _add_member(table, state, rider)
    _confess(table, state, rider, decision)
    if not state.deciding:
        state.phase = Phase.GROUP_ROLL


def _add_member(table: Table, state: State, rider: RiderState) -> None:
    state.members.append(rider)
    state.change(table, rider, group_of(state).terms.on_declaring)


def _confess(table: Table, state: State, rider: RiderState, decision: Decision) -> None:
    if decision.option is Option.CONFESS:
        table.announce(rules.HAPPENING, "{} confesses.", rider)
        state.change(table, rider, group_of(state).confession)


def group_contestants(table: Table, state: State) -> tuple[dict[RiderState, Contestant], Contestant]:
    """What each member rolls, and what their opponent does."""
    scene, terms = state.group_scene, group_of(state).terms
    members = {rider: contestant_for(table, state, rider, scene.track, terms) for rider in state.members}
    return members, opposing_contestant(table, state, scene, terms)


def roll_group(table: Table, state: State, _: Decision) -> bool:
    """Whether the Group's first member is among the winners."""
    group, members = group_of(state), state.members
    contestants, other = group_contestants(table, state)
    # No Happening has both a Group and a bonus, so the faces are the results.
    ranking = table.dice.rank_highest(
        [contestant.pool for contestant in contestants.values()], [m.name for m in members]
    )
    faces = ranking.faces or _equivalent_faces(ranking, len(members))
    results = dict(zip(members, faces, strict=True))
    for rider in members:
        tell_roll(table, rules.HAPPENING, contestants[rider], results[rider])
    target = roll(table, rules.HAPPENING, other)

    if group.separate:
        winners = [m for m in members if higher_wins(table, m.name, results[m], other.name, target)]
    else:
        winners = members if higher_wins(table, "the Group", max(faces), other.name, target) else []
    settle_group(table, state, winners, results, contestants, other)
    return members[0] in winners


def settle_group(
    table: Table,
    state: State,
    winners: list[RiderState],
    results: dict[RiderState, int],
    contestants: dict[RiderState, Contestant],
    other: Contestant,
) -> None:
    """Apply what comes of the roll."""
    scene = state.group_scene
    if winners:
        table.announce(rules.HAPPENING, "The Group Scene against {.name} is won by {}.", other, winners)
    else:
        table.announce(rules.HAPPENING, "The Group loses to {.name}.", other)
    if winners and other.rank:
        best = _highest_roller(table, winners, results)
        score(table, state, best, scene.track, contestants[best], other)
    elif scene.rival is not None:
        best = _highest_roller(table, state.members, results)
        score(table, state, state.riders[scene.rival], scene.track, other, contestants[best])
    _reward(table, state, group_of(state), winners)


def _equivalent_faces(ranking: Ranking, count: int) -> list[int]:
    """Under odds, faces that give the first member the same outcome as any others of this ranking would."""
    others = [ranking.best] if ranking.best > ranking.first else [ranking.first] * ranking.ties
    return [ranking.first, *others] + [0] * (count - 1 - len(others))


def _highest_roller(table: Table, riders: list[RiderState], results: dict[RiderState, int]) -> RiderState:
    """The one whose die counts for the usual points."""
    top = max(results[rider] for rider in riders)
    best = tie_winner(table, [rider for rider in riders if results[rider] == top])
    table.tell(rules.HAPPENING, "The Group's highest roller is {}.", best)
    return best


def _reward(table: Table, state: State, group: Group, winners: list[RiderState]) -> None:
    prize = group.prize_alone if group.prize_alone and len(state.members) == 1 else group.terms.on_win
    for rider in winners:
        state.change(table, rider, prize)
    state.members, state.group_over = [], bool(winners) or not group.until_won
    if winners and group.spoils:
        state.phase, state.deciding, state.spoils = Phase.SPOILS, [*winners], dict(group.spoils)
        _give_rest_to_last_winner(table, state)
    else:
        _end_group(table, state)


def share_decisions(state: State) -> list[Decision]:
    return [
        Decision(MoveKind.TAKE_SHARE, madness=madness, reputation=reputation)
        for madness in range(state.spoils[MADNESS] + 1)
        for reputation in range(state.spoils[REPUTATION] + 1)
    ]


def take_share(table: Table, state: State, decision: Decision) -> None:
    _take(table, state, decision.madness, decision.reputation)
    _give_rest_to_last_winner(table, state)


def _take(table: Table, state: State, madness: int, reputation: int) -> None:
    rider, share = state.deciding.pop(0), {MADNESS: madness, REPUTATION: reputation}
    taken = "a share" if madness or reputation else "none"
    table.announce(rules.HAPPENING, "{} takes {} of the spoils.", rider, taken)
    state.change(table, rider, {track: amount for track, amount in share.items() if amount})
    state.spoils = {track: left - share[track] for track, left in state.spoils.items()}


def _give_rest_to_last_winner(table: Table, state: State) -> None:
    if len(state.deciding) == 1:
        _take(table, state, state.spoils[MADNESS], state.spoils[REPUTATION])
        state.spoils = {}
        _end_group(table, state)


def _end_group(table: Table, state: State) -> None:
    state.phase = Phase.SCENE
    end_scene(table, state)

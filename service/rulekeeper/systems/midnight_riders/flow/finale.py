"""Hell to Pay: winning outright, the two finales and the team-up."""

from itertools import groupby

from rulekeeper.engine import Table
from rulekeeper.systems.midnight_riders.enums import MADNESS, REPUTATION, Finale, MoveKind, Phase, Track
from rulekeeper.systems.midnight_riders.flow.contests import Contestant, beats, order_by_d12, tie_winner
from rulekeeper.systems.midnight_riders.flow.scenes import die_for, with_eggs
from rulekeeper.systems.midnight_riders.flow.state import Decision, RiderState, State
from rulekeeper.systems.midnight_riders.lookups import HELL_TO_PAY
from rulekeeper.systems.midnight_riders.rules import rules


def _leaders(state: State, track: Track) -> list[RiderState]:
    top = max([each.scores[track] for each in state.riders])
    return [each for each in state.riders if each.scores[track] == top]


def start_finale(table: Table, state: State, _: Decision) -> None:
    top_madness, top_reputation = _leaders(state, MADNESS), _leaders(state, REPUTATION)
    if on_both := [each for each in top_madness if each in top_reputation]:
        table.announce(rules.OUTRIGHT, "On top of both tracks: {}.", on_both)
        _declare_winners(table, state, rules.OUTRIGHT, [tie_winner(table, on_both)])
        return
    state.event, beast = HELL_TO_PAY, tie_winner(table, top_madness)
    state.beast = [beast]
    if state.settings.finale is Finale.BETA:
        state.ladder, state.phase = [tie_winner(table, top_reputation)], Phase.FINAL_BATTLE
        table.announce(
            rules.FINALE_BETA,
            "Hell to Pay: {}, top in Madness, faces {}, top in Reputation.",
            beast,
            state.ladder,
        )
        return
    for _reputation, equals in groupby(sorted(state.others(beast), key=_reputation_of), _reputation_of):
        state.ladder += reversed(order_by_d12(table, rules.TIES, list(equals)))
    table.announce(rules.FINALE_BRACKET, "Hell to Pay: {}, top in Madness, is the beast.", beast)
    table.announce(rules.FINALE_BRACKET, "The ladder, from the bottom, is {}.", state.ladder)
    _next_on_ladder(state)


def _reputation_of(rider: RiderState) -> int:
    return rider.scores[REPUTATION]


def _next_on_ladder(state: State) -> None:
    if len(state.ladder) == 2:
        state.phase, state.deciding = Phase.TRUCE, [*state.ladder]
    else:
        state.phase = Phase.BOUT


def answer_truce(table: Table, state: State, decision: Decision) -> None:
    rider = state.deciding.pop(0)
    if decision.kind is MoveKind.REFUSE_TRUCE:
        table.announce(rules.TEAM_UP, "{} refuses a truce.", rider)
        state.phase, state.deciding = Phase.BOUT, []
        return
    table.announce(rules.TEAM_UP, "{} agrees to a truce.", rider)
    if not state.deciding:
        table.announce(rules.TEAM_UP, "{} and {} face the beast together.", *state.ladder)
        state.phase = Phase.FINAL_BATTLE


def _with_scores(
    table: Table, rule: str, side: list[RiderState], track: Track, pool: tuple[int, ...]
) -> Contestant:
    """Dice to which each rider on a side adds their score."""
    for rider in side:
        table.tell(rule, "{} adds {.label}: {:+}.", rider, track, rider.scores[track])
    return Contestant(
        " and ".join([rider.name for rider in side]), pool, sum([r.scores[track] for r in side])
    )


def _challengers(table: Table, state: State, rule: str, team: list[RiderState]) -> Contestant:
    die = max(die_for(table, state, rider, REPUTATION) for rider in team)
    if len(team) > 1:
        table.tell(rules.TEAM_UP, "The team rolls its larger die, a d{}.", die)
    return _with_scores(table, rule, team, REPUTATION, (die,))


def fight_contestants(table: Table, state: State) -> tuple[Contestant, Contestant]:
    """The two sides of the next bout or round, in the order in which they roll."""
    if state.phase is Phase.BOUT:
        first = _challengers(table, state, rules.FINALE_BRACKET, state.ladder[:1])
        return first, _challengers(table, state, rules.FINALE_BRACKET, state.ladder[1:2])
    if state.settings.finale is Finale.BETA:
        own = _with_scores(table, rules.FINALE_BETA, state.beast, MADNESS, (12,))
        return own, _with_scores(table, rules.FINALE_BETA, state.ladder, REPUTATION, (12,))
    (beast,) = state.beast
    pool = with_eggs(table, beast, die_for(table, state, beast, MADNESS))
    own = _with_scores(table, rules.FINAL_BATTLE, state.beast, MADNESS, pool)
    return own, _challengers(table, state, rules.FINAL_BATTLE, state.ladder)


def fight(table: Table, state: State, _: Decision) -> bool:
    """Whether the first to roll wins: the rider who is climbing the ladder, or the beast."""
    if state.phase is Phase.BOUT:
        return _bout(table, state)
    if state.settings.finale is Finale.BETA:
        return _beta_battle(table, state)
    return _battle_round(table, state)


def _bout(table: Table, state: State) -> bool:
    first, second, *above = state.ladder
    won = beats(table, rules.FINALE_BRACKET, *fight_contestants(table, state))
    winner, loser = (first, second) if won else (second, first)
    table.announce(rules.FINALE_BRACKET, "{} beats {} on the ladder.", winner, loser)
    if above:
        state.ladder = [winner, *above]
        _next_on_ladder(state)
    else:
        state.phase, state.deciding, state.ladder = Phase.RECRUITING, [winner], [winner, loser]
    return won


def answer_recruiting(table: Table, state: State, decision: Decision) -> None:
    winner, loser = state.ladder
    if decision.kind is MoveKind.RECRUIT:
        table.announce(rules.TEAM_UP, "{} recruits {}.", winner, loser)
    else:
        table.announce(rules.TEAM_UP, "{} faces the beast alone.", winner)
        state.ladder = [winner]
    state.phase, state.deciding = Phase.FINAL_BATTLE, []


def _beta_battle(table: Table, state: State) -> bool:
    won = beats(table, rules.FINALE_BETA, *fight_contestants(table, state))
    _declare_winners(table, state, rules.FINALE_BETA, state.beast if won else state.ladder)
    return won


def _battle_round(table: Table, state: State) -> bool:
    own, other = fight_contestants(table, state)
    won = beats(table, rules.FINAL_BATTLE, own, other)
    if won:
        state.beast_wins += 1
    else:
        state.challenger_wins += 1
    tally = state.beast_wins, state.challenger_wins
    template = "The round goes to {.name}: the beast has won {} and lost {}."
    table.announce(rules.FINAL_BATTLE, template, own if won else other, *tally)
    if max(tally) > state.settings.best_of // 2:
        _declare_winners(table, state, rules.FINAL_BATTLE, state.beast if won else state.ladder)
    return won


def _declare_winners(table: Table, state: State, rule: str, winners: list[RiderState]) -> None:
    state.phase, state.winners = Phase.OVER, [*winners]
    table.announce(rule, "{} wins the game." if len(winners) == 1 else "{} and {} win the game.", *winners)

"""Whose turn it is, and what they may do."""

from rulekeeper.engine import Model
from rulekeeper.systems.midnight_riders.enums import MADNESS, REPUTATION, MoveKind, Option, Phase
from rulekeeper.systems.midnight_riders.flow.choices import SCENE_KINDS, Move
from rulekeeper.systems.midnight_riders.flow.groups import opponent_in
from rulekeeper.systems.midnight_riders.flow.phases import legal_decisions
from rulekeeper.systems.midnight_riders.flow.saving import names
from rulekeeper.systems.midnight_riders.flow.state import Decision, State
from rulekeeper.systems.midnight_riders.lookups import EVENTS, HappeningRow

KINDS_WITH_ODDS = (*SCENE_KINDS, MoveKind.JOIN, MoveKind.ROLL_GROUP, MoveKind.FIGHT)


class LegalMove(Model):
    """One thing that can be done now."""

    text: str
    """A label for it."""
    move: Move
    """What to send to `play`."""
    has_odds: bool
    """Whether it is a contest, or enters one, so that its odds can be asked for."""


class Standing(Model):
    """A rider's scores, and the dice that they give before any Happening."""

    name: str
    """The rider."""
    madness: int
    """The Madness score."""
    madness_die: int
    """The sides of the Madness die."""
    reputation: int
    """The Reputation score."""
    reputation_die: int
    """The sides of the Reputation die."""


class Turn(Model):
    """Where a game stands, and every way in which it can go on."""

    phase: Phase
    """What the game is waiting for."""
    rider: str | None
    """Whose decision it is. When null, any rider may take the next step."""
    choices: tuple[LegalMove, ...]
    """Every legal move. There are none once the game is over."""
    event_name: str | None
    """The name of the latest Event to have begun."""
    happening: HappeningRow | None
    """The Happening of the Event under way."""
    standings: tuple[Standing, ...]
    """The riders, in seat order."""
    winners: tuple[str, ...]
    """Who won, once the game is over."""

    @staticmethod
    def of(state: State, *, with_choices: bool = True) -> "Turn":
        """A move that is only tried needs none of the choices that would follow it."""
        choices = (
            LegalMove(
                text=label(state, decision),
                move=Move.of(state, decision),
                has_odds=decision.kind in KINDS_WITH_ODDS,
            )
            for decision in (legal_decisions(state) if with_choices else ())
        )
        standings = (
            Standing(
                name=each.name,
                madness=each.scores[MADNESS],
                madness_die=state.die(each, MADNESS),
                reputation=each.scores[REPUTATION],
                reputation_die=state.die(each, REPUTATION),
            )
            for each in state.riders
        )
        return Turn(
            phase=state.phase,
            rider=state.decider.name if state.decider else None,
            choices=tuple(choices),
            event_name=EVENTS[state.event - 1] if state.event else None,
            happening=state.rolled and HappeningRow.of(*state.rolled),
            standings=tuple(standings),
            winners=names(state.winners),
        )


_LABELS = {
    MoveKind.START_EVENT: "Start the next Event",
    MoveKind.JOIN: "Join the Group",
    MoveKind.STAY_OUT: "Stay out of the Group",
    MoveKind.ROLL_GROUP: "Roll the Group Scene",
    MoveKind.START_FINALE: "See whether there is Hell to Pay",
    MoveKind.AGREE_TRUCE: "Agree to a truce",
    MoveKind.REFUSE_TRUCE: "Refuse a truce",
    MoveKind.FIGHT: "Roll the fight",
    MoveKind.RECRUIT: "Recruit the loser",
    MoveKind.GO_ALONE: "Face the beast alone",
}


def label(state: State, decision: Decision) -> str:
    if decision.kind is MoveKind.CHOOSE:
        return decision.option.label if decision.option else "Do neither"
    if decision.kind is MoveKind.NAME_RIVALS:
        return f"Name {', '.join(state.riders[index].name for index in decision.rivals) or 'nobody'}"
    if decision.kind is MoveKind.TAKE_SHARE:
        return f"Take {decision.madness} Madness and {decision.reputation} Reputation"
    if decision.kind in SCENE_KINDS:
        text = f"{group_label(decision)} against {opponent_in(state, decision)}"
    else:
        text = _LABELS[decision.kind]
    if decision.option is Option.OPT_IN:
        return f"{text} ({state.happening.subject})"
    return f"{text} ({decision.option.label})" if decision.option else text


def group_label(decision: Decision) -> str | None:
    """The one button under which many like decisions stand."""
    if decision.kind is MoveKind.SCENE:
        return f"Play for {decision.track.label}"
    if decision.kind is MoveKind.START_GROUP:
        return f"Start a Group on {decision.track.label}"
    if decision.kind is MoveKind.TAKE_SHARE:
        return f"Take {decision.madness} Madness"
    return "Name rivals" if decision.kind is MoveKind.NAME_RIVALS else None

"""The ways in which a game's sheet can contradict the rules or itself."""

from collections.abc import Iterator

from pydantic.alias_generators import to_camel

from rulekeeper.engine import Fault, fold, repeated
from rulekeeper.systems.midnight_riders.enums import Finale, Phase
from rulekeeper.systems.midnight_riders.lookups import HELL_TO_PAY, LAST_SCORED_EVENT
from rulekeeper.systems.midnight_riders.rules import rules
from rulekeeper.systems.midnight_riders.settings import FEWEST_RIDERS, MOST_RIDERS
from rulekeeper.systems.midnight_riders.sheets.fields import GameFields

Check = tuple[object, str, str, str]
"""Something that must be true, then the field, the rule and the message for when it is not."""

_IN_EVENT = ("happening", "waiting")
_IN_FINALE = ("beast", "ladder")
_NEEDED = {
    Phase.EVENT_START: (),
    Phase.HAPPENING: (*_IN_EVENT, "deciding"),
    Phase.SCENE: _IN_EVENT,
    Phase.GROUP_JOINING: (*_IN_EVENT, "group", "deciding"),
    Phase.GROUP_ROLL: (*_IN_EVENT, "group"),
    Phase.SPOILS: (*_IN_EVENT, "spoils", "deciding", "group_over"),
    Phase.FINALE_START: (),
    Phase.TRUCE: (*_IN_FINALE, "deciding"),
    Phase.BOUT: _IN_FINALE,
    Phase.RECRUITING: (*_IN_FINALE, "deciding"),
    Phase.FINAL_BATTLE: _IN_FINALE,
    Phase.OVER: ("winners",),
}
_ALSO_ALLOWED = {
    Phase.SCENE: ("group_over",),
    Phase.FINAL_BATTLE: ("beast_wins", "challenger_wins"),
    Phase.OVER: (*_IN_FINALE, "beast_wins", "challenger_wins"),
}
_PHASE_FIELDS = dict.fromkeys(
    name for names in (*_NEEDED.values(), *_ALSO_ALLOWED.values()) for name in names
)


def faults_of(game: GameFields) -> Iterator[Fault]:
    yield from game.settings.faults("settings.")
    for checks in (_riders, _names, _phase, _happening, _group, _finale, _history):
        for holds, field, rule, message in checks(game):
            if not holds:
                yield Fault(field=field, rule=rule, message=message)


def _riders(game: GameFields) -> Iterator[Check]:
    settings = game.settings
    yield FEWEST_RIDERS <= len(game.riders) <= MOST_RIDERS, "riders", rules.SETUP, "A game has 3 to 6 riders."
    yield not repeated(game.parts()), "riders", rules.SETUP, "Each rider needs a name of their own."
    for index, rider in enumerate(game.riders):
        for track in ("madness", "reputation"):
            score, field = getattr(rider, track), f"riders[{index}].{track}"
            yield score >= settings.minimum_score, field, rules.MINIMUM, "This score is below the minimum."
            unplayed = score == settings.starting_score
            yield game.event or unplayed, field, rules.SETUP, "A game opens at its starting score."


def _names(game: GameFields) -> Iterator[Check]:
    known = set(map(fold, game.parts()))
    lists = {
        "waiting": game.waiting,
        "deciding": game.deciding,
        "ladder": (*game.ladder, game.beast),
        "winners": game.winners,
        "group": (*game.group.members, game.group.rival) if game.group else (),
    }
    for field, given in lists.items():
        names = [name for name in given if name]
        for name in names:
            yield fold(name) in known, field, rules.SETUP, f'There is no rider named "{name}".'
        yield not repeated(names), field, rules.SETUP, "A rider is named twice here."


def _phase(game: GameFields) -> Iterator[Check]:
    phase, needed = game.phase, _NEEDED[game.phase]
    for name in _PHASE_FIELDS:
        if name not in _ALSO_ALLOWED.get(phase, ()):
            message = f"The phase {phase} {'needs' if name in needed else 'has no use for'} this field."
            yield bool(getattr(game, name)) == (name in needed), to_camel(name), rules.EVENTS, message
    if phase is Phase.EVENT_START:
        fits = game.event < LAST_SCORED_EVENT
    elif "waiting" in needed:
        fits = 1 <= game.event <= LAST_SCORED_EVENT
    else:
        fits = game.event == (HELL_TO_PAY if game.beast else LAST_SCORED_EVENT)
    yield fits, "event", rules.EVENTS, f"The phase {phase} cannot come at Event {game.event}."


def _happening(game: GameFields) -> Iterator[Check]:
    picks = int(game.active_happening.one is not None)
    picked = sum(rider.picked for rider in game.riders)
    yield picked == picks, "riders", rules.HAPPENING, f"The Happening picks {picks} of the riders."
    asked = set(map(fold, game.deciding)) if game.phase is Phase.HAPPENING else set()
    for index, rider in enumerate(game.riders):
        effect, path = game.effect_on(rider), f"riders[{index}]"
        if fold(rider.name) in asked:
            has_choice = effect.choices or effect.names_rivals
            yield has_choice, "deciding", rules.HAPPENING, f"{rider.name} has nothing to choose."
        options = effect.choices if effect.choices and fold(rider.name) not in asked else (None,)
        yield rider.option in options, f"{path}.option", rules.HAPPENING, "This does not fit the Happening."
        stings = effect.setback and effect.setback.stings
        yield stings or not rider.stung, f"{path}.stung", rules.HAPPENING, "There is no sting in this Event."
        offers = game.event - (fold(rider.name) in asked)
        yield rider.eggs <= offers, f"{path}.eggs", rules.HAPPENING, "An Event gives one egg at most."


def _group(game: GameFields) -> Iterator[Check]:
    group, scene = game.active_happening.group, game.group
    if group is None:
        unused = not (scene or game.spoils or game.group_over)
        yield unused, "happening", rules.HAPPENING, "This Event has no Group Scene."
        return
    if scene:
        members, terms = list(map(fold, scene.members)), group.terms
        starts = members and members[:1] == list(map(fold, game.waiting[:1]))
        yield (
            starts,
            "group.members",
            rules.HAPPENING,
            "A Group's first member is the rider whose Scene it is.",
        )
        unasked = set(members).isdisjoint(map(fold, game.deciding))
        yield unasked, "deciding", rules.HAPPENING, "A member of the Group has already decided."
        yield terms.track in (None, scene.track), "group.track", rules.HAPPENING, "This is not its track."
        if terms.foe:
            opposed = scene.rival is None and scene.npc is terms.foe.level
        else:
            opposed = (scene.rival is None) != (scene.npc is None)
        yield opposed, "group", rules.HAPPENING, "A Group has one opponent, which must fit the Happening."
    if game.spoils:
        left = game.spoils.by_track()
        won = group.spoils and all(0 <= left[track] <= most for track, most in group.spoils.items())
        yield won, "spoils", rules.HAPPENING, "The Happening does not give these spoils."
        yield len(game.deciding) > 1, "deciding", rules.HAPPENING, "Spoils are divided among two or more."


def _finale(game: GameFields) -> Iterator[Check]:
    phase, beta = game.phase, game.settings.finale is Finale.BETA
    ladder, deciding = list(map(fold, game.ladder)), list(map(fold, game.deciding))
    if phase in (Phase.TRUCE, Phase.BOUT, Phase.RECRUITING):
        yield not beta, "phase", rules.FINALE_BETA, "The beta finale has no ladder."
        yield len(ladder) >= 2, "ladder", rules.FINALE_BRACKET, "A bout needs two riders."
    if phase in (Phase.TRUCE, Phase.RECRUITING):
        yield len(ladder) <= 2, "ladder", rules.TEAM_UP, "Only the last two may team up."
        turns = (ladder, ladder[1:]) if phase is Phase.TRUCE else (ladder[:1],)
        yield deciding in turns, "deciding", rules.TEAM_UP, "This is not who decides on a team."
    if phase is Phase.FINAL_BATTLE:
        yield len(ladder) <= (1 if beta else 2), "ladder", rules.TEAM_UP, "There are too many challengers."
        undecided = max(game.beast_wins, game.challenger_wins) <= (0 if beta else game.settings.best_of // 2)
        yield undecided, "phase", rules.FINAL_BATTLE, "With these wins the game would be over."
    yield len(game.winners) <= 2, "winners", rules.TEAM_UP, "At most two riders win together."
    if game.beast and game.riders:
        top = max(rider.madness for rider in game.riders)
        top_madness = fold(game.beast) in [fold(rider.name) for rider in game.riders if rider.madness == top]
        yield top_madness, "beast", rules.FINALE_BRACKET, "The beast is a rider who leads in Madness."


def _history(game: GameFields) -> Iterator[Check]:
    earlier, finished = -1, game.event - bool(game.waiting)
    for index, row in enumerate(game.history):
        path = f"history[{index}]"
        yield earlier < row.event <= finished, f"{path}.event", rules.CSV, "Rows follow the Events played."
        yield len(row.scores) == len(game.riders), f"{path}.scores", rules.CSV, "A row has every rider."
        earlier = row.event

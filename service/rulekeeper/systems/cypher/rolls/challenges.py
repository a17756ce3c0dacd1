"""Tasks that the GM sets in advance."""

from rulekeeper.engine import Name, Table, action
from rulekeeper.systems.cypher.rules import rules
from rulekeeper.systems.cypher.sheets.challenge import Challenge
from rulekeeper.systems.cypher.terms import Difficulty, HouseRules, Ruled, Stat


class ChallengeCreateInput(HouseRules):
    """A task for the players to attempt."""

    name: Name
    """What the players are told of it."""
    difficulty: Difficulty
    """From 0 to 10."""
    pool: Stat | None = None
    """The pool that pays for Effort on it. Without one, each player names it."""
    hidden: bool = True
    """Whether a session keeps the difficulty from all but the GM."""


class ChallengeCreateResult(Ruled):
    """A task that has been set."""

    challenge: Challenge
    """The sheet, to name in a task."""


@action(example={"name": "The vault door", "difficulty": 5, "pool": "INTELLECT"}, gm_only=True, creates=True)
def challenge_create(table: Table, request: ChallengeCreateInput) -> ChallengeCreateResult:
    """Set a task, by default with a hidden difficulty. Players attempt it with their own choice of Effort."""
    challenge = Challenge(**request.model_dump(by_alias=False, exclude={"ruleset"}))
    table.conceal_if_hidden(challenge)
    table.note(rules.DIFFICULTY, f"{challenge.name} has difficulty {challenge.difficulty}.")
    if challenge.hidden:
        table.note(rules.HIDDEN_DIFFICULTY, "The GM keeps the difficulty hidden.", public=True)
    opening = f"The GM sets a task: {challenge.name}"
    table.conclude(f"{opening}, difficulty {challenge.difficulty}.", public=f"{opening}.")
    return ChallengeCreateResult(ruleset=request.ruleset, challenge=challenge)

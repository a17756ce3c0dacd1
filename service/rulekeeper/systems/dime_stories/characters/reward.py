"""Gaining, spending and giving Reward."""

from typing import Annotated

from pydantic import Field

from rulekeeper.engine import Actor, Model, Table, Target, action, require
from rulekeeper.systems.dime_stories import examples
from rulekeeper.systems.dime_stories.rules import rules
from rulekeeper.systems.dime_stories.sheets.character import Character
from rulekeeper.systems.dime_stories.sheets.health import alive

Dollars = Annotated[int, Field(ge=1, le=1_000_000_000)]


def pay_reward(character: Character, cost: int, field: str) -> Character:
    name, reward = character.name, character.reward
    require(cost <= reward, rules.REWARD, f"That costs ${cost:,}, and {name} has ${reward:,}.", field)
    return character.but(reward=reward - cost)


class RewardAwardInput(Model):
    """Dollars that a character has gained, by any means."""

    character: Target[Character]
    """Who gained them."""
    amount: Dollars
    """How many."""


class RewardAwardResult(Model):
    """A richer character."""

    character: Character
    """The character afterward."""


@action(example={"character": examples.CHARACTER, "amount": 2500}, when=[alive("character")], gm_only=True)
def reward_award(table: Table, request: RewardAwardInput) -> RewardAwardResult:
    """Add dollars to a character's Reward."""
    character = request.character.but(reward=request.character.reward + request.amount)
    text = "{} gains ${:,}, and has ${:,} of Reward."
    table.announce(rules.REWARD, text, character.name, request.amount, character.reward)
    return RewardAwardResult(character=character)


class RewardSpendInput(Model):
    """Dollars that go on anything but an advance, such as a bribe, a fine or a bad hand of cards."""

    character: Actor[Character]
    """Who pays."""
    amount: Dollars
    """How many."""


class RewardSpendResult(Model):
    """A poorer character."""

    character: Character
    """The character afterward."""


@action(example={"character": examples.CHARACTER.but(reward=500), "amount": 200})
def reward_spend(table: Table, request: RewardSpendInput) -> RewardSpendResult:
    """Take dollars off a character's Reward."""
    character = pay_reward(request.character, request.amount, "amount")
    text = "{} parts with ${:,}, and has ${:,} of Reward."
    table.announce(rules.REWARD, text, character.name, request.amount, character.reward)
    return RewardSpendResult(character=character)


class RewardGiveInput(Model):
    """Dollars that change hands."""

    character: Actor[Character]
    """Who has them. The dead can be relieved of theirs."""
    amount: Dollars
    """How many."""
    recipient: Target[Character]
    """Who gets them."""


class RewardGiveResult(Model):
    """Both characters, after dollars changed hands."""

    character: Character
    """The giver afterward."""
    recipient: Character
    """The recipient afterward."""


@action(
    example={"character": examples.CHARACTER.but(reward=500), "amount": 200, "recipient": examples.PARTNER},
    when=[alive("recipient")],
)
def reward_give(table: Table, request: RewardGiveInput) -> RewardGiveResult:
    """Move dollars from one character's Reward to another's."""
    giver = pay_reward(request.character, request.amount, "amount")
    recipient = request.recipient.but(reward=request.recipient.reward + request.amount)
    table.announce(rules.REWARD, "${:,} passes from {} to {}.", request.amount, giver.name, recipient.name)
    for who in giver, recipient:
        table.tell(rules.REWARD, "{} has ${:,} of Reward.", who.name, who.reward)
    return RewardGiveResult(character=giver, recipient=recipient)

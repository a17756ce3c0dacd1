"""An actor as Foundry VTT's Cypher System exports it: the parts that are read, and how it is opened."""

import html
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from rulekeeper.engine import Limit, require, violation

ITEMS = Limit("foundryItems", 1_000, "items on an imported Foundry actor")

_SYSTEM_ID = "cyphersystem"
_IMPORTERS = {"npc": "npc-import", "companion": "npc-import", "pc": "character-import"}
_AROUND_JSON = "\ufeff\u200b\u00a0 \t\r\n`"
_SECRET = re.compile(r"<section\b[^<>]{0,200}\bsecret\b.*?(?:</section>|\Z)", re.DOTALL)
_BLOCK_END = re.compile(r"</(?:p|div|li|tr|h\d|blockquote)>|<br ?/?>")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_LINK = re.compile(r"@\w{1,20}\[[^\[\]]*\](?:\{([^{}]*)\})?|\[\[(?:/\w{1,20} )?([^\[\]#]*)(?:#[^\[\]]*)?\]\]")


class Part(BaseModel):
    """A piece of an export. Foundry writes a number as text or a number, and an empty box as null or ""."""

    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_empty_boxes(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {key: value for key, value in data.items() if value not in (None, "")}


class Gauge(Part):
    value: int | None = None
    max: int
    edge: int = 0

    @property
    def current(self) -> int:
        return self.max if self.value is None else min(max(self.value, 0), self.max)


class ItemBasics(Part):
    """Each kind of item has a few of these."""

    type: str = ""
    rating: str = ""
    cost: str = "0"
    pool: str = ""
    damage: int = 0
    modifier: str = "eased"
    steps: int = 0
    range: str = ""
    notes: str = ""
    skill_rating: str = "Practiced"
    level: str = ""
    quantity: int = 1
    identified: bool = True


class RollButton(Part):
    pool: str = ""
    additional_cost: int = 0


class GeneralSettings(Part):
    unmasked_form: str = ""
    name_unidentified: str = ""
    initiative_bonus: int = 0


class CombatSettings(Part):
    number_one_action_recoveries: int = 1
    number_ten_minute_recoveries: int = 1


class Settings(Part):
    general: GeneralSettings = Field(default_factory=GeneralSettings)
    roll_button: RollButton = Field(default_factory=RollButton)
    combat: CombatSettings = Field(default_factory=CombatSettings)


class Described(Part):
    description: str = ""
    notes: str = ""
    settings: Settings = Field(default_factory=Settings)


class ItemData(Described):
    archived: bool = False
    active: bool = True
    basic: ItemBasics = Field(default_factory=ItemBasics)


class Item(Part):
    name: str = "Unnamed"
    type: str
    system: ItemData = Field(default_factory=ItemData)


class Actor(Part):
    name: str
    type: str
    items: list[Item] = []


class _Origin(Part):
    """What tells an actor's game and kind, whichever game it is."""

    type: str = ""
    stats: dict[str, Any] = Field(default={}, alias="_stats")
    flags: dict[str, Any] = {}
    system: dict[str, Any] = {}
    items: list[Any] = []

    @property
    def game(self) -> str:
        source = self.flags.get("exportSource")
        named = self.stats.get("systemId") or (source.get("system") if isinstance(source, dict) else None)
        return str(named or _SYSTEM_ID)


A = TypeVar("A", bound=Actor)


def json_in(text: str) -> str | None:
    """The text less any code fence, if it starts as JSON does."""
    bare = text.strip(_AROUND_JSON).removeprefix("json").lstrip()
    return bare if re.match(r"\{|\[\s*\{", bare) else None


def open_actor(model: type[A], text: str, importer: str, rule: str) -> A:
    """The actor, or a refusal that says what the text is instead."""
    bare = json_in(text) or ""
    message = "This is no Foundry actor. Send the JSON that Export Data saves for one actor."
    require(bare.startswith("{"), rule, message, "text")
    with refusing_bad_values(rule, "The actor cannot be read."):
        _check_origin(_Origin.model_validate_json(bare), importer, rule)
        return model.model_validate_json(bare)


def _check_origin(origin: _Origin, importer: str, rule: str) -> None:
    ITEMS.check(len(origin.items), "text")
    message = f'This is an actor of another game, "{origin.game[:60]}", and not of the Cypher System.'
    require(origin.game == _SYSTEM_ID, rule, message, "text")
    message = (
        "This is no actor of Foundry's Cypher System, which has `system.basic`. "
        "It is of another game, or was exported before version 2 of that system."
    )
    require("basic" in origin.system, rule, message, "text")
    message = f'A Foundry "{origin.type[:60]}" cannot be imported, only a "pc", an "npc" or a "companion".'
    require(origin.type in _IMPORTERS, rule, message, "text")
    message = f'This actor is of the type "{origin.type}". Send it to {_IMPORTERS[origin.type]}.'
    require(_IMPORTERS[origin.type] == importer, rule, message, "text")


@contextmanager
def refusing_bad_values(rule: str, opening: str) -> Iterator[None]:
    """Turn a failure to validate into a refusal that names the first fault."""
    try:
        yield
    except ValidationError as error:
        fault = error.errors(include_url=False)[0]
        place = ".".join(to_camel(each) if "_" in each else each for each in map(str, fault["loc"]))
        reason = f"{place}: {fault['msg']}" if place else fault["msg"]
        raise violation(rule, f"{opening} {reason}.", "text") from None


def prose(markup: str, *, secrets: bool = False) -> str:
    """Foundry's HTML as plain text, with a line to each paragraph."""
    markup = markup if secrets else _SECRET.sub("", markup)
    markup = markup.replace("\n", " ").replace("<li>", "• ").replace("</td>", " ")
    text = html.unescape(_TAG.sub("", _BLOCK_END.sub("\n", markup)))
    lines = _LINK.sub(lambda link: link[1] or link[2] or "", text).split("\n")
    return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))

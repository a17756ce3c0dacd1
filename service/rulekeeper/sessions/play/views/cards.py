"""A sheet as a card, which a client can show without knowing its game."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic.alias_generators import to_snake

from rulekeeper.engine import Concealable, Json, PlayerSheet, Sheet, capitalized
from rulekeeper.engine.data.roles import is_hidden
from rulekeeper.engine.rules.payloads import plain_line
from rulekeeper.sessions.play.state.models import SessionModels

_NOT_PRINTED = ("version", "id", "name", "hidden", "notes")


class Place(NamedTuple):
    """What the session knows of a sheet, beside the sheet itself."""

    off_stage: bool = False
    automated: Sequence[Json] = ()


def card_of(models: SessionModels, sheet: Sheet, visible: Json, place: Place, *, for_gm: bool) -> Json:
    """`visible` is the sheet as the reader may see it."""
    card = sheet.as_card()
    hidden = is_hidden(sheet)
    withheld = hidden and not for_gm
    figures: list[Json] = [
        {"label": each.label, "value": None, "maximum": None, "part": each.part}
        if withheld and not each.public
        else {"label": each.label, "value": each.value, "maximum": each.maximum, "part": each.part}
        for each in card.figures
    ]
    if withheld:
        details: Sequence[str] = _listed({key: value for key, value in visible.items() if value})
    else:
        details = _listed(visible) if card.lines is None else card.lines
    fights = models.system_of(sheet).encounters
    if isinstance(sheet, PlayerSheet) and sheet.notes and not withheld:
        details = [*details, f"Notes: {sheet.notes}"]
    if place.automated:
        ways = (" ".join(filter(None, (each["part"], each["strategy"].lower()))) for each in place.automated)
        details = [*details, f"Plays itself: {', '.join(ways)}"]
    lines = [sheet.name, ", ".join(map(_printed, figures)), ", ".join(card.conditions), *details]
    return {
        "sheetId": sheet.id,
        "kind": models.kind_of(sheet),
        "name": sheet.name,
        "figures": figures,
        "conditions": list(card.conditions),
        "down": bool(fights and fights.side(sheet) and not fights.can_fight(sheet)),
        "text": "\n".join([plain_line(line) for line in lines if line]),
        "forPlayers": not isinstance(sheet, Concealable),
        "hidden": hidden,
        "offStage": place.off_stage,
        "parts": list(sheet.parts()),
        "automated": list(place.automated),
    }


def _printed(figure: Json) -> str:
    if figure["value"] is None:
        return f"{figure['label']} ?"
    text = f"{figure['label']} {figure['value']}"
    return text if figure["maximum"] is None else f"{text}/{figure['maximum']}"


def _listed(visible: Json) -> list[str]:
    return [
        f"{capitalized(key_in_words(key))}: {text}"
        for key, value in visible.items()
        if key not in _NOT_PRINTED and (text := in_words(value))
    ]


def in_words(value: Any) -> str:
    """Empty for what is null, false or empty."""
    if isinstance(value, list):
        return ", ".join(filter(None, map(in_words, value)))
    if isinstance(value, dict):
        texts = {key: in_words(item) for key, item in value.items() if key not in _NOT_PRINTED}
        details = ", ".join(f"{key_in_words(key)} {text}" for key, text in texts.items() if text)
        name = value.get("name") or ""
        return f"{name} ({details})".lstrip() if details else name
    if isinstance(value, bool):
        return "yes" if value else ""
    return "" if value is None else str(value)


def key_in_words(key: str) -> str:
    return to_snake(key).replace("_", " ")

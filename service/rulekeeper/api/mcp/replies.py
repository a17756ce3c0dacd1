"""What a tool answers: short text, and the same as data. Some clients show a model only one of them."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import ceil
from typing import Any, NamedTuple

import orjson

from rulekeeper.api.mcp.shortening import (
    MOST_BYTES,
    short_card,
    shortened,
    with_cards_for_sheets,
    without_nulls,
)
from rulekeeper.engine import Json
from rulekeeper.errors import ErrorCode, Refusal

_MOST_MOVES = 25
_MOST_RULES = 5
_MOST_TOTALS = 30
_LONGEST_FRACTION = 40


class Reply(NamedTuple):
    text: str
    data: Json
    is_error: bool = False

    def followed_by(self, other: "Reply") -> "Reply":
        return Reply(f"{self.text}\n\n{other.text}", {**self.data, **other.data})

    def after(self, note: str) -> "Reply":
        return self._replace(text=f"{note}\n{self.text}", data={"note": note, **self.data})


def reply_of(lines: Iterable[str], data: Json) -> Reply:
    text = "\n".join(filter(None, lines))
    if len(text) > MOST_BYTES:
        text = text[:MOST_BYTES] + "… (cut)"
    return Reply(text, shortened(data))


def refused(refusal: Refusal) -> Reply:
    errors = without_nulls(refusal.as_json())
    lines = []
    for error in errors:
        advice = [f"{key.title()}: {error[key]}" for key in ("field", "rule", "suggestion") if key in error]
        lines += [f"{error['code']}: {error['message']}", *advice]
    data: Json = {"errors": errors}
    if refusal.code in (ErrorCode.RATE_LIMITED, ErrorCode.UNAVAILABLE):
        data["retryAfter"] = refusal.retry_after
        lines.append(f"Try again in {refusal.retry_after} s.")
    return reply_of(lines, data)._replace(is_error=True)


def played(payload: Json) -> Reply:
    """An action or an undo: what happened, why, and how the sheets now stand."""
    data = with_cards_for_sheets(payload)
    event = f"Event {data['event']['number']}: " if data.get("event") else ""
    steps = [f"- {step['text']} [{step['rule']}]" for step in data.get("steps") or ()]
    return reply_of([event + data["summary"], *map(_card_line, data.get("changes") or ()), *steps], data)


def as_it_is(answer: Any, skip: int) -> Reply:
    """The reply of any operation. Its text is its summary, if it has one, and its JSON."""
    data = with_cards_for_sheets(answer) if isinstance(answer, dict) else {"result": answer}
    if "events" in data:
        data = {**data, "events": list(map(with_cards_for_sheets, data["events"]))}
    data = shortened(data, skip)
    rest = orjson.dumps({key: value for key, value in data.items() if key != "summary"}).decode()
    return Reply(f"{data.get('summary', '')}\n{rest}".lstrip(), data)


def odds(payload: Json) -> Reply:
    result = payload["result"]
    totals = result["distribution"]
    chances = [each["chance"]["probability"] for each in totals]
    at_least = list(accumulate(reversed(chances)))[::-1]
    step = max(ceil(len(totals) / _MOST_TOTALS), 1)
    rows = [
        {"total": total["value"], "exactly": exactly, "atLeast": min(or_more, 1.0)}
        for total, exactly, or_more in list(zip(totals, chances, at_least, strict=True))[::step]
    ]
    lines = [
        f"{result['canonical']}: mean {result['mean']:.6g}.",
        f"Success: {_chance(result['success'])}." if result["success"] else "",
        *(each["text"] for each in payload["steps"]),
        f"One total in {step} is listed. End the notation in a test, such as >=15, for any other."
        if step > 1
        else "",
        *(f"{row['total']}: {_percent(row['exactly'])}, at least {_percent(row['atLeast'])}" for row in rows),
    ]
    others = {key: value for key, value in result.items() if key not in ("distribution", "cut")}
    return reply_of(lines, {**others, "leftOut": result["cut"], "totals": rows})


def rules(found: Sequence[Json]) -> Reply:
    best, more = found[:_MOST_RULES], [rule["id"] for rule in found[_MOST_RULES : 4 * _MOST_RULES]]
    lines = []
    for rule in best:
        lines.append(f"{rule['title']} [{rule['id']}]: {rule['text']}")
        lines.append(f"Ruling: {rule['ruling']}" if rule["ruling"] else "")
    lines.append(f"Also: {', '.join(more)}" if more else "")
    return reply_of(
        lines if found else ["No rule has these words. Try fewer."], {"rules": best, "more": more}
    )


def sheet(change: Json) -> Reply:
    return reply_of([change["card"]["text"]], change["card"])


def table(session: Json, events: Sequence[Json]) -> Reply:
    cards = list(map(short_card, session["cards"]))
    seats = [{key: seat[key] for key in ("id", "name", "role", "holdings")} for seat in session["seats"]]
    log = _log_of(events)
    name = session["settings"].get("name") or "The table"
    lines = [
        f"{name}, at revision {session['revision']}. Your seat is {session['viewer']}.",
        "Play has ended." if session["closed"] else "",
        _encounter_line(session["encounter"]),
        *map(_event_line, log),
        *map(seat_line, seats),
        *map(_card_line, cards),
    ]
    kept = {key: session[key] for key in ("revision", "viewer", "closed", "encounter")}
    return reply_of(lines, {**kept, "seats": seats, "cards": cards, "events": log})


def moves(listing: Json, *, only_due: bool = False) -> Reply:
    """A search lists a move again with each one option, whose id it extends. Those are left to `preview`."""
    ids = {move["id"] for move in listing["moves"]}
    once = [move for move in listing["moves"] if move["id"].rpartition("-")[0] not in ids]
    wanted = [move for move in once if move["due"] or not only_due]
    shown = wanted[:_MOST_MOVES]
    is_cut = len(shown) < len(wanted) or (listing["truncated"] and not only_due)
    lines = [
        _encounter_line(listing["encounter"]),
        *map(_waiting_line, listing["waitingFor"]),
        *map(_move_line, shown),
        "" if shown else "No move is due from you." if only_due else "No moves.",
        "There are more: search with list_moves." if is_cut else "",
    ]
    short = [{key: value for key, value in move.items() if key != "group"} for move in shown]
    return reply_of(lines, {**listing, "moves": short, "truncated": is_cut})


def preview(move: Json) -> Reply:
    lines = [
        _joined(move["text"], *_cost_and_chance(move)),
        "Options, each with the move's cost and chance if it is switched:"
        if move["options"]
        else "No options.",
        *map(_option_line, move["options"]),
    ]
    return reply_of(lines, move)


def advice(answer: Json) -> Reply:
    lines = [
        _joined(
            f"Advised: {each['moveId']} {each['text']}",
            f"options {', '.join(each['options'])}" if each["options"] else "",
            f"costs {each['cost']}" if each["cost"] else "",
        )
        for each in answer["advice"]
    ]
    return reply_of(lines or ["There is nothing to advise."], answer)


def forecast(payload: Json) -> Reply:
    result = payload["result"]
    lines = [
        f"{sheet['name']} [{sheet['sheetId']}] ends with, on average: "
        + ", ".join(f"{each['label']} {each['mean']:.3g}" for each in sheet["figures"])
        for sheet in result["sheets"]
        if sheet["figures"]
    ]
    return reply_of([f"{payload['summary']} Plays: {result['plays']}.", *lines], payload)


def auto_played(result: Json) -> Reply:
    """Each move in a line, and each sheet as the last of them left it."""
    events = list(map(with_cards_for_sheets, result["events"]))
    cards = list({card["sheetId"]: card for event in events for card in event.get("changes") or ()}.values())
    log = _log_of(events)
    lines = [
        *map(_event_line, log),
        "" if log else "No automated sheet has a due move.",
        *map(_card_line, cards),
        "More are due: call auto_play again." if result["hasMore"] else "",
    ]
    return reply_of(lines, {"events": log, "changes": cards, "hasMore": result["hasMore"]})


def _log_of(events: Iterable[Json]) -> list[Json]:
    return [{"number": event["number"], "summary": event["summary"]} for event in events]


def _event_line(event: Json) -> str:
    return f"Event {event['number']}: {event['summary']}"


def _waiting_line(wait: Json) -> str:
    who = "auto_play" if wait.get("automatic") else f"seat {wait['seatId']}"
    return f"Waiting for {who}: {wait['text']}"


def _move_line(move: Json) -> str:
    return _joined(
        f"{move['id']} {move['text']}",
        "due" if move["due"] else "",
        "a player's to make" if move["standIn"] else "",
        *_cost_and_chance(move),
        "has options" if move["hasOptions"] else "",
    )


def _option_line(option: Json) -> str:
    return _joined(
        f"{option['id']} {option['text']}",
        "chosen" if option["chosen"] else "",
        f"replaces {', '.join(option['replaces'])}" if option["replaces"] else "",
        *_cost_and_chance(option),
    )


def _cost_and_chance(move: Json) -> tuple[str, str]:
    cost, success = move["cost"], move["success"]
    return f"costs {cost}" if cost else "", _chance(success) if success else ""


def _joined(*notes: str) -> str:
    return "; ".join(filter(None, notes))


def _card_line(card: Json) -> str:
    if card.get("gone"):
        return f"[{card['sheetId']}] is gone."
    marks = [word for key, word in (("hidden", "hidden"), ("offStage", "off stage")) if card.get(key)]
    marks += [f"{each['part'] or 'it'} plays itself" for each in card.get("automated", ())]
    notes = [*map(_figure, card.get("figures", ())), *card.get("conditions", ()), *marks]
    return f"{card['name']} [{card['sheetId']}]: {', '.join(notes)}"


def _figure(figure: Json) -> str:
    value = "?" if figure["value"] is None else figure["value"]
    return f"{figure['label']} {value}" + ("" if figure["maximum"] is None else f"/{figure['maximum']}")


def seat_line(seat: Json) -> str:
    held = ", ".join(each["part"] or each["sheetId"] for each in seat["holdings"])
    return f"Seat {seat['id']}: {seat['name']}, {seat['role']}" + (f", holds {held}" if held else "")


def _encounter_line(encounter: Json | None) -> str:
    if not encounter:
        return ""
    return f"Round {encounter['round']}. Order: {', '.join(each['name'] for each in encounter['order'])}."


def _chance(chance: Json) -> str:
    percent, fraction = _percent(chance["probability"]), chance["fraction"]
    return f"{percent} ({fraction})" if len(fraction) <= _LONGEST_FRACTION else percent


def _percent(probability: float) -> str:
    return f"{100 * probability:.4g}%"

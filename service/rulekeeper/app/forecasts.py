"""The endpoints of forecasts, in a session and outside one."""

from functools import partial
from typing import Any

from pydantic import Field

from rulekeeper.app.caller import Caller
from rulekeeper.app.endpoints import Endpoint, declare
from rulekeeper.app.sessions.arguments import EXAMPLE_ID, OfSession, context_in
from rulekeeper.app.sessions.declaring import TAG
from rulekeeper.engine import Alternatives, Budget, Json, Match, Model, SheetId, nearest
from rulekeeper.engine.data.encounter import MOST_FIGHTERS
from rulekeeper.engine.data.models import new_model
from rulekeeper.engine.data.parsing import parse
from rulekeeper.engine.installed import scene_of
from rulekeeper.errors import ErrorCode, Refusal
from rulekeeper.forecasting.fights import Fight, Terms, match_among
from rulekeeper.forecasting.plays import play_within
from rulekeeper.forecasting.report import Forecast, report_on
from rulekeeper.sessions import SessionModels, list_of, sheet_in


class _ForecastInput(Terms, Alternatives):
    exactly_one = (("sheets", "scene"),)

    scene: str | None = Field(default=None, max_length=100)
    """The id of a game, whose ready-made scene stands in for `sheets`."""


class SessionForecastInput(Terms):
    """A fight among a session's sheets."""

    sheet_ids: tuple[SheetId, ...] = Field(default=(), max_length=MOST_FIGHTERS)
    """Those who fight, off stage too. Without any, it goes on from where the encounter stands."""


class ForecastPayload(Model):
    """The answer to `forecast` or `sessionForecast`."""

    result: Forecast
    """The figures."""
    summary: str
    """One plain line for a chat."""


def forecast_endpoints(models: SessionModels) -> list[Endpoint]:
    forecast_input = _input_type(models)
    scenes = (each.id for each in models.catalog.systems.values() if each.scene and each.encounters)

    @declare(
        "forecast",
        "forecast",
        ForecastPayload,
        tag="forecasts",
        input=forecast_input,
        has_user_errors=True,
        example={"input": {"scene": next(scenes, "none"), "plays": 20, "seed": "study"}},
    )
    async def stateless(caller: Caller, arguments: None, data: Any) -> Json:
        """Play a fight many times, and say how it ends. It needs no session."""
        request = parse(forecast_input, data)
        return await _in_pool(caller, Fight.of(_match_of(models, request), request))

    @declare(
        "sessionForecast",
        "sessions/{id}/forecast",
        ForecastPayload,
        tag=TAG,
        input=SessionForecastInput,
        has_user_errors=True,
        example={"session": {"id": EXAMPLE_ID}, "input": {"plays": 20}},
    )
    async def in_session(caller: Caller, arguments: OfSession, data: Any) -> Json:
        """The same for a session's sheets. With anything hidden in it, it is the GM's."""
        request = parse(SessionForecastInput, data)
        context = context_in(caller, arguments.session)
        return await _in_pool(caller, await caller.sessions.fight(context, request.sheet_ids, request))

    return [stateless, in_session]


def _input_type(models: SessionModels) -> type[_ForecastInput]:
    sheets = list_of(models.any_sheet, MOST_FIGHTERS) | None
    fields: dict[str, Any] = {
        "sheets": (sheets, Field(default=None, description="Those who fight, of one game."))
    }
    if models.house_rules:
        fields["house_rules"] = (models.house_rules | None, Field(default=None, description="By game."))
    made: type[_ForecastInput] = new_model("ForecastInput", "A fight.", _ForecastInput, __name__, **fields)
    return made


def _match_of(models: SessionModels, request: Any) -> Match:
    if request.scene is None:
        sheets = [sheet_in(each)[1] for each in request.sheets]
    elif system := models.catalog.systems.get(request.scene):
        sheets = list(scene_of(system).sheets)
    else:
        suggestion = nearest(request.scene, models.catalog.systems)
        raise Refusal(ErrorCode.NOT_FOUND, "There is no game with this id.", "scene", suggestion=suggestion)
    if not sheets:
        raise Refusal(ErrorCode.RULE_VIOLATION, "A forecast needs sheets on two sides.", "sheets")
    system, chosen = models.system_of(sheets[0]), getattr(request, "house_rules", None)
    return match_among(sheets, models.house_rules_of(system, chosen.as_json() if chosen else {}), system)


async def _in_pool(caller: Caller, fight: Fight) -> Json:
    client, job = caller.client, partial(_payload, fight)
    with client.paying_for_forecast(caller.budget):
        payload: Json = await caller.unless_gone(caller.service.pool.run(job, caller.budget, client.name))
    return payload


def _payload(fight: Fight, budget: Budget) -> Json:
    report = report_on(fight, play_within(fight, budget))
    return {"result": report.as_json(), "summary": report.summary}

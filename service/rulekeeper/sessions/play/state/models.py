"""The models that depend on the games. Where a value has one of many types, its key says which."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Annotated, Any, Literal

import orjson
from pydantic import AfterValidator, Field
from pydantic.alias_generators import to_snake
from pydantic_core import PydanticCustomError

from rulekeeper.engine import (
    Alternatives,
    Catalog,
    Encounter,
    GmOnly,
    Json,
    Model,
    Name,
    Rolling,
    Sheet,
    SheetId,
    System,
)
from rulekeeper.engine.data.models import new_model
from rulekeeper.engine.rules.operations import OperationKind
from rulekeeper.sessions import caps
from rulekeeper.sessions.play.state.events import Digest, EventBase, Timestamp, optional
from rulekeeper.sessions.play.state.header import FORMAT
from rulekeeper.sessions.play.state.roster import Roster
from rulekeeper.sessions.play.state.seats import Consent, Count, Holdings, Seat, SeatId
from rulekeeper.sessions.play.state.shapes import SheetCard
from rulekeeper.sessions.play.state.situation import (
    SessionEncounter,
    SessionRequest,
    Situation,
    StoredRequest,
)

EXPORT_FORMAT = "rulekeeper-session"
EXPORT_VERSION = FORMAT

_CHANGES = (
    "The sheets that it changed. Apply them in order to keep a copy of the session. Absent from an export,"
    " and from most imported events and some of format 1: read the session again then."
)
_BASE = (
    "The sheet as you read it, before your edit. Only what you changed is then written, and the call is a"
    " `REVISION_CONFLICT` if the same field or list has changed since."
)


class _SettingsInput(Model):
    name: str | None = Field(default=None, max_length=100)
    """What the group calls the session. An empty one removes the name."""
    lifetime_seconds: int | None = None
    """How long it lives after its last action. By default a year, or 15 days in Redis."""
    physical_dice: bool | None = None
    """Whether actions may carry the `faces` of real dice. A new session's default is false."""
    strict: bool | None = None
    """Whether players are refused all that the rulebook leaves to the GM. By default they are not."""


class _Settings(Model):
    name: Name | None = None
    """What the group calls the session."""
    lifetime_seconds: int
    """How long it lives after its last action."""
    physical_dice: bool
    """Whether actions may carry the `faces` of real dice."""
    strict: bool = False
    """Whether players are refused all that the rulebook leaves to the GM."""


class _RollRequest(Model):
    label: Name | None = None
    """What the roll is for, such as "Climb the mast". It leads the request's text and the roll's summary."""
    sheet_id: SheetId | None = None
    """Whose holder rolls, if the action names no acting sheet."""


class _SheetPut(Model):
    off_stage: GmOnly[bool | None] = None
    """Whether no other seat is to know that it exists. Without it, a sheet stays where it is."""


class _Session(Model):
    id: str = Field(max_length=64)
    """Its id. That alone lets nobody in."""
    revision: Count
    """The number of its last event."""
    created_at: Timestamp
    """When it began, in UTC, as RFC 3339."""
    expires_at: Timestamp
    """When it will be gone unless something happens first, in UTC, as RFC 3339."""
    closed: bool
    """Whether play has ended."""
    commitment: Digest
    """The hash of its dice secret."""
    viewer: SeatId
    """The seat that this view of it is for."""
    seats: tuple[Seat, ...] = Field(max_length=caps.SEATS.value)
    """Every seat that has not been revoked."""
    unserved_sheet_ids: tuple[SheetId, ...] | None = optional()
    """For the GM: the sheets that are left out of `sheets`, because this server lacks their game."""


class _File(Model):
    format: Literal["rulekeeper-session"]
    """What kind of file this is."""
    version: int = Field(ge=1, le=EXPORT_VERSION)
    """The version of that format."""
    table: Situation | None = optional()
    """In the GM's export: the encounter, the open requests and what is off stage, if there are any."""
    roster: Roster | None = optional()
    """In the GM's export: the names that are taken, and the sheets that were removed unseen."""


class UndoableSeatChange(Model):
    """What a change did to a seat."""

    id: SeatId
    """The seat."""
    holdings_lost: Holdings
    """What it owned until then."""
    holdings_gained: Holdings = ()
    """What it came to own."""
    consents_lost: tuple[Consent, ...] = Field(max_length=caps.SHEETS.value)
    """The consents that it used or lost."""
    consents_gained: tuple[Consent, ...] = Field(max_length=caps.SHEETS.value)
    """The consents that it was given."""


class _UndoableSheetChange(Model):
    sheet_id: SheetId
    """The sheet."""
    was_off_stage: bool
    """Whether it was off stage before."""
    off_stage: bool
    """Whether it was off stage afterward."""
    unnoticed: bool
    """Whether only the GM could see that it changed."""


class _UndoableChange(Model):
    number: Count
    """The number of its event."""
    seats: tuple[UndoableSeatChange, ...] = Field(max_length=caps.SEATS.value)
    """The seats whose holdings or consents it changed."""
    encounter_before: Encounter | None = None
    """The encounter, if there was one and it changed."""
    encounter_after: Encounter | None = None
    """The encounter that it began or changed, unless it ended that."""
    requests_closed: tuple[StoredRequest, ...] = Field(max_length=caps.REQUESTS.value)
    """The requests that it closed."""
    requests_opened: tuple[StoredRequest, ...] = Field(max_length=caps.REQUESTS.value)
    """The requests that it made."""


def model(name: str, doc: str, base: Any = Model, /, **fields: tuple[Any, str]) -> type[Model]:
    """A model with some more required fields, each given as its type and its description."""
    described: dict[str, Any] = {key: (kind, Field(description=text)) for key, (kind, text) in fields.items()}
    return _extend(name, doc, base, described)


def _extend(name: str, doc: str, base: Any, fields: Mapping[str, Any]) -> type[Model]:
    made: type[Model] = new_model(name, doc, base, __name__, **fields)
    return made


def _optional(types: Mapping[str, Any], description: str) -> dict[str, Any]:
    return {to_snake(key): (kind | None, optional(description.format(key))) for key, kind in types.items()}


def _refuse_none(_: bool) -> bool:
    raise PydanticCustomError("none", "The games that are served here have none")


def _one_of(name: str, doc: str, types: Mapping[str, Any], description: str) -> type[Model]:
    if not types:  # As with the dice alone, which have no sheet. A GraphQL type needs a field.
        types = {"none": Annotated[bool, AfterValidator(_refuse_none)]}
        description = "Never set: the games that are served here have none."
    keys = tuple(map(to_snake, types))
    base = type("OneOf", (Alternatives,), {"__module__": __name__, "exactly_one": (keys,)})
    return _extend(name, doc, base, _optional(types, description))


def _with_lifetime_up_to(base: type[Model], longest: int) -> type[Model]:
    field = base.model_fields["lifetime_seconds"]
    seconds: Any = Annotated[int, Field(ge=1, le=longest)]
    bounded = (
        seconds if field.is_required() else seconds | None,
        Field(field.default, description=field.description),
    )
    return _extend(base.__name__, "", base, {"lifetime_seconds": bounded})


def list_of(item: Any, most: int) -> Any:
    return Annotated[tuple[item, ...], Field(max_length=most)]


class SessionModels:
    """The session models of one catalog, on a server that lets a session live for so many seconds."""

    def __init__(self, catalog: Catalog, longest_lifetime: int) -> None:
        self.catalog, self.longest_lifetime = catalog, longest_lifetime
        self.kinds = {kind: type(example) for kind, example in catalog.sheets.items()}
        self._kind_of = {sheet: kind for kind, sheet in self.kinds.items()}
        self._system_of = {
            type(sheet): each for each in catalog.systems.values() for sheet in each.sheets.values()
        }
        self.rules = {
            each.wire_name(): each.house_rules for each in catalog.systems.values() if each.house_rules
        }
        self.results = {
            key: op.result for key, op in catalog.operations.items() if op.kind is OperationKind.ACTION
        }

        self.any_sheet = _one_of("AnySheet", "One sheet, under its kind.", self.kinds, "A sheet of kind {}.")
        self.sheet_put = _extend(
            "SheetPutInput",
            "A sheet to store.",
            _SheetPut,
            {
                "sheet": (self.any_sheet, Field(description="The whole sheet.")),
                "base": (self.any_sheet | None, Field(default=None, description=_BASE)),
            },
        )
        self.any_result = result = _one_of(
            "AnyResult", "One result, under its action's name.", self.results, "The result of `{}`."
        )
        self.change = model(
            "SheetView",
            "A sheet as the calling seat may see it. As a change, it replaces your copy or else goes last.",
            sheet_id=(SheetId, "The sheet."),
            card=(SheetCard | None, "Its card, or null if it is gone."),
            sheet=(self.any_sheet | None, "The whole sheet, or null if it is gone."),
        )
        self.changes = list_of(self.change, 2 * caps.SHEETS.value)
        rolls = {
            key: op.input
            for key in self.results
            if issubclass((op := catalog.operations[key]).input, Rolling)
        }
        any_roll = _one_of(
            "AnyRollInput", "One action that rolls, under its name.", rolls, "The input of `{}`."
        )
        self.roll_request = model(
            "RollRequestInput",
            "A roll to ask for.",
            _RollRequest,
            request=(any_roll, "The action, with its ordinary input."),
        )
        by_game = _optional(self.rules, "The house rules of {}.")
        rules = _extend("SessionHouseRules", "House rules, by game.", Model, by_game)
        self.house_rules = rules if by_game else None
        ruled = _optional(
            {"houseRules": rules} if by_game else {}, "The house rules that every call follows."
        )

        settings = _with_lifetime_up_to(_Settings, caps.LIFETIME.value)
        settings_input = _with_lifetime_up_to(_SettingsInput, longest_lifetime)
        self.settings = _extend("SessionSettings", "What the GM has chosen for a session.", settings, ruled)
        self.create_input = _extend("SessionCreateInput", "A new session's settings.", settings_input, ruled)
        self.update_input = _extend("SessionUpdateInput", "The settings to change.", settings_input, ruled)
        self.event = _extend(
            "SessionEvent",
            "One entry in a session's log, as the calling seat may see it.",
            EventBase,
            {
                "result": (result | None, optional("The action's result, with every sheet that it changed.")),
                "sheet": (
                    self.any_sheet | None,
                    optional("The sheet that was put, or that waits for the GM's yes."),
                ),
                "settings": (self.settings | None, optional("The session's settings from here on.")),
                "changes": (self.changes | None, optional(_CHANGES)),
            },
        )
        self.page = model(
            "SessionEventPage",
            "A stretch of a session's log.",
            events=(list_of(self.event, caps.PAGE.value), "The events, in order."),
            has_more=(bool, "Whether more follow, or with `before`, whether more precede."),
            revision=(Count, "The number of the log's last event."),
        )
        stored = model(
            "StoredSession",
            "What a session and its export have in common.",
            _Session,
            settings=(self.settings, "What the GM has chosen."),
            sheets=(list_of(self.any_sheet, caps.SHEETS.value), "Every sheet, in the order of arrival."),
        )
        self.session = model(
            "Session",
            "A live game, as the calling seat may see it.",
            stored,
            cards=(list_of(SheetCard, caps.SHEETS.value), "A card for each of `sheets`."),
            encounter=(SessionEncounter | None, "The encounter under way."),
            requests=(
                list_of(SessionRequest, caps.REQUESTS.value),
                "The rolls and consents that are asked for.",
            ),
        )
        self.created = model(
            "SessionCreateResult",
            "A new session.",
            session=(self.session, "The session."),
            token=(str, "The GM's bearer token. The service keeps only a hash, so it cannot be had again."),
        )
        sheet_change = _extend(
            "UndoableSheetChange",
            "What a change did to a sheet.",
            _UndoableSheetChange,
            _optional({"before": self.any_sheet, "after": self.any_sheet}, "The sheet {}, if it existed."),
        )
        self.undoable_change = model(
            "UndoableChange",
            "All that is needed to undo an event.",
            _UndoableChange,
            sheets=(list_of(sheet_change, 2 * caps.SHEETS.value), "The sheets that it changed."),
        )
        logged = model(
            "LoggedSession",
            "A session with its log.",
            (stored, _File),
            events=(list_of(self.event, caps.IMPORT_ENTRIES.value), "The whole log."),
        )
        self.export = _extend(
            "SessionExport",
            "A whole session as a file, with no token and no unrevealed dice secret.",
            logged,
            _optional(
                {"undo": list_of(self.undoable_change, caps.UNDO_ENTRIES.value)},
                "In the GM's export, from version 2: its last changes, newest first, for undoing.",
            ),
        )

    def house_rules_of(self, system: System, chosen: Mapping[str, Json]) -> Model | None:
        """Those in force for a game, if it has any."""
        kind = system.house_rules
        return _house_rules(kind, orjson.dumps(chosen.get(system.wire_name(), {}))) if kind else None

    def system_of(self, sheet: Sheet) -> System:
        return self._system_of[type(sheet)]

    def kind_of(self, sheet: Sheet) -> str:
        return self._kind_of[type(sheet)]


@lru_cache(maxsize=256)
def _house_rules(kind: type[Model], text: bytes) -> Model:
    return kind.model_validate_json(text)


def sheet_in(any_sheet: Model) -> tuple[str, Sheet]:
    """The kind and the sheet in an `AnySheet`."""
    fields = type(any_sheet).model_fields
    return next((fields[name].alias or name, sheet) for name, sheet in any_sheet if sheet is not None)


_shared_models = cache(SessionModels)


def models_of(catalog: Catalog, longest_lifetime: int = caps.LIFETIME.value) -> SessionModels:
    return _shared_models(catalog, longest_lifetime)

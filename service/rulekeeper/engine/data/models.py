"""The base of every input, result and sheet, and the field types that they share."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, Protocol, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    create_model,
    model_validator,
)
from pydantic.alias_generators import to_camel
from pydantic_core import PydanticCustomError

from rulekeeper.dice import GivenFaces, RandomFaces, SeededFaces, Source
from rulekeeper.engine.spelling import fold, nearest
from rulekeeper.errors import ErrorCode, Refusal

Json = dict[str, Any]

# Spelled out, because Python, Rust and JavaScript disagree on what \s means.
_NOT_BLANK = r"[^\u0000-\u0020\u0085\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]"

Name = Annotated[
    str, StringConstraints(min_length=1, max_length=100, pattern=_NOT_BLANK), AfterValidator(str.strip)
]
Text = Annotated[str, StringConstraints(max_length=1000)]
Faces = Annotated[tuple[Annotated[int, Field(ge=-(2**31), lt=2**31)], ...], Field(max_length=1000)]


class Model(BaseModel):
    """Immutable, camelCase on the wire, and described by its docstrings."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
        json_schema_serialization_defaults_required=True,
        allow_inf_nan=False,
    )
    refused_shapes: ClassVar[tuple[Json, ...]] = ()
    """JSON Schemas of what a validator of its own refuses, so that the published schema says so too."""

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed. Unlike `model_copy`, it is held to the same bounds as input."""
        changed: Self = self.__pydantic_validator__.validate_python(self.__dict__ | changes)
        return changed

    def as_json(self) -> Json:
        json: Json = self.__pydantic_serializer__.to_python(self, mode="json")
        return json

    def as_json_text(self) -> bytes:
        return self.__pydantic_serializer__.to_json(self)

    def fields_unlike(self, other: Self) -> set[str]:
        """The names of the fields in which another of its type differs."""
        theirs = other.__dict__
        return {
            name
            for name, value in self.__dict__.items()
            if value is not theirs[name] and value != theirs[name]
        }


def new_model(name: str, doc: str, base: Any, module: str, /, **fields: Any) -> Any:
    """A model with no class statement. Pydantic's search for one would take a sixth of the start-up."""
    no_source = {"use_attribute_docstrings": False}
    return create_model(
        name, __base__=base, __module__=module, __doc__=doc, __cls_kwargs__=no_source, **fields
    )


class Alternatives(Model):
    """A model in which some optional fields exclude each other. A subclass keeps its parents' groups."""

    at_most_one: ClassVar[tuple[tuple[str, ...], ...]] = ()
    exactly_one: ClassVar[tuple[tuple[str, ...], ...]] = ()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for name in ("at_most_one", "exactly_one"):
            groups = (group for base in reversed(cls.__mro__) for group in vars(base).get(name, ()))
            setattr(cls, name, tuple(dict.fromkeys(groups)))

    @model_validator(mode="after")
    def _check_alternatives(self) -> Self:
        values = self.__dict__
        for group in self.at_most_one + self.exactly_one:
            given = [name for name in group if values[name] is not None]
            if len(given) > 1 or (not given and group in self.exactly_one):
                amount = "exactly" if group in self.exactly_one else "at most"
                message = f"Give {amount} one of {', '.join(map(to_camel, group))}"
                raise PydanticCustomError("alternatives", message, {"field": to_camel((given or group)[-1])})
        return self


class Rolling(Alternatives):
    """The input of an action that rolls."""

    at_most_one: ClassVar[tuple[tuple[str, ...], ...]] = (("seed", "faces"),)

    seed: Text | None = None
    """Any text. The same seed gives the same dice on every machine and in every release. Odds ignore it."""
    faces: Faces | None = None
    """What real dice showed, in the order that the operation describes. Odds ignore them."""


def source_for(request: Model) -> Source:
    """Where the dice of a call outside a session come from."""
    if isinstance(request, Rolling):
        if request.faces is not None:
            return GivenFaces(request.faces)
        if request.seed is not None:
            return SeededFaces(request.seed)
    return RandomFaces()


def capitalized(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the rest as it is."""
    return text[0].upper() + text[1:]


class _Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=_Named)


def find(items: Iterable[N], name: str, *, what: str, rule: str, field: str, public: bool = False) -> N:
    """The item with this name, or a refusal that suggests the nearest one."""
    items = tuple(items)
    wanted = fold(name)
    for item in items:
        if fold(item.name) == wanted:
            return item
    suggestion = nearest(name, (item.name for item in items))
    message = f'There is no {what} named "{name}".'
    raise Refusal(ErrorCode.RULE_VIOLATION, message, field, rule, None, suggestion, public=public)


def repeated(names: Iterable[str]) -> list[str]:
    """The names that match an earlier one."""
    seen: set[str] = set()
    repeats = []
    for name in names:
        if (folded := fold(name)) in seen:
            repeats.append(name)
        seen.add(folded)
    return repeats

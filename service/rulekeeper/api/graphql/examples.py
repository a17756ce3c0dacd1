"""A working GraphQL document for each endpoint."""

from graphql import GraphQLObjectType, GraphQLOutputType, GraphQLSchema, get_named_type

from rulekeeper.app.endpoints import Endpoint
from rulekeeper.engine import capitalized

_WIDEST = 40
"""A type with more fields holds one of many alternatives, such as the result of any action."""


def example_document(schema: GraphQLSchema, endpoint: Endpoint, arguments: list[str] | None = None) -> str:
    """Selects the whole reply. Each argument, by default each of the example's, is a variable of its name."""
    root = schema.type_map[endpoint.kind.capitalize()]
    assert isinstance(root, GraphQLObjectType)
    field = root.fields[endpoint.id]
    names = list(endpoint.example) if arguments is None else arguments
    declared = ", ".join(f"${name}: {field.args[name].type}" for name in names)
    passed = ", ".join(f"{name}: ${name}" for name in names)
    heading = f"{endpoint.kind} {capitalized(endpoint.id)}{declared and f'({declared})'}"
    return f"{heading} {{\n  {endpoint.id}{passed and f'({passed})'}{_selection(field.type, '  ')}\n}}\n"


def _selection(kind: GraphQLOutputType, indent: str) -> str:
    named = get_named_type(kind)
    if not isinstance(named, GraphQLObjectType):
        return ""
    if len(named.fields) > _WIDEST:
        return " { __typename }"
    parts = [name + _selection(field.type, indent + "  ") for name, field in named.fields.items()]
    if not any("{" in part for part in parts):
        return f" {{ {' '.join(parts)} }}"
    return " {\n" + "".join(f"{indent}  {part}\n" for part in parts) + indent + "}"

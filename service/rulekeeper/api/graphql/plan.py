"""A plan for running one operation of a valid document, without the standard executor.

Only root fields have resolvers, and each returns a plain tree. So a plan is a list of root calls, each with
a function that builds its arguments and one that picks the selected fields from its reply. Whatever a plan
is not sure of goes to the standard executor before any resolver runs: introspection, or a variable that is
wrong or needs converting. Each choice of the variables in `@include` and `@skip` has its own list.
"""

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

import graphql as gql

from rulekeeper.api.graphql.fields import RootField
from rulekeeper.api.graphql.plan_inputs import Build, Inputs, Unplannable
from rulekeeper.app.caller import Caller
from rulekeeper.engine import Json

Pick = Callable[[Any], Any]


class Step(NamedTuple):
    """One root field. With no `field`, it is `__typename`."""

    key: str
    nodes: list[gql.FieldNode]
    field: RootField | None
    build: Build
    pick: Pick
    selected: frozenset[str]


_KEPT_WHEN = {"include": True, "skip": False}
_MOST_LISTS = 4


class Plan:
    """Raises `Unplannable` when it cannot be made."""

    def __init__(
        self,
        schema: gql.GraphQLSchema,
        fields: Mapping[str, RootField],
        document: gql.DocumentNode,
        operation: gql.OperationDefinitionNode,
    ) -> None:
        root = schema.get_root_type(operation.operation)
        if root is None or root is schema.subscription_type or operation.directives:
            raise Unplannable
        fragments = {
            each.name.value: each
            for each in document.definitions
            if isinstance(each, gql.FragmentDefinitionNode)
        }
        self.inputs = Inputs(schema, operation)
        self._root_name = root.name
        self._planner = partial(_Planner, root, fields, operation, fragments, self.inputs)
        # With every field kept, this meets all that any choice of conditions could.
        whole = self._planner(None)
        steps = whole.steps()
        self._conditions = sorted(whole.conditions)
        for name in self._conditions:
            self.inputs.require(name)
        self._lists: dict[tuple[bool, ...], list[Step]] = {} if self._conditions else {(): steps}
        self.most_lists: int = min(2 ** len(self._conditions), _MOST_LISTS)

    async def run(self, caller: Caller, variables: Json) -> Json:
        """Takes the variables as `inputs.accept` returned them."""
        choice = tuple(map(variables.__getitem__, self._conditions))
        steps = self._lists.get(choice)
        if steps is None:
            if len(self._lists) == self.most_lists:
                del self._lists[next(iter(self._lists))]
            steps = self._lists[choice] = self._planner(variables).steps()
        data: Json = {}
        errors = []
        for key, nodes, field, build, pick, selected in steps:
            caller.selected = selected
            try:
                data[key] = pick(await field.answer(caller, build(variables))) if field else self._root_name
            except gql.GraphQLError as error:
                data[key] = None
                errors.append(gql.located_error(error, nodes, [key]).formatted)
        return {"data": data, "errors": errors} if errors else {"data": data}


@dataclasses.dataclass
class _Planner:
    """Makes the list of root calls for some values of the variables. With none, it keeps what any could."""

    root: gql.GraphQLObjectType
    fields: Mapping[str, RootField]
    operation: gql.OperationDefinitionNode
    fragments: Mapping[str, gql.FragmentDefinitionNode]
    inputs: Inputs
    variables: Json | None
    conditions: set[str] = dataclasses.field(default_factory=set)
    """The variables that it met in directives."""

    def steps(self) -> list[Step]:
        steps: list[Step] = []
        for key, nodes in self._collect([self.operation.selection_set]).items():
            name = nodes[0].name.value
            if name == "__typename":
                steps.append(Step(key, nodes, None, dict, dict, frozenset()))
            elif name in self.fields:
                definition = self.root.fields[name]
                build = self.inputs.object_builder(nodes[0].arguments or (), definition.args)
                pick = self._picker(nodes, definition.type) or _same
                selected = frozenset(inner[0].name.value for inner in self._inside(nodes).values())
                steps.append(Step(key, nodes, self.fields[name], build, pick, selected))
            else:
                raise Unplannable
        return steps

    def _collect(self, selection_sets: Iterable[gql.SelectionSetNode]) -> dict[str, list[gql.FieldNode]]:
        """Fields by their key in the reply. The schema has no abstract types, so every fragment applies."""
        grouped: dict[str, list[gql.FieldNode]] = {}
        spread: set[str] = set()

        def visit(selections: gql.SelectionSetNode) -> None:
            for node in selections.selections:
                if not all(map(self._keeps, node.directives or ())):
                    continue
                if isinstance(node, gql.FieldNode):
                    grouped.setdefault((node.alias or node.name).value, []).append(node)
                elif isinstance(node, gql.InlineFragmentNode):
                    visit(node.selection_set)
                elif isinstance(node, gql.FragmentSpreadNode) and node.name.value not in spread:
                    spread.add(node.name.value)
                    visit(self.fragments[node.name.value].selection_set)

        for selections in selection_sets:
            visit(selections)
        return grouped

    def _inside(self, nodes: list[gql.FieldNode]) -> dict[str, list[gql.FieldNode]]:
        return self._collect(node.selection_set for node in nodes if node.selection_set)

    def _keeps(self, directive: gql.DirectiveNode) -> bool:
        if directive.name.value not in _KEPT_WHEN:
            raise Unplannable
        (argument,) = directive.arguments or ()
        if isinstance(argument.value, gql.VariableNode):
            self.conditions.add(argument.value.name.value)
            if self.variables is None:
                return True
        return gql.value_from_ast_untyped(argument.value, self.variables) is _KEPT_WHEN[directive.name.value]

    def _picker(self, nodes: list[gql.FieldNode], kind: Any) -> Pick | None:
        """None for a value that goes out as it is."""
        kind = gql.get_nullable_type(kind)
        if isinstance(kind, gql.GraphQLList):
            pick_item = self._picker(nodes, kind.of_type)
            return pick_item and (lambda items: items and [*map(pick_item, items)])
        if not isinstance(kind, gql.GraphQLObjectType):
            return None
        names: dict[str, str] = {}
        nested: list[tuple[str, Pick]] = []
        for key, inner in self._inside(nodes).items():
            name = names[key] = inner[0].name.value
            if name == "__typename":
                nested.append((key, lambda _: kind.name))
            elif pick := self._picker(inner, kind.fields[name].type):
                nested.append((key, pick))
        return _object_picker(names, nested)


def _object_picker(names: dict[str, str], nested: list[tuple[str, Pick]]) -> Pick:
    """`names` has the field behind each key of the reply. The values of `nested` keys are picked in turn."""
    pairs = list(names.items())
    # Small objects, such as dice, are mostly asked for just as they are.
    whole = list(names) if not nested and all(key == name for key, name in pairs) else None

    def pick_fields(json: Json | None) -> Json | None:
        if json is None or (whole and [*json] == whole):
            return json
        picked = {}
        for key, name in pairs:
            picked[key] = json.get(name)
        for key, pick in nested:
            picked[key] = pick(picked[key])
        return picked

    return pick_fields


def _same(value: Any) -> Any:
    return value

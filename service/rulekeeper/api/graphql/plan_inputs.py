"""The input side of a plan: checking variables, and building a field's arguments from them."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

import graphql as gql

from rulekeeper.engine import Json

Check = Callable[[Any], bool]
Build = Callable[[Json], Any]
_ABSENT = gql.Undefined
_SCALAR_CHECKS: dict[str, Check] = {
    "Int": lambda value: type(value) is int and -(2**31) <= value < 2**31,
    "Float": lambda value: type(value) is float,
    "String": lambda value: type(value) is str,
    "Boolean": lambda value: type(value) is bool,
}


class Unplannable(Exception):
    """The standard executor must run this operation."""


class Inputs:
    """The variables of one operation."""

    def __init__(self, schema: gql.GraphQLSchema, operation: gql.OperationDefinitionNode) -> None:
        self._kinds: Json = {}
        self._checks: dict[str, Check] = {}
        self._defaults: Json = {}
        for variable in operation.variable_definitions or ():
            name = variable.variable.name.value
            kind = self._kinds[name] = gql.type_from_ast(schema, variable.type)
            self._checks[name] = _checker(kind)
            if variable.default_value:
                self._defaults[name] = self._builder(variable.default_value, kind)({})
                self.require(name)

    def accept(self, variables: Json) -> Json | None:
        """The variables with their defaults, or None unless all are right just as they are."""
        if self._defaults:
            variables = self._defaults | variables
        for name, check in self._checks.items():
            if not check(variables.get(name)):
                return None
        return variables

    def object_builder(
        self, nodes: Iterable[gql.ArgumentNode | gql.ObjectFieldNode], fields: Mapping[str, Any]
    ) -> Build:
        builders = [
            (node.name.value, self._builder(node.value, fields[node.name.value].type)) for node in nodes
        ]
        return lambda variables: {
            name: value for name, build in builders if (value := build(variables)) is not _ABSENT
        }

    def require(self, name: str) -> None:
        """A nullable variable can stand where null is an error: with a default, or in a @oneOf."""
        self._checks[name] = _value_checker(gql.get_nullable_type(self._kinds[name]))

    def _builder(self, node: gql.ValueNode, kind: Any) -> Build:
        if isinstance(node, gql.VariableNode):
            name = node.name.value
            return lambda variables: variables.get(name, _ABSENT)
        constant = _ABSENT if _has_variable(node) else gql.coerce_input_literal(node, kind)
        if constant is not _ABSENT:
            return lambda _: constant
        kind = gql.get_nullable_type(kind)
        if isinstance(node, gql.ObjectValueNode) and isinstance(kind, gql.GraphQLInputObjectType):
            if kind.is_one_of and isinstance(node.fields[0].value, gql.VariableNode):
                self.require(node.fields[0].value.name.value)
            return self.object_builder(node.fields, kind.fields)
        if isinstance(node, gql.ListValueNode) and gql.is_non_null_type(kind.of_type):
            builders = [self._builder(item, kind.of_type) for item in node.values]
            return lambda variables: [build(variables) for build in builders]
        raise Unplannable


def _has_variable(node: gql.ValueNode) -> bool:
    """Not `is_const_value_node`, which is satisfied by one constant among the fields."""
    if isinstance(node, gql.ObjectValueNode):
        return any(_has_variable(field.value) for field in node.fields)
    if isinstance(node, gql.ListValueNode):
        return any(map(_has_variable, node.values))
    return isinstance(node, gql.VariableNode)


def _checker(kind: Any) -> Check:
    if isinstance(kind, gql.GraphQLNonNull):
        return _value_checker(kind.of_type)
    check = _value_checker(kind)
    return lambda value: value is None or check(value)


def _value_checker(kind: Any) -> Check:
    if isinstance(kind, gql.GraphQLList):
        check = _checker(kind.of_type)
        return lambda value: type(value) is list and all(map(check, value))
    return _named_checker(kind)


@cache
def _named_checker(kind: gql.GraphQLNamedType) -> Check:
    if isinstance(kind, gql.GraphQLEnumType):
        names = frozenset(kind.values)
        return lambda value: type(value) is str and value in names
    if not isinstance(kind, gql.GraphQLInputObjectType):
        return _SCALAR_CHECKS[kind.name]
    checks = {name: _checker(field.type) for name, field in kind.fields.items()}
    required = {name for name, field in kind.fields.items() if gql.is_non_null_type(field.type)}
    one_of = kind.is_one_of

    def check_object(value: Any) -> bool:
        if type(value) is not dict or not required <= value.keys():
            return False
        for name, item in value.items():
            if name not in checks or not checks[name](item):
                return False
        return not one_of or (len(value) == 1 and None not in value.values())

    return check_object

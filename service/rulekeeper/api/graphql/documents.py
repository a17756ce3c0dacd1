"""Documents that have been parsed, validated and planned, in a cache that is bounded in bytes."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass

from cachetools import LRUCache
from graphql import DocumentNode, GraphQLError, OperationDefinitionNode, get_operation_ast, validate

from rulekeeper.api.graphql.bounds import parse_within_limits
from rulekeeper.api.graphql.errors import BadRequest, PersistedQueryNotFound
from rulekeeper.api.graphql.plan import Plan
from rulekeeper.api.graphql.plan_inputs import Unplannable
from rulekeeper.api.graphql.schema import GraphQLTypes
from rulekeeper.app.fairness.usage import Usage
from rulekeeper.engine import Json
from rulekeeper.engine.data.parsing import MOST_ERRORS

DOCUMENT_CACHE_BYTES = 32 * 2**20
_LARGE_DOCUMENT_BYTES = 512 * 1024
PERSISTED_CACHE_BYTES = 4 * 2**20
_BYTES_PER_TOKEN = 1000
"""What a token costs in the syntax tree and the plan, rounded up."""


@dataclass(slots=True)
class Prepared:
    """One operation of a valid document."""

    document: DocumentNode
    operation: OperationDefinitionNode
    kind: str
    plan: Plan | None
    copies: int
    size: int
    introspects: bool
    """Whether it only asks about the schema."""


_Cache = LRUCache[tuple[str, str | None], Prepared]


class Documents:
    """Also holds the texts of automatic persisted queries."""

    def __init__(self, types: GraphQLTypes) -> None:
        self._types = types
        # Apart, so that a few huge documents cannot push out everyone's ordinary ones.
        self._ordinary: _Cache = LRUCache(DOCUMENT_CACHE_BYTES // 2, lambda prepared: prepared.size)
        self._large: _Cache = LRUCache(DOCUMENT_CACHE_BYTES // 2, lambda prepared: prepared.size)
        self._persisted: LRUCache[str, str] = LRUCache(
            PERSISTED_CACHE_BYTES, lambda text: 4 * len(text) + 400
        )

    def prepare(self, query: str, operation_name: str | None, usage: Usage) -> Prepared:
        key = query, operation_name
        if prepared := self._ordinary.get(key) or self._large.get(key):
            return prepared
        usage.admit_costly_work()
        prepared = self._prepare(query, operation_name)
        cache = self._large if prepared.size > _LARGE_DOCUMENT_BYTES else self._ordinary
        cache[key] = prepared
        return prepared

    def _prepare(self, query: str, operation_name: str | None) -> Prepared:
        schema = self._types.core
        try:
            survey = parse_within_limits(query)
        except GraphQLError as error:
            raise BadRequest(error) from None
        document = survey.document
        if errors := validate(schema, document, max_errors=MOST_ERRORS):
            raise BadRequest(*errors)
        operation = get_operation_ast(document, operation_name)
        if operation is None:
            raise BadRequest(
                GraphQLError("Give an operationName that names one of the document's operations.")
            )
        plan = None
        with suppress(Unplannable):
            plan = Plan(schema, self._types.fields, document, operation)
        introspects = survey.only_introspects(operation)
        selections = survey.selections * (plan.most_lists if plan else 1)
        size = 8 * len(query) + _BYTES_PER_TOKEN * (document.token_count + selections + 4)
        return Prepared(
            document, operation, operation.operation.value, plan, survey.copies, size, introspects
        )

    def persisted(self, query: str | None, extension: Json) -> str:
        """The text of an automatic persisted query: remembered if it is given, and recalled if not."""
        digest = extension.get("sha256Hash")
        if extension.get("version") != 1 or not isinstance(digest, str):
            raise BadRequest(GraphQLError("A persisted query needs version 1 and a sha256Hash."))
        if query is None:
            if known := self._persisted.get(digest.lower()):
                return known
            raise PersistedQueryNotFound
        if hashlib.sha256(query.encode()).hexdigest() != digest.lower():
            raise BadRequest(GraphQLError("The sha256Hash is not that of the query."))
        self._persisted[digest.lower()] = query
        return query

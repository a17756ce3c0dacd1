"""Answering one root field. The plan and the standard executor both come through here."""

from typing import Any

from rulekeeper.api.graphql.errors import as_graphql_error
from rulekeeper.api.http.problems import STATUSES
from rulekeeper.app import dispatch
from rulekeeper.app.caller import Caller
from rulekeeper.app.endpoints import Endpoint
from rulekeeper.engine import Json
from rulekeeper.errors import Refusal

USER_ERRORS = frozenset(code for code, status in STATUSES.items() if status in (400, 412, 422))


class RootField:
    """An endpoint as GraphQL sees it."""

    def __init__(self, endpoint: Endpoint, list_fields: list[str]) -> None:
        self.endpoint = endpoint
        self._refused: Json = {name: [] for name in list_fields}

    async def answer(self, caller: Caller, arguments: Json) -> Any:
        """Takes the field's coerced arguments. Raises only `GraphQLError`."""
        has_user_errors = self.endpoint.has_user_errors
        try:
            reply = await dispatch.call(caller, self.endpoint, arguments)
        except Refusal as refusal:
            if has_user_errors and refusal.code in USER_ERRORS:
                return {**self._refused, "userErrors": refusal.as_json()}
            raise as_graphql_error(refusal) from None
        return {**reply, "userErrors": []} if has_user_errors else reply

"""All the endpoints of a catalog, and the two schemas that they make."""

from functools import cached_property

import orjson
from graphql import assert_valid_schema

from rulekeeper.api.graphql.schema import GraphQLTypes
from rulekeeper.api.http.problems import Problem
from rulekeeper.api.names import require_free_names
from rulekeeper.api.rest.compact import compact
from rulekeeper.api.rest.openapi import openapi
from rulekeeper.api.rest.openapi_3_0 import as_openapi_3_0
from rulekeeper.api.rest.routes import routes_of
from rulekeeper.app.forecasts import forecast_endpoints
from rulekeeper.app.games import game_endpoints
from rulekeeper.app.reference import reference_endpoints
from rulekeeper.app.sessions.endpoints import session_endpoints
from rulekeeper.app.shapes import Shapes
from rulekeeper.engine import Catalog, Json
from rulekeeper.engine.catalog import BadSystem
from rulekeeper.sessions import caps, models_of

OPENAPI_VERSIONS = ("3.1", "3.0")


class Contract:
    """What clients may rely on."""

    def __init__(self, catalog: Catalog, longest_lifetime: int = caps.LIFETIME.value) -> None:
        self.catalog, self._longest_lifetime = catalog, longest_lifetime
        models = models_of(catalog, longest_lifetime)
        own = [
            *forecast_endpoints(models),
            *session_endpoints(models),
            *reference_endpoints(models, lambda: self.shapes),
        ]
        require_free_names(catalog, own)
        endpoints = [*game_endpoints(models), *own]
        self.endpoints = {endpoint.id: endpoint for endpoint in endpoints}
        self.routes = {endpoint: routes_of(models, endpoint) for endpoint in endpoints}
        files = [route.reply for routes in self.routes.values() for route in routes if route.reply]
        self.shapes: Shapes = Shapes(catalog, endpoints, [Problem, *files])

    @cached_property
    def graphql(self) -> GraphQLTypes:
        return GraphQLTypes(self.shapes, self.endpoints)

    @cached_property
    def openapi(self) -> Json:
        return openapi(self.catalog, self.shapes, self.routes)

    def openapi_for(self, system: str | None, version: str) -> Json:
        """The document for one game or for all, in one of `OPENAPI_VERSIONS`."""
        contract = (
            Contract(Catalog([self.catalog.systems[system]]), self._longest_lifetime) if system else self
        )
        if version == "3.0":
            return as_openapi_3_0(contract.openapi)
        return compact(contract.openapi) if system else contract.openapi

    def files(self, document: Json | None = None) -> dict[str, str]:
        """The text of each schema, by its file name. `document` is another rendering of the OpenAPI one."""
        document = document or self.openapi
        return {
            "schema.graphql": self.graphql.schema.as_str() + "\n",
            "openapi.json": orjson.dumps(document, option=orjson.OPT_INDENT_2).decode() + "\n",
        }


def build_contract(catalog: Catalog, longest_lifetime: int = caps.LIFETIME.value) -> Contract:
    """The contract with its GraphQL schema built. If that fails, `BadSystem` names the game at fault."""
    try:
        contract = Contract(catalog, longest_lifetime)
        assert_valid_schema(contract.graphql.core)
    except BadSystem:
        raise
    except Exception as error:
        *earlier, last = catalog.systems.values()
        if earlier:
            build_contract(Catalog(earlier))  # Raises if the fault is not the last game's.
        raise BadSystem(
            f"The game {last.id} does not fit the schemas. {type(error).__name__}: {error}"
        ) from error
    return contract

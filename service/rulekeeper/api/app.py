"""The Starlette application that serves every transport."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from time import perf_counter

from starlette.applications import Starlette
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import Response
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket

from rulekeeper import tracing
from rulekeeper.api.contract import Contract, build_contract
from rulekeeper.api.graphql.executor import Executor
from rulekeeper.api.graphql.http import graphql_view
from rulekeeper.api.graphql.websocket import Connection
from rulekeeper.api.http.health import add_health
from rulekeeper.api.http.problems import problem
from rulekeeper.api.http.replies import sender_of, tagged
from rulekeeper.api.http.requests import HttpRequest
from rulekeeper.api.http.router import Router
from rulekeeper.api.mcp.view import mcp_view
from rulekeeper.api.pages import add_pages, graphiql
from rulekeeper.api.rest.views import rest_view
from rulekeeper.app.faults import log
from rulekeeper.app.service import Service
from rulekeeper.engine import Catalog, Json
from rulekeeper.engine.installed import load_catalog
from rulekeeper.settings import Settings


def create_app(settings: Settings, catalog: Catalog | None = None) -> "Application":
    """The service, to run under an ASGI server or to mount in another application.

    It needs no start-up. Its lifespan only closes the pool and the connections to Redis.
    """
    app = Application(
        settings, build_contract(catalog or load_catalog(settings.systems), settings.longest_lifetime)
    )
    for middleware in tracing.MIDDLEWARE:
        app.add_middleware(middleware)
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.cors_origins,
            allow_methods=["GET", "POST", "PUT", "DELETE"],
            allow_headers=["*"],
            expose_headers=["ETag", "Retry-After", "X-Request-Id"],
        )
    return app


class Application(Starlette):
    """Our router is the default of Starlette's, so routes and middleware can be added as to any other."""

    def __init__(self, settings: Settings, contract: Contract) -> None:
        super().__init__(lifespan=self._lifespan)
        self.router.default = self._serve
        self._service = Service(settings, contract.catalog)
        self._access_log = settings.access_log
        self.log_request: Callable[[Json], None] = lambda entry: log.info(**entry)
        """Our own server has a quicker way. In another application, the line goes where that one's do."""
        self._executor = Executor(contract.graphql)
        self._router = router = Router()
        for endpoint, routes in contract.routes.items():
            for route in routes:
                router.add(route.method, route.path, rest_view(contract.shapes, endpoint, route))
        for method in ("GET", "POST"):
            router.add(method, "/graphql", graphql_view(self._executor, graphiql))
        router.add("POST", "/mcp", mcp_view(contract))
        add_health(router)
        add_pages(router, contract)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or self.router.routes or self.user_middleware:
            await super().__call__(scope, receive, send)
        else:
            # With nothing added, Starlette's layers would only cost a tenth of a roll.
            await self._serve(scope, receive, send)

    @asynccontextmanager
    async def _lifespan(self, app: Starlette) -> AsyncIterator[None]:
        try:
            yield
        finally:
            await self._service.close()

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Find the view of a request, and send and log its reply."""
        started = perf_counter()
        request = HttpRequest(self._service, scope, receive)
        caller = request.caller
        try:
            if scope["type"] == "websocket":
                status = await self._serve_socket(request, WebSocket(scope, receive, send))
            else:
                reply = await self._reply(request)
                status = reply.status_code
                await sender_of(request, reply)(scope, receive, send)
        finally:
            if caller.holds_anything:
                await caller.finish()
        if self._access_log and caller.operation != "probe":
            # The path stays out: it can hold whatever a client typed, a token included.
            self.log_request(
                {
                    "request_id": caller.request_id,
                    "method": scope.get("method", "GET"),
                    "operation": caller.operation,
                    "status": status,
                    "outcome": caller.outcome,
                    "milliseconds": round((perf_counter() - started) * 100_000) / 100,
                    "client": caller.address,
                    "event": "request",
                }
            )

    async def _reply(self, request: HttpRequest) -> Response:
        try:
            view, in_path = self._router.find(request)
            reply = await view(request, in_path)
        except Exception as error:
            reply = problem(request, error)
            self._service.metrics.record("none", "rest", request.caller.outcome, 0)
        if (
            request.scope["method"] in ("GET", "HEAD")
            and reply.status_code == 200
            and getattr(reply, "body", None)
        ):
            reply = tagged(request, reply)
        reply.raw_headers += [(b"x-request-id", request.caller.request_id.encode()), *request.reply_headers]
        return reply

    async def _serve_socket(self, request: HttpRequest, socket: WebSocket) -> int:
        if request.path.strip("/") != "graphql":
            await socket.close()
            return 403
        request.caller.operation = "graphql"
        await Connection(self._executor, request, socket).serve()
        return 101

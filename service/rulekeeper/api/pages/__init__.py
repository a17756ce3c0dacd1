"""The pages for people, and the files that they load."""

import re
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote

import orjson
from starlette.responses import Response
from strawberry.http.ides import get_graphql_ide_html

from rulekeeper.api.contract import Contract
from rulekeeper.api.graphql.examples import example_document
from rulekeeper.api.http.requests import HttpRequest
from rulekeeper.api.http.router import Router, View
from rulekeeper.api.pages.openapi import openapi_view
from rulekeeper.api.pages.qr_code import qr_code
from rulekeeper.app.fairness.usage import LARGE_BYTES
from rulekeeper.app.sessions.examples import example_sheets

_HERE = Path(__file__).parent
_MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_STRICT_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
# With trusted types required and no policy allowed, the browser refuses to read any string as markup.
_PLAYGROUND_POLICY = (
    f"{_STRICT_POLICY}; form-action 'none'; object-src 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_OWN_LINK = re.compile(rb'\b(href|src)="/(?!/)')


def _fixed(content: Callable[[], bytes], suffix: str, policy: str | None = None) -> View:
    """A view of content that is made when it is first asked for. A page's links get the path prefix."""
    content = cache(content)
    headers = {"x-content-type-options": "nosniff"} | ({"content-security-policy": policy} if policy else {})

    async def view(request: HttpRequest, in_path: dict[str, str]) -> Response:
        request.caller.operation = "page"
        body = content()
        if len(body) > LARGE_BYTES:
            request.caller.usage.admit_costly_work()
        if suffix == ".html":
            body = _OWN_LINK.sub(rb'\1="%b/' % quote(request.prefix).encode(), body)
        return Response(body, media_type=_MEDIA_TYPES[suffix], headers=headers)

    return view


def _graphiql_page() -> bytes:
    page = get_graphql_ide_html("graphiql")
    for old, new in (
        # The page keeps its query in the URL. In the fragment, no length is too much for a proxy.
        ("window.location.search", "window.location.hash"),
        ('"?" +', '"#" +'),
        ('href.split("?")', "href.split(/[?#]/)"),
        ("</body>", '<script type="module" src="/assets/graphiql.js"></script></body>'),
    ):
        page = page.replace(old, new)
    return page.encode()


graphiql = _fixed(_graphiql_page, ".html")


def add_pages(router: Router, contract: Contract) -> None:
    def examples() -> bytes:
        return orjson.dumps(
            {
                name: {
                    "query": example_document(contract.graphql.core, endpoint),
                    "variables": endpoint.example,
                }
                for name, endpoint in contract.endpoints.items()
            }
        )

    def sheets() -> bytes:
        catalog = contract.catalog
        return orjson.dumps(
            {each.route: example_sheets(catalog, each) for each in catalog.operations.values()}
        )

    # Found and not imported: the package's own code pulls in a template engine that is not needed.
    swagger = find_spec("swagger_ui")
    assert swagger
    assert swagger.origin
    bundled = Path(swagger.origin).parent / "static"
    assets = {name: bundled / name for name in ("swagger-ui.css", "swagger-ui-bundle.js")}
    own = [path for path in _HERE.rglob("*") if path.suffix in (".js", ".css", ".svg")]
    assets |= {path.relative_to(_HERE).as_posix(): path for path in own}
    for name, path in assets.items():
        router.add("GET", f"/assets/{name}", _fixed(path.read_bytes, path.suffix))
    router.add("GET", "/assets/example-sheets.json", _fixed(sheets, ".json"))
    router.add("POST", "/assets/qr-code", qr_code)
    router.add("GET", "/", _fixed((_HERE / "playground/index.html").read_bytes, ".html", _PLAYGROUND_POLICY))
    swagger_policy = f"{_STRICT_POLICY}; style-src 'self' 'unsafe-inline'"
    router.add("GET", "/docs", _fixed((_HERE / "docs.html").read_bytes, ".html", swagger_policy))
    router.add("GET", "/openapi.json", openapi_view(contract))
    router.add("GET", "/graphql/examples.json", _fixed(examples, ".json"))

"""The page of a result as an MCP App, for the clients that show one."""

import gzip
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from mcp.server.apps import Apps, client_supports_apps
from mcp.server.mcpserver.resources import FunctionResource
from mcp.types import CallToolResult

from silab.server.charts import MOST_REPLY_CHARS
from silab.server.texts import text
from silab.tools.base import Call, reply

if TYPE_CHECKING:  # it is slow to import, and the server's first reply must not wait for it
    from silab.display.page import ReportPage

APP_URI = "ui://silab/page.html"
SHOWS_PAGE = {"ui": {"resourceUri": APP_URI}}  # the `_meta` of a tool
PAGE_KEY = "silab/page"  # in the `_meta` of its result, which no model reads


def page_app() -> Apps:
    def html() -> str:
        from silab.display.page import app_html

        return app_html(PAGE_KEY)

    apps = Apps()
    apps.add_resource(FunctionResource(uri=APP_URI, name="page", description=text("app"), fn=html))
    return apps


def with_page(call: Call, data: Mapping[str, object], page: Callable[[], "ReportPage"]) -> CallToolResult | None:
    """None if the client shows no app, or if not even the page's opening fits a reply."""
    if not client_supports_apps(call):
        return None
    result = reply({**data, "page": text("page")})
    room = MOST_REPLY_CHARS - len(result.model_dump_json())
    for shorter in _ever_shorter(page()):
        packed = b64encode(gzip.compress(shorter.content().encode(), mtime=0)).decode()
        if len(packed) <= room:
            return result.model_copy(update={"meta": {PAGE_KEY: packed}})
    return None


def _ever_shorter(whole: "ReportPage") -> Iterator["ReportPage"]:
    """A chat gets no transcripts. All else goes only as room runs out."""
    page = replace(whole, trials=None)
    yield page
    page = replace(page, subtitle=f"{page.subtitle}. {text('page_cut')}")
    view = replace(page.view, galleries=())
    yield replace(page, view=view)
    yield replace(page, view=view, blocks=())
    yield replace(page, view=replace(view, versions=()), blocks=())
    first = view.outcomes[:1]
    others = view.other_outcomes + len(view.outcomes) - len(first)
    yield replace(page, view=replace(view, versions=(), outcomes=first, other_outcomes=others), blocks=())

"""The `factorbook` command with two empty FastAPI routes: /empty is the first of the application's
own, and /bare is a FastAPI application with nothing else, reached before any of ours."""

from typing import Any

from fastapi import FastAPI
from starlette.types import ASGIApp, Receive, Scope, Send

from factorbook import cli
from factorbook.web import app, server


async def empty() -> None: ...


def create_app(*arguments: Any, **options: Any) -> ASGIApp:
    made, bare = app.create_app(*arguments, **options), FastAPI(openapi_url=None)
    bare.get("/bare")(empty)
    own = made.router.default
    own.get("/empty")(empty)
    own.routes.insert(0, own.routes.pop())

    async def either(scope: Scope, receive: Receive, send: Send) -> None:
        await (bare if scope.get("path") == "/bare" else made)(scope, receive, send)

    return either


if __name__ == "__main__":
    server.create_app = create_app
    cli.main()

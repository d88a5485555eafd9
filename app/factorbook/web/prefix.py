"""Serving under a path prefix. A proxy may pass the prefix on, or take it off."""

from starlette.types import ASGIApp, Receive, Scope, Send

from factorbook.book.urls import prefix


class UnderPrefix:
    def __init__(self, app: ASGIApp):
        self.app, self.prefix = app, prefix()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            scope["root_path"] = self.prefix
            if not f"{scope['path']}/".startswith(f"{self.prefix}/"):
                scope["path"] = self.prefix + scope["path"]
        await self.app(scope, receive, send)


def path_in_book(scope: Scope) -> str:
    return str(scope.get("path", "")).removeprefix(scope.get("root_path", ""))

"""What every request passes: no posts from other sites, and headers that keep a page from loading
anything but the book's own files, and a personal page from caches and referrers."""

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from factorbook.web.prefix import path_in_book

MOST_BODY_BYTES = 2**20
POLICY = (
    "default-src 'self'; script-src 'self'; style-src 'self'; "
    "style-src-attr 'unsafe-inline'; "  # KaTeX places its glyphs with style attributes
    "img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'"
)
EMBEDDABLE = ("/figures/", "/models/")
_UNFRAMED = POLICY + "; frame-ancestors 'none'"
_PRIVATE = {b"cache-control": b"private, no-store", b"x-robots-tag": b"noindex"}


def _headers(policy: str, referrer: bytes = b"same-origin") -> dict[bytes, bytes]:
    return {
        b"content-security-policy": policy.encode(),
        b"x-content-type-options": b"nosniff",
        b"referrer-policy": referrer,
    }


def _headers_for(scope: Scope) -> tuple[dict[bytes, bytes], dict[bytes, bytes]]:
    """Those that a reply has unless it sets its own, and those that it has regardless."""
    path = path_in_book(scope)
    if path.startswith("/class/"):
        return _headers(_UNFRAMED, b"no-referrer"), _PRIVATE
    if path.startswith(("/progress", "/join/")):  # under no-referrer, their forms have no Origin
        return _headers(_UNFRAMED, b"strict-origin"), _PRIVATE
    answered = path.startswith("/questions/") and scope["method"] == "POST"
    policy = POLICY if path.startswith(EMBEDDABLE) else _UNFRAMED
    return _headers(policy), _PRIVATE if answered else {}


class Guard:
    def __init__(self, app: ASGIApp):
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        usual, fixed = _headers_for(scope)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = [header for header in message["headers"] if header[0] not in fixed]
                named = dict(own)  # a lesson's files have a stricter policy
                message["headers"] = own + [h for h in (usual | fixed).items() if h[0] not in named]
            await send(message)

        app = self.app
        if scope.get("method") == "POST" and _is_foreign(Headers(scope=scope)):
            app = PlainTextResponse("This was sent from another site, so it was refused.", 403)
        await app(scope, receive, send_with_headers)


def _is_foreign(headers: Headers) -> bool:
    """Browsers say where a post comes from, in one header or the other. Programs say nothing."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")

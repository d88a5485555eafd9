"""The cookie by which a device is known. It holds a secret and nothing else."""

from typing import Annotated, Any

from fastapi import Depends, Request, Response
from starlette.exceptions import HTTPException

from factorbook.book.urls import prefix
from factorbook.course.keys import digest, is_secret, new_secret
from factorbook.errors import FactorbookError
from factorbook.web.course import course_of

DAYS = 400  # the most that browsers allow; each answer starts them again
_OFFERED = "cookie=offered"


async def secret_held(request: Request) -> str:
    """Empty if there is none. Every request that may reach the database is counted here."""
    secret = request.cookies.get(_cookie_name(request), "")
    secret = secret if is_secret(secret) else ""
    course_of(request).rates.admit(request.client.host if request.client else "", secret)
    return secret


Held = Annotated[str, Depends(secret_held)]


def secret_for_saving(request: Request, held: str) -> str:
    """A browser with no cookie is given one and sent round again before anything is saved.

    Otherwise a first answer whose reply was lost would be saved again, for a second student.
    Every browser calls itself Mozilla; a script may follow no redirect, and is served at once.
    """
    if held or not request.headers.get("user-agent", "").startswith("Mozilla"):
        return held or new_secret()
    if request.url.query == _OFFERED:
        raise FactorbookError("Your browser refuses this site's cookie, which progress needs.")
    cookie = remember(request, Response(), new_secret()).headers["set-cookie"]
    raise HTTPException(307, headers={"Location": f"?{_OFFERED}", "Set-Cookie": cookie})


def remember(request: Request, response: Response, secret: str) -> Response:
    response.set_cookie(value=secret, max_age=DAYS * 86400, **_cookie(request))
    return response


def forget(request: Request, response: Response) -> Response:
    response.delete_cookie(**_cookie(request))
    return response


def _cookie_name(request: Request) -> str:
    """Browsers share cookies among a host's ports, so each book has a name of its own."""
    return f"factorbook-{digest(course_of(request).location.book).hex()[:8]}"


def _cookie(request: Request) -> dict[str, Any]:
    origin = request.headers.get("origin", "")  # tells of HTTPS even if the proxy is not trusted
    return {
        "key": _cookie_name(request),
        "path": prefix() or "/",
        "secure": request.scope["scheme"] == "https" or origin.startswith("https:"),
        "httponly": True,
        "samesite": "lax",
    }

"""Every refusal says what was wrong: as JSON to programs, as text to htmx, or as a page."""

from pathlib import Path
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from starlette.exceptions import HTTPException

from factorbook.errors import FactorbookError
from factorbook.web.prefix import path_in_book
from factorbook.web.replies import html, site_of, status_of, wants_fragment


async def _refused(request: Request, error: FactorbookError) -> Response:
    # Readers have no business knowing where the server keeps the book.
    file = error.file and Path(error.file).name
    message = str(FactorbookError(error.message, file=file, line=error.line))
    return _refusal(request, status_of(error), message)


async def _malformed(request: Request, error: RequestValidationError) -> Response:
    faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}." for each in error.errors())
    return _refusal(request, 422, " ".join(faults)[:1000])


async def _unserved(request: Request, error: HTTPException) -> Response:
    if error.status_code < 400:
        return Response(status_code=error.status_code, headers=error.headers)
    message = "There is no page at this address." if error.status_code == 404 else error.detail
    response = _refusal(request, error.status_code, message)
    response.headers.update(error.headers or {})
    return response


def _refusal(request: Request, status: int, message: str) -> Response:
    message = message.encode(errors="replace").decode()  # JSON can carry half of a character
    if path_in_book(request.scope).startswith("/api/"):
        return JSONResponse({"detail": message}, status)
    if wants_fragment(request):
        return PlainTextResponse(message, status)
    return html(request, site_of(request).page("error", status=status, message=message), status)


HANDLERS: dict[Any, Any] = {
    FactorbookError: _refused,
    RequestValidationError: _malformed,
    HTTPException: _unserved,
}

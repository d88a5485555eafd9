"""Compressing a reply: quickly if it is one reader's, or once and well if it is everyone's."""

import gzip
from hashlib import sha256

from isal import igzip
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import Scope


class Kept:
    def __init__(self, content: str | bytes):
        self.body = content.encode() if isinstance(content, str) else content
        self.gzipped = gzip.compress(self.body, mtime=0)
        self.tag = tag_of(self.body)


def tag_of(body: bytes) -> str:
    """Made from the body, an ETag follows the model, the options and the code alike."""
    return f'W/"{sha256(body).hexdigest()[:20]}"'


def takes_gzip(scope: Scope) -> bool:
    return "gzip" in Headers(scope=scope).get("accept-encoding", "")


def compressed(
    packed: bool, content: bytes | Kept, kind: str, headers: dict[str, str], status: int = 200
) -> Response:
    """Other replies are left to the middleware, whose zlib takes several times as long as ISA-L."""
    body = content.body if isinstance(content, Kept) else content
    if packed:
        body = content.gzipped if isinstance(content, Kept) else igzip.compress(body, 1, mtime=0)
        vary = f"{headers['Vary']}, Accept-Encoding" if "Vary" in headers else "Accept-Encoding"
        headers = headers | {"Content-Encoding": "gzip", "Vary": vary}
    return Response(body, status, headers, kind)

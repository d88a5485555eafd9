"""A reply's body, compressed where it is made. That is also the form in which to keep it."""

import gzip
from hashlib import sha256

from isal import igzip
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import Scope


class Kept:
    """ISA-L is several times as quick as zlib, which packs tighter what is kept `for_good`."""

    def __init__(self, content: str | bytes, for_good: bool = False):
        body = content.encode() if isinstance(content, str) else content
        self.gzipped = (
            gzip.compress(body, mtime=0) if for_good else igzip.compress(body, 1, mtime=0)
        )
        # Made from the reply, an ETag follows the model, the options and the code alike.
        self.tag = f'W/"{sha256(self.gzipped).hexdigest()[:20]}"'

    @property
    def body(self) -> bytes:
        return gzip.decompress(self.gzipped)

    def sent(self, scope: Scope, kind: str, headers: dict[str, str], status: int = 200) -> Response:
        vary = f"{headers['Vary']}, Accept-Encoding" if "Vary" in headers else "Accept-Encoding"
        headers = headers | {"Vary": vary}
        if "gzip" not in Headers(scope=scope).get("accept-encoding", ""):
            return Response(self.body, status, headers, kind)
        return Response(self.gzipped, status, headers | {"Content-Encoding": "gzip"}, kind)

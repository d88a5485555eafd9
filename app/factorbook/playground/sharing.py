"""A model as one word, which the page holds, each request carries and a link keeps for ever.

The word is a version mark and then the model's YAML, gzipped, in URL-safe base 64. Links are a
promise: another encoding takes another mark, and this one must still be read.
"""

import gzip
import io
import zlib
from base64 import b64decode, urlsafe_b64encode
from functools import lru_cache

from factorbook import formats
from factorbook.engine.model import Model
from factorbook.errors import FactorbookError
from factorbook.formats.limits import check
from factorbook.playground import limits

MARK = "v1."
_GZIP = b"\x1f\x8b"


def pack(model: Model) -> str:
    text = formats.dumps(limits.check_model(model), ".yaml").encode()
    check(len(text), limits.MOST_BYTES, "bytes as YAML")
    packed = MARK + urlsafe_b64encode(gzip.compress(text, 6, mtime=0)).decode().rstrip("=")
    check(len(packed), limits.MOST_PACKED, "characters once compressed")
    return packed


@lru_cache(maxsize=32)
def unpack(packed: str) -> Model:
    if not packed.startswith(MARK):
        raise FactorbookError("This link is damaged, or was made by a newer Factorbook.")
    try:
        data = _unzipped(b64decode(packed.removeprefix(MARK) + "==", b"-_", validate=False))
    except (ValueError, _Damaged):
        message = "This link is damaged. Perhaps its end was cut off when it was copied."
        raise FactorbookError(message) from None
    return read_file(data, "model.yaml")


def read_file(data: bytes, name: str) -> Model:
    """The model in an uploaded file, which the browser gzips so that it fits in a request."""
    return limits.check_model(formats.loads(contents(data), name))


def contents(data: bytes) -> bytes:
    if data.startswith(_GZIP) and (data := _unzipped(data)).startswith(_GZIP):
        raise FactorbookError("This file is compressed twice. Unzip it first.")
    check(len(data), limits.MOST_BYTES, "bytes")
    return data


class _Damaged(FactorbookError):
    pass


def _unzipped(data: bytes) -> bytes:
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.MOST_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise _Damaged("This gzip file is damaged.") from None

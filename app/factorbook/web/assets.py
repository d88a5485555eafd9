"""Static files, under an address that changes with their content so that browsers may keep them."""

from functools import cache
from hashlib import blake2b

from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from factorbook.bundled import STATIC
from factorbook.web.kept import Kept

# Our own styles and scripts are many small files to edit, and one of each to download.
BUNDLES = {
    "css/book.css": ("text/css", ["css/*.css", "css/*/*.css"]),
    "js/book.js": ("text/javascript", ["vendor/htmx/htmx.min.js", "js/*.js"]),
    "vendor/katex/katex.min.css": ("text/css", ["vendor/katex/katex.min.css"]),
    "icon.svg": ("image/svg+xml", ["icon.svg"]),
    "css/playground.css": ("text/css", ["playground/*.css"]),
    "js/playground.js": ("text/javascript", ["playground/*.js"]),
}


@cache
def bundle(name: str) -> Kept:
    files = (file for pattern in BUNDLES[name][1] for file in sorted(STATIC.glob(pattern)))
    print_last = sorted(files, key=lambda file: file.name == "print.css")  # it overrides the rest
    return Kept(b"\n".join(file.read_bytes() for file in print_last), for_good=True)


@cache
def root() -> str:
    vendored = (file.read_bytes() for file in sorted(STATIC.glob("vendor/*/*.*")))
    digest = blake2b(b"".join([*(bundle(name).body for name in BUNDLES), *vendored]), digest_size=5)
    return f"/static/{digest.hexdigest()}"


class Assets(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=STATIC)

    async def get_response(self, path: str, scope: Scope) -> Response:
        if (name := path.replace("\\", "/")) in BUNDLES:
            response = bundle(name).sent(scope, BUNDLES[name][0], {})
        else:
            response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
        return response

"""Serving the console's files."""

from pathlib import Path

from fastapi import APIRouter, Response

from vault.errors import NotFoundError

router = APIRouter(include_in_schema=False)

# Spelt out, because `mimetypes` reads the Windows registry, where `.js` is often plain text.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_FILES = {path.name: path for path in (Path(__file__).parent / "static").iterdir() if path.suffix in _TYPES}
_HEADERS = {
    # With no Trusted Types policy allowed, the browser refuses every way of turning a string into markup.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


@router.get("/")
def console_page() -> Response:
    return console_file("index.html")


@router.get("/console/{name}")
def console_file(name: str) -> Response:
    if name not in _FILES:
        raise NotFoundError("the console has no such file; it is at /")
    return Response(_FILES[name].read_bytes(), media_type=_TYPES[_FILES[name].suffix], headers=_HEADERS)

"""The address at which people read a passage."""

import re
from pathlib import PurePosixPath
from urllib.parse import quote, urldefrag, urljoin

from runtime.retrieve.origin import web_address
from vault.errors import InvalidInputError


def check_base_url(base_url: str | None, param: str) -> None:
    if base_url is not None and not web_address(base_url.replace("{path}", "").replace("{page}", "")):
        raise InvalidInputError(
            f"{param} must be an address that starts with http:// or https://", param=param
        )


def link(own: str | None, base_url: str | None, path: str, fragment: str) -> str | None:
    """A document's `own` address comes first. `base_url` may place the file by `{path}` or `{page}`."""
    address = web_address(own)
    if address is None and base_url:
        placed = _placed(base_url, path)
        address = (
            own and own.startswith("/") and web_address(urljoin(placed, quote(own, safe="/%")))
        ) or placed
    return f"{urldefrag(address).url}#{quote(fragment, safe='=')}" if address and fragment else address


def heading_fragment(heading: str) -> str:
    """As GitHub and most site generators make it."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def _placed(base_url: str, path: str) -> str:
    if "{page}" in base_url:
        suffix = ".rst.txt" if path.endswith(".rst.txt") else PurePosixPath(path).suffix
        page = re.sub(r"(^|/)(index|README)$", "", path.removesuffix(suffix))
        return re.sub(r"(?<!:)//+", "/", base_url.replace("{page}", quote(page)))
    template = base_url if "{path}" in base_url else base_url.rstrip("/") + "/{path}"
    return template.replace("{path}", quote(path))

"""A web page as a document: its content, and what its head says of it."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from bs4 import BeautifulSoup

from api.importers.html import content_of, parse
from api.importers.markdown import markdown_sections
from api.importers.passages import Document, stated_title
from api.importers.reading import Allowance
from runtime.retrieve.origin import web_address

_DATES = "article:modified_time", "dcterms.modified", "article:published_time", "date"


def read_html(text: str, allowance: Allowance) -> Document:
    page = parse(text, allowance)
    title, at = stated_title(page.title and page.title.get_text()), _date(page)
    canonical = page.find("link", rel="canonical")
    url = web_address(canonical and canonical.get("href"))
    for tag in page.find_all("blockquote"):  # outside mail, it mostly just indents a list or a note
        tag.name = "div"
    for tag in page.find_all(class_="admonition-title"):  # "Note" belongs to what follows
        tag.string = f"{tag.get_text().strip().removesuffix(':')}:"
    for tag in page.select(".line-block > .line"):  # lines of one paragraph, such as an address
        tag.name = "span"
        tag.insert(0, page.new_tag("br"))
    document = markdown_sections(content_of(page, allowance))
    return replace(document, title=document.title or title, at=at, metadata={"url": url} if url else {})


def _date(page: BeautifulSoup) -> datetime | None:
    stated = {tag.get("property") or tag.get("name"): tag.get("content") for tag in page.find_all("meta")}
    for name in _DATES:
        with suppress(ValueError):
            return datetime.fromisoformat(str(stated.get(name)))
    return None

"""HTML: the page's own content, as Markdown."""

import re
import warnings
from collections.abc import Iterator, Sequence
from textwrap import indent

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from markdownify import ATX, MarkdownConverter

from api.importers.parcel import BrokenFileError
from api.importers.prose import trimmed
from api.importers.reading import Allowance
from api.importers.table import grid_text
from runtime.retrieve.origin import web_address

# These warnings quote the file.
warnings.filterwarnings("ignore", category=UnusualUsageWarning)

_DEEPEST = 200
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_UNSEEN = {"head", "script", "style", "template", "noscript", "nav", "svg", "img", "select", "iframe", "hr"}
_STRUCK = {"del", "s", "strike"}
_FRAME_ROLES = {"navigation", "banner", "contentinfo", "search"}
_FRAME_CLASSES = {"headerlink", "navheader", "navfooter", "toc", "toctree-wrapper", "breadcrumbs", "linenos"}


def html_as_markdown(text: str, allowance: Allowance) -> str:
    return content_of(parse(text, allowance), allowance)


def parse(text: str, allowance: Allowance) -> BeautifulSoup:
    allowance.check_elements(text.count("<"), "tags")
    page = BeautifulSoup(text, "lxml", huge_tree=True)
    level: list[Tag] = [page]
    for _ in range(_DEEPEST):
        level = [child for tag in level for child in tag.children if isinstance(child, Tag)]
    if level:
        raise BrokenFileError(f"tags are nested more than {_DEEPEST} deep")
    return page


def content_of(page: BeautifulSoup, allowance: Allowance) -> str:
    articles = page.find_all("article")
    content = page.find("main") or page.find(role="main") or (articles[0] if len(articles) == 1 else page)
    for tag in content.find_all(_is_unseen):
        tag.extract()
    if not content.find(_HEADINGS[1:]):  # many people make a heading by setting a line in bold
        for tag in content.find_all("p"):
            if _is_bold(tag) and len(tag.get_text()) < 100 and not tag.find_parent(["table", "li"]):
                tag.name = "p" if tag.get_text().strip().endswith((".", ":", "!")) else "h2"
    for table in reversed(content.find_all("table")):
        _flatten(table, allowance)
    try:
        return re.sub(r"\n{3,}", "\n\n", trimmed(_Converter().convert_soup(content))).strip()
    except RecursionError as error:
        raise BrokenFileError("tags are nested too deeply") from error


class _Converter(MarkdownConverter):
    """Leaves out what only a browser would show: emphasis, escapes, links within the site, wrapped lines."""

    def __init__(self) -> None:
        plain = ["b", "strong", "i", "em"]
        super().__init__(heading_style=ATX, bullets="-", strip=plain, wrap=True, wrap_width=None)

    def escape(self, text: str, parent_tags: set[str]) -> str:
        return re.sub(r"(?m)^(?=#+ )", r"\\", text)

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        url = web_address(el.get("href"))
        shown = url and text.strip() and text.strip() != url and not parent_tags & {"_noformat", "_inline"}
        return f"[{text.strip()}]({url})" if shown else text

    def convert_hN(self, n: int, el: Tag, text: str, parent_tags: set[str]) -> str:
        if parent_tags & {"li", "dd", "blockquote"} or not text.strip():
            return f"\n\n{text}\n\n"
        opens = el.parent if el.parent and el.find_previous_sibling(_HEADINGS) is None else el
        anchors = (el, opens if opens.name in ("section", "div") else el, *el.find_all("a"))
        own = next((name for tag in anchors if (name := tag.get("id") or tag.get("name"))), None)
        return f"\n\n{'#' * min(n, 6)} {' '.join(text.split())}{f' {{#{own}}}' if own else ''}\n\n"

    def convert_dd(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """Indented under its term. After the usual `:`, a fence would not start its line."""
        return f"{indent(text.strip(), '    ')}\n" if text.strip() else "\n"

    def convert_summary(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        line = " ".join(text.split())
        return f"\n\n**{line}**\n\n" if line.endswith("?") else f"\n\n{line}\n\n"


def _is_unseen(tag: Tag) -> bool:
    if tag.name in _UNSEEN | _STRUCK or tag.has_attr("hidden") or tag.get("role") in _FRAME_ROLES:
        return True
    if tag.name == "footer" or (tag.name == "header" and not tag.find(_HEADINGS)):
        return True
    hidden = "display:none" in str(tag.get("style", "")).replace(" ", "")
    return hidden or not _FRAME_CLASSES.isdisjoint(tag.get_attribute_list("class"))


def _is_bold(tag: Tag) -> bool:
    bold = "".join(part.get_text() for part in tag.find_all(["b", "strong"]))
    return bool(bold.strip()) and "".join(bold.split()) == "".join(tag.get_text().split())


def _flatten(table: Tag, allowance: Allowance) -> None:
    """Turn a table into paragraphs: one for each row, or for each cell if it only lays out the page."""
    rows = [cells for row in table.find_all("tr") if (cells := row.find_all(["td", "th"], recursive=False))]
    is_layout = table.get("role") == "presentation" or table.find([*_HEADINGS[:3], "pre"]) is not None
    if is_layout or len(rows) < 2 or max(map(len, rows)) < 2:
        for tag in (table, *table.find_all(["tr", "td", "th"])):
            tag.name = "div"
        return
    above = [caption.get_text(" ", strip=True) for caption in table.find_all("caption")]
    if len(rows[0]) == 1:
        above.append(rows.pop(0)[0].get_text(" ", strip=True))
    marked = [
        all(cell.name == "th" or _is_bold(cell) for cell in row if cell.get_text().strip()) for row in rows
    ]
    grid = list(_grid(rows, allowance))
    if len(grid) > 2 and marked[0] and marked[1] and not marked[2]:  # a header of two rows
        grid[:2] = [[" ".join(dict.fromkeys(pair)).strip() for pair in zip(*grid[:2], strict=False)]]
    table.clear()
    table.name = "div"
    for line in [*above, *grid_text(grid, headed=marked[0]).split("\n\n")]:
        table.append(paragraph := Tag(name="p"))
        for part in line.split("\n"):
            paragraph.extend([Tag(name="br"), part] if paragraph.contents else [part])


def _grid(rows: Sequence[Sequence[Tag]], allowance: Allowance) -> Iterator[list[str]]:
    """A merged cell's text stands in each place that it covers, so that no value slips a column."""
    covered: dict[int, tuple[int, str]] = {}
    size = 0
    for number, cells in enumerate(rows):
        row = {column: text for column, (until, text) in covered.items() if number < until}
        column = 0
        for cell in cells:
            for boundary in cell.find_all(["p", "br", "li", "div"]):
                boundary.insert_before(" ")
            text, until = " ".join(cell.get_text().split()), number + _span(cell, "rowspan")
            for _ in range(_span(cell, "colspan")):
                while column in row:
                    column += 1
                row[column], covered[column] = text, (until, text)
        size += sum(1 + len(text) // 100 for text in row.values())
        allowance.check_elements(size, "table cells")
        yield [row.get(column, "") for column in range(max(row) + 1)]


def _span(cell: Tag, name: str) -> int:
    written = str(cell.get(name, "")).strip()
    return max(1, min(int(written), 100)) if re.fullmatch(r"[0-9]{1,9}", written) else 1

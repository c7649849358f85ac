"""reStructuredText, which docutils turns into a web page. What only Sphinx knows keeps its text."""

import re
from textwrap import dedent

from docutils import nodes
from docutils.core import publish_parts
from docutils.parsers.rst import Parser
from docutils.writers.html5_polyglot import Writer

from api.importers.pages import read_html
from api.importers.parcel import BrokenFileError
from api.importers.passages import Document
from api.importers.reading import Allowance

_SETTINGS = {
    "_disable_config": True,
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "report_level": 5,
    "halt_level": 5,
    "traceback": True,
    "line_length_limit": 2**31,  # the allowance bounds a file
    "doctitle_xform": False,
    "docinfo_xform": False,
    "sectnum_xform": False,
    "initial_header_level": 1,
    "auto_id_prefix": "id",  # as Sphinx names a repeated heading
    "syntax_highlight": "none",
    "math_output": "LaTeX",
    "stylesheet_path": [],
    "footnote_backlinks": False,
    "toc_backlinks": False,
}
# To Sphinx `class` describes a class, and a role's definition would outlive its file. So docutils gets these
# under a name that it does not know.
_WITHHELD, _ALIAS = re.compile(r"(?<=\.\. )(?=(?:class|role|default-role) ?::)", re.IGNORECASE), "withheld0:"
_DIRECTIVE = re.compile(
    r"\s*\.\. +(?:\S+:)?(?P<name>[^\s:]+) ?::(?P<argument>.*(?:\n +[^\s:].*)*)(?P<body>(?s:.*))"
)
_OPTIONS = re.compile(r"\A(?:\n +:[\w-]+:(?: .*)?$)*", re.MULTILINE)
_ROLE = re.compile(r"(?::[\w:.+-]+:)?`[~!]?(?P<text>[^`]+?)(?P<target><[^`<>]+>)?`(?::[\w:.+-]+:|__?)?")
_NAMED_ROLE = re.compile(r":[\w:.+-]{1,40}:`[~!]?([^`]{1,200})`")
_CODE = {"code", "code-block", "sourcecode", "doctest", "testcode", "testoutput", "ipython", "prompt"}
_STEERING = {
    "index", "toctree", "highlight", "currentmodule", "role", "default-role", "default-domain", "image",
    "tabularcolumns", "rst-class", "cssclass", "testsetup", "testcleanup", "contents",
    "orphan", "tocdepth", "nosearch", "nocomments",
}  # fmt: skip
_TELLING_OPTIONS = re.compile(r"(?m)^ +(:(?:caption|synopsis|platform|type|default|value): .+)")
_UNSEEN = (nodes.image, nodes.comment, nodes.decoration, nodes.meta)
_DEEPEST = 20


def read_rst(text: str, allowance: Allowance) -> Document:
    allowance.check_elements(sum(map(text.count, "\n|`*")), "lines and marks")
    parser = _Parser(allowance)
    try:
        page = publish_parts(
            _WITHHELD.sub(_ALIAS, text), parser=parser, writer=Writer(), settings_overrides=_SETTINGS
        )
    except RecursionError as error:
        raise BrokenFileError("blocks are nested too deeply") from error
    return read_html(page["body"].replace(_ALIAS, ""), allowance)


class _Parser(Parser):
    """Docutils puts an error where it meets what it does not know. This puts the author's text there."""

    def __init__(self, allowance: Allowance) -> None:
        super().__init__()
        self._allowance = allowance

    def parse(self, inputstring: str, document: nodes.document) -> None:
        document.extend(self._blocks(inputstring, document, 0))
        for node in list(document.findall(nodes.problematic)):
            node.parent.replace(node, _inline(node.astext()))
        for literal in document.findall(nodes.literal):
            literal["classes"] = ["code"]  # or it is written as a mere <span>
        for link in list(document.findall(nodes.reference)):
            if "refname" in link and link["refname"] not in document.nameids:  # defined in another file
                link.parent.replace(link, nodes.Text(link.astext()))
        self._substitute(document)
        for unseen in list(document.findall(_is_unseen)):
            unseen.parent.remove(unseen)

    def _blocks(self, text: str, document: nodes.document, depth: int) -> list[nodes.Node]:
        if depth > _DEEPEST:
            raise BrokenFileError(f"directives are nested more than {_DEEPEST} deep")
        super().parse(text, document)
        parsed = nodes.Element("", *document.children)
        document.clear()
        for message in list(parsed.findall(nodes.system_message)):
            source = message.next_node(nodes.literal_block)
            # Below an error, docutils has read the block after all, or was told not to.
            if source and message["level"] >= document.reporter.ERROR_LEVEL:
                message.parent.replace(message, self._refused(source.astext(), document, depth))
        return parsed.children

    def _refused(self, source: str, document: nodes.document, depth: int) -> list[nodes.Node]:
        """A directive reads as a term and its definition. A crooked table stays as drawn."""
        if not (found := _DIRECTIVE.fullmatch(source)):
            return [nodes.literal_block(text=source)]
        name, argument = found["name"].lower(), " ".join(found["argument"].split())
        if name in _STEERING:
            return []
        body = dedent(_OPTIONS.sub("", found["body"])).strip("\n")
        options = _TELLING_OPTIONS.findall(found["body"].partition("\n\n")[0])
        if name in _CODE:
            # Without a blank line, the code's start is taken for more of the argument.
            code = "\n\n".join(filter(None, [dedent(found["argument"].partition("\n")[2]), body]))
            captions = [nodes.paragraph(text=f"{option.partition(' ')[2]}:") for option in options]
            return [*captions, nodes.literal_block(text=code)]
        content = self._blocks("\n".join([*options, "", body]), document, depth + 1)
        if name == "only" or not (argument or name == "seealso"):
            return content
        label = _NAMED_ROLE.sub(r"`\1`", f"{name}: {argument}")
        term, definition = nodes.term(text=label), nodes.definition("", *content)
        return [nodes.definition_list("", nodes.definition_list_item("", term, definition))]

    def _substitute(self, document: nodes.document) -> None:
        """As plain text, and once, so that definitions made of each other cannot multiply."""
        defined = {name.lower(): node.astext() for name, node in document.substitution_defs.items()}
        size = 0
        for reference in list(document.findall(nodes.substitution_reference)):
            text = defined.get(reference["refname"].lower(), reference.rawsource)
            self._allowance.check_unpacked(size := size + len(text))
            reference.parent.replace(reference, nodes.Text(text))


def _inline(source: str) -> nodes.Node:
    """A role gives the words that it would link, or else the name that it holds."""
    if not (role := _ROLE.fullmatch(source)):
        return nodes.Text(source)
    return nodes.Text(role["text"].strip()) if role["target"] else nodes.literal(text=role["text"])


def _is_unseen(node: nodes.Node) -> bool:
    if isinstance(node, nodes.field):
        return node[0].astext() in _STEERING
    return isinstance(node, _UNSEEN) or (isinstance(node, nodes.topic) and "contents" in node["classes"])

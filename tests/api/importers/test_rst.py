import pytest

from api.importers import BrokenFileError
from runtime.retrieve.blocks import blocks
from tests.api.importers.samples import read, texts

GUIDE = """\
:orphan:

Guide
=====

.. contents::

.. _setup:

Go
__

.. An old
   remark.

#. Call :func:`~start` as :ref:`the
   manual <usage>` says::

     go --now

#. See `the site`_ for |name|.

.. _the site: https://example.org/
.. |name| replace:: Acme

.. toctree::

   other
"""


@pytest.mark.parametrize("name", ["guide.rst", "guide.rst.txt", "guide.txt"])
def test_headings_lists_code_and_links_are_kept_without_their_markup(name):
    [message] = read(GUIDE, name, {"base_url": "https://x.org/{page}.html"})
    assert (message.metadata["title"], message.title) == ("Guide", "Go")
    assert message.metadata["url"] == "https://x.org/guide.html#go"
    assert message.text == (
        "1. Call `start` as the manual says:\n\n   ```\n   go --now\n   ```\n"
        "2. See [the site](https://example.org/) for Acme."
    )


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (".. code-block:: sh\n   :caption: Run\n   :linenos:\n\n   a\n     b", "Run:\n\n```\na\n  b\n```"),
        (".. code-block:: sh\n   make all", "```\nmake all\n```"),
        (".. code:: rst\n\n   .. class:: A\n\n   :ref:`b`", "```\n.. class:: A\n\n:ref:`b`\n```"),
        (".. class:: Gate(code)\n\n   Opens.", "class: Gate(code)\n    Opens."),
        (".. py:data:: PORT\n   :noindex:\n\n   Is ``80``.", "data: PORT\n    Is `80`."),
        (".. deprecated:: 2.0\n   Use :func:`go`.", "deprecated: 2.0 Use `go`."),
        (".. tabs::\n\n   .. tab:: Unix\n\n      Run it.", "tab: Unix\n    Run it."),
        (".. warning:: It is hot.", "Warning:\n\nIt is hot."),
        ("| Acme\n| 1 Main Street", "Acme\n1 Main Street"),
        ("Get |release| of *.py, see `this`_.", "Get |release| of *.py, see this."),
        ("+---+---+\n| a | b  |\n+---+---+", "```\n+---+---+\n| a | b  |\n+---+---+\n```"),
    ],
)
def test_what_docutils_does_not_know_keeps_its_text_quietly(source, text, capsys):
    assert texts(source, "a.rst") == [text]
    assert capsys.readouterr() == ("", "")


def test_code_that_opens_a_definition_is_code_and_what_follows_is_not():
    [text] = texts(".. tab:: Unix\n\n   .. code:: sh\n\n      make\n\nThen wait.", "a.rst")
    assert [block.kind for block in blocks(text)] == ["prose", "code", "prose"]


@pytest.mark.parametrize(
    "directive",
    [
        ".. include:: {}",
        ".. raw:: html\n   :file: {}",
        ".. raw:: html\n\n   <p>other</p>",
        ".. csv-table::\n   :file: {}",
        ".. image:: {}\n   :loading: embed",
    ],
)
def test_no_other_file_and_no_raw_markup_is_read(directive, tmp_path):
    (other := tmp_path / "other.svg").write_text("<p>other</p>")
    assert texts(f"Hello.\n\n{directive.format(other)}", "a.rst") == ["Hello."]


def test_a_role_does_not_outlive_its_file():
    texts(".. role:: mine(strong)\n\nA :mine:`word`.", "a.rst")
    assert texts("A :mine:`word`.", "b.rst") == ["A `word`."]


def test_a_very_long_line_is_read():
    assert " ".join(texts("A word. " * 2000, "a.rst")).count("A word.") == 2000


@pytest.mark.parametrize("line", [".. box::", "- item"])
def test_deep_nesting_is_refused(line):
    with pytest.raises(BrokenFileError, match="nested"):
        texts("".join(f"{'  ' * depth}{line}\n\n" for depth in range(300)), "a.rst")


@pytest.mark.parametrize(
    "table",
    [
        "+-------+------+\n| Lot   | Code |\n+=======+======+\n| North | 4411 |\n| Gate  |      |\n"
        "+-------+------+\n| South | 7300 |\n+-------+------+",
        "========== ====\nLot        Code\n========== ====\nNorth Gate\n           4411\n"
        "South      7300\n========== ====",
        ".. list-table::\n   :header-rows: 1\n\n   * - Lot\n     - Code\n   * - North\n       Gate\n"
        "     - 4411\n   * - South\n     - 7300",
        '.. csv-table::\n   :header: Lot, Code\n\n   "North Gate", 4411\n   South, 7300',
    ],
    ids=["grid", "simple", "list", "csv"],
)
def test_a_drawn_tables_rows_name_their_columns(table):
    rows = "Lot: North Gate; Code: 4411\n\nLot: South; Code: 7300"
    assert texts(f"Codes:\n\n{table}\n\nAsk Ada.", "lots.rst") == [f"Codes:\n\n{rows}\n\nAsk Ada."]


def test_a_merged_cell_stands_under_each_of_its_columns():
    table = "+---+---+\n| a | b |\n+===+===+\n| both  |\n+---+---+"
    assert texts(table, "a.rst") == ["a: both; b: both"]

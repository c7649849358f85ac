"""The memories page in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.api.console.steps import button, choose_files
from tests.api.importers.samples import docx

MAIL = b"From: Ada <ada@example.org>\nSubject: Keys\n\nThey are in the tin."


def texts(server, space):
    return sorted(each["text"] for each in server.client.get(f"/v1/spaces/{space}/memories").json()["items"])


def test_a_delete_says_what_else_goes(page, server):
    server.remember("dry", [{"text": "The gym opens at six."}, {"text": "The gym locker code is Zyxqor."}])
    for text in ("When does the gym open?", "What is the gym locker code?"):
        server.post("dry", "chat", text=text)
    server.post("guest", "chat", text="Which code has the gym locker?", also_read=["dry"])
    page.goto(f"{server.url}/#memories?space=dry")
    dialog = page.get_by_role("dialog")
    button(page.locator(".card", has_text="Zyxqor"), "Delete").click()
    expect(dialog).to_contain_text("2 replies that used it")
    expect(dialog.get_by_label("Replies that go").locator("li")).to_have_text(
        [
            "The reply to “What is the gym locker code?”",
            "The reply to “Which code has the gym locker?” in guest",
        ]
    )
    page.keyboard.press("Enter")
    expect(dialog).to_have_count(0)
    button(page, "Delete space").click()
    expect(dialog.locator("li")).to_contain_text(["2 memories", "2 turns"])
    assert len(texts(server, "dry")) == 2


@pytest.mark.parametrize(
    ("choice", "left"),
    [("Cancel", ["Old rule."]), ("Replace", ["New rule."]), ("Keep both", ["New rule.", "Old rule."])],
)
def test_a_file_of_the_same_name_replaces_the_earlier_only_if_the_user_says_so(page, server, choice, left):
    server.client.post(f"/v1/spaces/{choice}/imports", files={"file": ("rules.md", "Old rule.")})
    page.goto(f"{server.url}/#memories?space={choice}")
    choose_files(page, {"rules.md": b"Old rule."})
    expect(page.locator(".results li")).to_contain_text("1 unchanged")
    choose_files(page, {"rules.md": b"New rule."})
    button(page.get_by_role("dialog"), choice).click()
    expect(page.locator(".results li .muted")).to_have_count(2)
    assert texts(server, choice) == left


def test_documents_of_each_kind_are_imported_listed_and_deleted_whole(page, server):
    page.goto(f"{server.url}/#memories?space=shelf")
    page.get_by_label("Published at").fill("https://docs.example/")
    site = b"<title>Site</title><h2>Bins</h2><p>On Monday.</p><h2>Post</h2><p>At noon.</p>"
    choose_files(page, {"staff.docx": docx(), "keys.eml": MAIL, "site.html": site})
    rows = page.get_by_label("Documents").locator("li")
    expect(rows).to_contain_text(["keys.eml", "site.html", "staff.docx"])
    expect(rows.get_by_role("link", name="site.html")).to_have_attribute(
        "href", "https://docs.example/site.html"
    )
    before = set(texts(server, "shelf"))
    button(page, "Delete site.html").click()
    expect(page.get_by_role("dialog")).to_contain_text("2 memories")
    button(page.get_by_role("dialog"), "Delete").click()
    expect(rows).to_have_count(2)
    expect(page.locator(".card")).to_have_count(len(before) - 2)
    assert before - set(texts(server, "shelf")) == {"On Monday.", "At noon."}


def test_a_replaced_memory_is_marked_once_it_is_in_view(page, server):
    fillers = [{"text": f"Crate {n} is full."} for n in range(25)]
    lisbon, *_ = server.remember(
        "old", [{"text": "I live in Lisbon."}, *fillers, {"text": "I moved to Oslo."}]
    )
    asked = []
    page.on("request", lambda request: request.url.endswith("/history") and asked.append(request.url))
    page.goto(f"{server.url}/#memories?space=old")
    page.wait_for_load_state("networkidle")
    assert not any(lisbon in url for url in asked)
    old, new = page.locator(".card").last, page.locator(".card").first
    old.scroll_into_view_if_needed()
    expect(old.locator(".later")).to_contain_text("I moved to Oslo.")
    expect(page.locator(".card .badge")).to_have_text(["replaced"])
    button(new, "Delete").click()
    button(page.get_by_role("dialog"), "Delete").click()
    expect(page.get_by_role("heading", level=2)).to_have_text("26 memories")
    old.scroll_into_view_if_needed()
    expect(page.locator(".card .badge")).to_have_count(0)


RENDERED = {
    "# Title\n**a** *b* `c*d*` ~~e~~": (
        "<h4>Title</h4><p><strong>a</strong> <em>b</em> <code>c*d*</code> <del>e</del></p>"
    ),
    "Do:\n3. a\n   - b\n\n4. c\n   ```sh\n   x <y>\n\n   # z\n   ```": (
        '<p>Do:</p><ol><li value="3"><p>a</p><ul><li><p>b</p></li></ul></li>'
        '<li value="4"><p>c</p><pre><code>x &lt;y&gt;\n\n# z</code></pre></li></ol>'
    ),
    "| a | b |\n|---|:-:|\n| 1 \\| 2 | |\n> c": (
        "<table><thead><tr><th>a</th><th>b</th></tr></thead><tbody><tr><td>1 | 2</td><td></td></tr></tbody>"
        "</table><blockquote><p>c</p></blockquote>"
    ),
    "2*3*4, 2**3**4, a_b_c, __init__.py, *.md or *.txt\n#1 C:\\tmp": (
        "<p>2*3*4, 2**3**4, a_b_c, __init__.py, *.md or *.txt\n#1 C:\\tmp</p>"
    ),
    "[a](javascript:alert(1)) <script>b</script>": (
        '<p><span title="javascript:alert(1)">a</span> &lt;script&gt;b&lt;/script&gt;</p>'
    ),
}


def test_markdown_is_rendered_and_can_neither_run_nor_load_anything(page, server):
    links = "![a](https://docs.example/a.png), (see https://docs.example/b_(c)_d)."
    unclosed = "> " * 5000 + "*a [b `` **c " * 3000
    server.remember("marked", [{"text": text} for text in (unclosed, links, *reversed(RENDERED))])
    page.goto(f"{server.url}/#memories?space=marked")
    prose = page.locator(".card .prose")
    expect(prose).to_have_count(len(RENDERED) + 2)
    assert [each.inner_html() for each in prose.all()[: len(RENDERED)]] == list(RENDERED.values())
    targets = [link.get_attribute("href") for link in prose.get_by_role("link").all()]
    assert targets == ["https://docs.example/a.png", "https://docs.example/b_(c)_d"]
    assert page.locator("main img").count() == 0
    button(page, "As stored").first.click()
    expect(page.locator(".card .text")).to_have_text(next(iter(RENDERED)))

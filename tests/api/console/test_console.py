"""The console in a real browser, against a real server."""

import re
import time

from playwright.sync_api import expect

from api.http.keys import FRESH_SECONDS
from tests.api.console.steps import button, choose_files, say, sign_in
from tests.api.importers.samples import HANDBOOK
from tests.support import bearer, serve
from vault.log import open_log

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


def test_an_empty_server_offers_a_sample_whose_answers_can_be_inspected(page, server):
    hosts = set()
    page.on("request", lambda request: hosts.add(request.url.split("/")[2]))
    page.goto(f"{server.url}/#chat?space=empty")
    button(page, "Load the sample").click()
    page.get_by_role("button", name="Who is our sailmaker?").click()
    details = page.get_by_label("Turn details")
    expect(details.locator("mark").first).to_have_text("Our sailmaker is Odile Ferrand.")
    expect(details.locator(".card").first).to_contain_text("I have been ringing round all morning.")
    expect(details.locator(".walk")).to_contain_text("sailmaker")
    expect(details.locator(".timings")).to_contain_text("gate")
    say(page, "Where does Zyxqor live?")
    expect(details).to_contain_text("The gate fired")
    page.reload()
    expect(page.locator(".turn .badge")).to_have_text(["answered", "refused"])
    assert hosts == {server.url.split("/")[2]}


def test_stored_markup_stays_text(page, server):
    server.remember(MARKUP, [{"text": f"The motto is {MARKUP}.", "speaker": MARKUP}])
    page.goto(f"{server.url}/#chat?space={MARKUP}")
    say(page, f"What is the motto? {MARKUP}")
    expect(page.get_by_label("Turn details").locator(".card").first).to_contain_text(MARKUP)
    assert page.locator("main img, main b, #tools img").count() == 0
    page.get_by_role("link", name="Memories").click()
    expect(page.locator(".memories")).to_contain_text(f"The motto is {MARKUP}.")
    assert page.locator("main img, main b").count() == 0


def test_files_are_uploaded_searched_and_deleted(page, server):
    page.goto(f"{server.url}/#memories?space=files")
    choose_files(page, {"broken.csv": b'a,b\n"1,2', "handbook.md": HANDBOOK.encode()})
    expect(page.locator(".results li")).to_contain_text(["broken.csv, line 2", "3 added"])
    expect(page.get_by_role("heading", level=2)).to_have_text("3 memories")
    page.get_by_role("searchbox").fill("gate code")
    found = page.locator(".card").first
    expect(found.locator("mark")).to_have_text(["gate", "code"])
    button(found, "Delete").click()
    button(page.get_by_role("dialog"), "Delete").click()
    expect(page.get_by_role("heading", level=2)).to_have_text("2 memories")
    assert "4411" not in server.client.get("/v1/spaces/files/memories").text


def test_a_changed_fact_shows_its_history_and_escape_cancels_a_delete(page, server):
    server.remember("moves", [{"text": "I live in Lisbon."}, {"text": "I moved to Oslo."}])
    page.goto(f"{server.url}/#memories?space=moves")
    button(page, "Delete space").click()
    page.keyboard.press("Escape")
    button(page, "History").first.click()
    expect(page.get_by_label("History").get_by_role("listitem")).to_contain_text(["Lisbon", "Oslo"])


def test_turns_that_a_deletion_touched_still_open(page, server):
    told = server.post("erased", "chat", text="My bike is green.", session="one")
    server.post("erased", "chat", text="What colour is my bike?", session="one")
    server.client.delete(f"/v1/spaces/erased/memories/{told['memory_id']}")
    page.goto(f"{server.url}/#chat?space=erased&session=one")
    details = page.get_by_label("Turn details")
    expect(details).to_contain_text("A deletion took words out")
    button(page, "Why?").first.click()
    expect(details).to_contain_text("It asked nothing")
    expect(page.locator("main")).not_to_contain_text("green")
    button(page, "Delete").click()
    button(page.get_by_role("dialog"), "Delete").click()
    expect(page.locator(".welcome")).to_be_visible()
    assert server.client.get("/v1/spaces/erased/turns").json()["items"] == []


def test_a_flag_is_previewed_flipped_and_dropped(page, server):
    told = ("My sister is Noor.", "Noor lives in Leeds.", "My colleague is Greta.", "Greta lives in Malmo.")
    server.remember("flags", [{"text": text} for text in told])
    for text in ("Who is my sister?", "Where does she live?"):
        server.post("flags", "chat", text=text, session="one")
    page.goto(f"{server.url}/#flags?space=flags")
    card = page.locator(".card", has_text="unified_ingest")
    button(card, "Preview turning it on").click()
    expect(card.locator(".sides .badge")).to_have_text(["refused", "answered"])
    card.get_by_role("switch").press("Space")
    expect(card.get_by_role("switch")).to_be_checked()
    assert server.client.get("/v1/admin/flags").json()["flags"]["unified_ingest"]["value"] is True
    button(card, "Drop the flip").click()
    expect(card.get_by_role("switch")).not_to_be_checked()


def test_a_phone_gets_the_details_inline_and_never_scrolls_sideways(page, server):
    server.remember("phone", [{"text": f"My locker code is {'X7' * 60}."}])
    page.set_viewport_size({"width": 340, "height": 640})
    page.goto(f"{server.url}/#chat?space=phone")
    turn = say(page, "What is my locker code?")
    button(turn, "Why?").click()
    expect(turn.locator(".walk")).to_be_visible()
    overflow = (
        "[...document.querySelectorAll('html, main, .scroller')].some(e => e.scrollWidth > e.clientWidth)"
    )
    assert not page.evaluate(overflow)
    for name in ("Memories", "Flags"):
        page.get_by_role("link", name=name).click()
        expect(page.locator(".page .card").first).to_be_visible()
        assert not page.evaluate(overflow)


def test_the_theme_follows_the_system_until_it_is_switched(page, server):
    def is_dark():
        return (
            int(re.search(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0]) < 128
        )

    page.goto(server.url)
    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    button(page, "Light or dark").click()
    page.reload()
    assert not is_dark()


def test_a_message_that_fails_comes_back(page, server):
    page.goto(f"{server.url}/#chat?space=offline")
    expect(page.get_by_label("Conversation").first).to_be_visible()
    page.context.set_offline(True)
    page.keyboard.type("I keep bees.\n")
    expect(page.get_by_role("alert")).to_have_text("The server cannot be reached.")
    expect(page.get_by_label("Message")).to_have_value("I keep bees.")


def test_a_key_is_asked_for_is_named_if_read_only_and_leaves_nothing_behind(page):
    with serve() as server:
        server.remember("ada", [{"text": "My bike is green."}])
        server.remember("bram", [{"text": "My bike is red."}])
        with open_log(server.data, exclusive=False) as log:
            reader, writer = bearer(log, "read", "ada"), bearer(log, "write", "ada")
        time.sleep(FRESH_SECONDS)  # as `fieldwalk keys` does
        page.goto(server.url)
        sign_in(page, {"Authorization": "Bearer fw_wrong"})
        expect(page.get_by_role("alert")).to_be_visible()
        sign_in(page, reader)
        expect(say(page, "What colour is my bike?")).to_contain_text("green")
        expect(page.get_by_role("banner")).to_contain_text("Read-only key")
        expect(page.get_by_label("Space", exact=True).locator("option")).to_have_text(["ada"])
        expect(page.get_by_role("navigation").get_by_role("link")).to_have_text(["Chat", "Memories"])
        page.get_by_label("Speaker").fill("Zyxqor")
        page.get_by_label("Message").fill("Who is Zyxqor")
        for place, notice in {
            "memories?space=ada": "not import or delete",
            "flags?space=ada": "needs an admin key",
            "chat?space=bram": "no access to “bram”",
        }.items():
            page.goto(f"{server.url}/#{place}")
            expect(page.locator("main")).to_contain_text(notice)
        button(page, "Sign out").click()
        sign_in(page, writer)
        expect(page.get_by_label("Remember")).to_be_checked()
        expect(page.get_by_label("Speaker")).to_have_value("")
        expect(page.get_by_role("banner")).not_to_contain_text("Read-only")
        assert "Zyxqor" not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")

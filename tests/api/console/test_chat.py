"""The chat page in a real browser."""

import re
from datetime import datetime, timedelta

from playwright.sync_api import expect

from tests.api.console.steps import button, say


def stored(server, space):
    return server.client.get(f"/v1/spaces/{space}/memories").json()["items"]


def lose_the_reply(route):
    route.fetch()
    route.abort()


def test_a_message_whose_reply_was_lost_survives_a_reload_and_is_stored_once(page, server):
    page.goto(f"{server.url}/#chat?space=lost")
    page.route("**/chat", lose_the_reply, times=1)
    page.get_by_label("Message").fill("I keep bees.")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_be_visible()
    page.reload()
    expect(page.get_by_label("Message")).to_have_value("I keep bees.")
    say(page, "I keep bees.")
    assert len(stored(server, "lost")) == 1
    say(page, "I keep bees.")
    assert len(stored(server, "lost")) == 2


def test_a_message_that_fails_while_the_next_is_typed_waits_beside_it(page, server):
    held = []
    page.goto(f"{server.url}/#chat?space=typing")
    page.route("**/chat", lambda route: held.append(route), times=1)
    page.get_by_label("Message").focus()
    page.keyboard.type("I keep bees.\nAnd hens")
    lose_the_reply(held[0])
    expect(page.get_by_label("Not sent")).to_contain_text("I keep bees.")
    page.reload()
    button(page, "Send again").click()
    expect(page.locator(".turn[data-id]")).to_have_count(1)
    expect(page.get_by_label("Not sent")).to_be_hidden()
    expect(page.get_by_label("Message")).to_have_value("And hens")
    assert [memory["text"] for memory in stored(server, "typing")] == ["I keep bees."]


def test_the_options_stay_as_they_were_set(page, server):
    server.remember("shared", [{"text": "The gym opens at six."}])
    page.goto(f"{server.url}/#chat?space=options")
    page.get_by_label("Remember").uncheck()
    page.get_by_label("Also read").select_option("shared")
    say(page, "I keep bees.")
    button(page, "New").click()
    page.reload()
    expect(say(page, "I keep hens. When does the gym open?")).to_contain_text("six")
    assert stored(server, "options") == []


def test_dates_follow_the_browsers_zone(open_page, server):
    page = open_page(timezone_id="Pacific/Marquesas")
    said = {"text": "The ferry sailed.", "at": "2025-03-10T02:00:00Z"}
    dated = {"text": "Ferries sail daily.", "role": "document", "at": "2025-03-10T00:00:00Z"}
    server.remember("zone", [said, dated])
    page.goto(f"{server.url}/#memories?space=zone")
    expect(page.locator(".card time")).to_have_text(["10 March 2025", "9 March 2025"])
    page.get_by_role("link", name="Chat").click()
    say(page, "I keep bees.")
    told = stored(server, "zone")[-1]
    assert told["offset"] == -9.5 * 3600
    assert abs(datetime.fromisoformat(told["at"]) - datetime.now().astimezone()) < timedelta(minutes=10)


def test_the_picker_reaches_every_conversation_and_an_imported_one_goes_on(page, server):
    old = {"session": "bees", "at": "2020-01-05T12:00:00Z", "metadata": {"conversation": "On bees"}}
    chat = [{"text": f"Note {n}.", "role": "assistant", **old} for n in range(110)]
    others = [{"text": f"Hello {n}.", "session": f"s{n}"} for n in range(100)]
    server.remember("picker", [{"text": "I keep bees.", **old}, *chat, *others])
    page.goto(f"{server.url}/#chat?space=picker")
    picker = page.get_by_role("combobox", name="Conversation")
    picker.select_option(label="Older conversations…")
    picker.select_option(label="On bees · 5 January 2020")
    messages = page.get_by_role("log").locator("> article")
    expect(messages).to_have_count(50)
    say(page, "I keep hens.")
    page.reload()
    for shown in (50, 100):
        expect(messages).to_have_count(shown)
        button(page, "Show earlier turns").click()
    expect(messages).to_contain_text(["I keep bees.", *(each["text"] for each in chat), "I keep hens."])
    expect(messages).to_have_count(112)
    expect(button(page, "Show earlier turns")).to_have_count(0)


def test_why_opens_on_the_screen_of_a_phone(page, server):
    server.remember("small", [{"text": "My bike is green."}])
    for _ in range(6):
        server.post("small", "chat", text="What colour is my bike?", session="s")
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(f"{server.url}/#chat?space=small&session=s")
    button(page, "Why?").last.click()
    expect(page.locator(".verdict")).to_be_in_viewport(ratio=1)


def test_why_shows_how_each_question_was_read(page, server):
    spans = [{"memory_id": "mem_1", "text": text} for text in ("900", "<b>120</b>")]
    total = {"operation": "sum", "confidence": 0.912, "answer": "1,020", "working": "900 + 120"}
    unknown = {"operation": "none", "confidence": 0.1, "answer": None, "working": None, "spans": []}
    reading = [{"question": "In all?", **total, "spans": spans}, {"question": "Why?", **unknown}]
    page.route(
        "**/turns/*", lambda route: route.fulfill(json=route.fetch().json() | {"reading": reading}), times=1
    )
    page.goto(f"{server.url}/#chat?space=reading")
    say(page, "In all? Why?")
    first, second = (page.locator(".reading").nth(n).locator("dd") for n in range(2))
    expect(first).to_have_text(
        ["In all?", "sum add the numbers", "900 <b>120</b>", "900 + 120", "1,020", "0.91"]
    )
    expect(second).to_have_text(["Why?", re.compile("^none")])


def test_a_source_has_its_documents_title_and_link(page, server):
    guide = "---\ntitle: Staff guide\n---\n## Parking\nThe **gate** code is `4411`.\n"
    form = {"base_url": "https://docs.example/"}
    server.client.post("/v1/spaces/linked/imports", files={"file": ("guide.md", guide)}, data=form)
    page.goto(f"{server.url}/#chat?space=linked")
    turn = say(page, "What is the gate code?")
    expect(turn.locator(".quotes strong")).to_have_text("gate")
    expect(turn.get_by_role("link", name="Staff guide: Parking")).to_have_count(1)
    source = page.get_by_label("Turn details").locator(".card")
    link = source.get_by_role("link", name="Staff guide: Parking")
    expect(link).to_have_attribute("href", "https://docs.example/guide.md#parking")
    assert "".join(source.locator("mark").all_text_contents()) == "The gate code is 4411."

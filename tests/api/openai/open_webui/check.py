"""Two people use a real Open WebUI over Fieldwalk, in Chromium. Exits with an error if memory goes wrong.

A fact told in one chat must be answered in another, the users must see nothing of each other, and titles,
regeneration, an attachment and compaction must leave no false memory. Install Open WebUI in an environment
of its own, then: python -m tests.api.openai.open_webui.check path/to/bin/open-webui
"""

import json
import os
import re
import secrets
import shutil
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

from benchmarks.harness import serve
from tests.api.openai.open_webui.stack import open_webui, relay
from tests.support import wait_until

HEADERS = {"openai_space_header": "X-OpenWebUI-User-Id", "openai_session_header": "X-OpenWebUI-Chat-Id"}
DOG, BIKE, BEES = "My dog is called Biscuit.", "My bike is green.", "I keep bees."
ASKED = "What is my dog called?"
MINUTES = {"name": "minutes.txt", "mimeType": "text/plain", "buffer": b"My salary is 91,000. I live in Hull."}
PATIENCE_MS = 120_000


class Person:
    """One account, in a browser profile of its own."""

    def __init__(self, browser, webui, account, seen):
        self.id, self._webui, self._seen = account["id"], webui, seen
        self._signed = {"Authorization": f"Bearer {account['token']}"}
        webui.post(
            "/api/v1/users/user/settings/update", json={"ui": {"showChangelog": False}}, headers=self._signed
        )
        self.page = browser.new_page(base_url=str(webui.base_url))
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.route(lambda url: not url.startswith(str(webui.base_url)), lambda route: route.abort())
        self.page.add_init_script(f"localStorage.token = {json.dumps(account['token'])}")

    def new_chat(self):
        self.page.goto("/")
        self.page.locator("#chat-input").wait_for()

    def say(self, text):
        self.page.locator("#chat-input").fill(text)
        return self._reply_to(self.page.locator("#send-message-button"))

    def attach(self, file):
        with self.page.expect_response(lambda reply: "/process/status" in reply.url) as processed:
            self.page.locator("input[type=file][multiple]:not([webkitdirectory])").first.set_input_files(file)
        processed.value.finished()

    def regenerate(self, how):
        self.page.get_by_label("Regenerate").last.click()
        return self._reply_to(self.page.get_by_text(how, exact=True))

    def compact(self):
        chat = self.page.url.rpartition("/")[2]
        route = f"/api/v1/chats/{chat}/compact"
        wait_until(
            lambda: self._webui.post(route, json={"model": "fieldwalk"}, headers=self._signed).is_success
        )

    def _reply_to(self, button):
        """A chat's last job, the suggestion of follow-ups, says that its reply is on the page."""
        before = self._replies()
        button.click()
        for _ in range(PATIENCE_MS // 200):
            if self._replies() > before:
                return self.page.locator("#response-content-container").last
            self.page.wait_for_timeout(200)
        raise TimeoutError("Open WebUI got no reply")

    def _replies(self):
        return sum(each["headers"].get("X-Fieldwalk-Task") == "follow_up_generation" for each in self._seen)


def converse(ada, bo):
    ada.new_chat()
    expect(ada.say(DOG)).to_contain_text("Noted.")
    expect(ada.regenerate("Try Again")).to_contain_text("Noted.")
    expect(ada.page).to_have_title(re.compile("^My dog is called Biscuit"))
    ada.new_chat()
    expect(ada.say(ASKED)).to_contain_text("Biscuit")
    for how in ("Add Details", "More Concise"):
        expect(ada.regenerate(how)).to_contain_text("Biscuit")
    ada.attach(MINUTES)
    expect(ada.say(BIKE)).to_contain_text("Noted.")
    expect(ada.say("What is my salary?")).to_contain_text("nothing")
    ada.compact()
    expect(ada.say("What colour is my bike?")).to_contain_text("green")
    bo.new_chat()
    expect(bo.say(BEES)).to_contain_text("Noted.")
    expect(bo.say(ASKED)).to_contain_text("nothing")
    ada.new_chat()
    expect(ada.say("Who keeps bees?")).to_contain_text("nothing")


def accounts(webui):
    """The first to sign up is the administrator, who adds the other."""

    def make(route, name, **request):
        form = {
            "name": name,
            "email": f"{name}@example.org",
            "password": secrets.token_hex(8),
            "role": "user",
        }
        return webui.post(f"/api/v1/auths/{route}", json=form, **request).raise_for_status().json()

    ada = make("signup", "ada")
    return ada, make("add", "bo", headers={"Authorization": f"Bearer {ada['token']}"})


def as_fixture(seen):
    """One request a line, without the long descriptions of Open WebUI's own tools."""
    for each in seen:
        for tool in each["body"].get("tools", ()):
            tool["function"] = {"name": tool["function"]["name"]}
    return "".join(json.dumps({key: each[key] for key in ("headers", "body")}) + "\n" for each in seen)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "program", type=os.path.abspath, help="the open-webui command, in its own environment"
    )
    parser.add_argument("--record", type=Path, help="write the requests that it sent to this file")
    args = parser.parse_args()
    expect.set_options(timeout=PATIENCE_MS // 4)
    with (
        TemporaryDirectory() as folder,
        serve(HEADERS | {"reader": "none"}) as server,
        relay(server.client) as (base_url, seen),
        open_webui(args.program, Path(folder), base_url) as webui,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        ada, bo = (Person(browser, webui, account, seen) for account in accounts(webui))
        converse(ada, bo)
        stored = {
            space["name"]: [memory["text"] for memory in listed(server, f"/{space['name']}/memories")]
            for space in listed(server, "")
        }
        version = webui.get("/api/version").json()["version"]
    assert stored == {ada.id: [DOG, BIKE], bo.id: [BEES]}, stored
    assert {each["status"] for each in seen} == {200}
    if args.record:
        args.record.write_text(as_fixture(seen))
    print(f"Open WebUI {version} sent {len(seen)} requests, and only what its two users told was stored.")


def listed(server, path):
    return server.client.get(f"/v1/spaces{path}").raise_for_status().json()["items"]


if __name__ == "__main__":
    main()

"""What a user does in the console."""

from playwright.sync_api import expect

expect.set_options(timeout=20_000)


def say(page, text):
    """Send a message by keyboard, and return its turn."""
    turns = page.locator(".turn[data-id]")
    page.get_by_label("Message").fill(text)
    count = turns.count()
    page.keyboard.press("Enter")
    expect(turns).to_have_count(count + 1)
    return turns.nth(count)


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def choose_files(page, files):
    page.locator("[type=file]").set_input_files(
        [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    )


def sign_in(page, headers):
    page.get_by_label("API key").fill(headers["Authorization"].split()[1])
    page.keyboard.press("Enter")

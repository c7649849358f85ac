"""The console: static files that call the same API as any other client.

`static/` holds plain ES modules and CSS, with no build step, and loads nothing from other hosts. Build
elements with `h()` from `dom.js`: the content security policy forbids inline scripts and `innerHTML`, which
keeps stored markup as text. Markdown is rendered, but not its HTML or pictures.

- The address holds the space, conversation and turn, so a link to any of them can be shared.
- An API key is kept until the tab closes. A read-only one chats with `remember: false`, and Flags needs an
  admin's. Signing out drops the speaker, drafts and options.
- Messages carry the browser's time and zone. Dates are shown in that zone, except within a reply's text,
  where they are the speaker's.
- Enter sends, Shift+Enter starts a line, `/` goes to the message or search box, and Escape closes a dialog.

The tests, in `tests/api/console`, need Chromium on PATH.
"""

from api.console.routes import router

__all__ = ["router"]

"""Slack's export: a folder for each channel, a file for each day, and the people in `users.json`."""

import html
import re
from collections.abc import Iterator, Mapping
from typing import Any

from api.importers.chats.fields import Record, expect, label, moment, spoken_text
from api.importers.parcel import Entry
from fieldwalk.values import Message

_SPOKEN = (
    None,
    "thread_broadcast",
    "reply_broadcast",
    "file_share",
    "file_comment",
    "me_message",
    "bot_message",
)
_MARKUP = re.compile(r"<([@#!]?)([^<>|]+)(?:\|([^<>]*))?>")


def is_slack_day(value: Any) -> bool:
    return isinstance(value, list) and any(
        isinstance(item, dict) and "ts" in item and item.get("type") == "message" for item in value
    )


def people(users: Any) -> dict[str, str]:
    """Names by id."""
    listed = [user for user in users if isinstance(user, dict)] if isinstance(users, list) else []
    return {key: name for user in listed if (key := label(user.get("id"))) and (name := _name(user))}


def read_slack(day: list[Any], channel: str, known: Mapping[str, str]) -> Iterator[Entry]:
    """A thread is a session of its own, so that a reply follows what it answers."""
    records = [expect(item, dict, f"message {number}") for number, item in enumerate(day, 1)]
    profiles = ({"id": record.get("user"), "profile": record.get("user_profile")} for record in records)
    names = {**people(list(profiles)), **known}
    for record in records:
        text = _plain(spoken_text(record.get("text")), names)
        if text and record.get("subtype") in _SPOKEN:
            stamp, user = label(record.get("ts")), label(record.get("user") or record.get("bot_id"))
            speaker = names.get(user or "") or label(record.get("username")) or user
            session = "-".join(filter(None, ("slack", label(channel), label(record.get("thread_ts")))))
            about = {"conversation": channel} if channel else {}
            said = Message(text, stamp, speaker, session=session, at=moment(stamp), metadata=about)
            yield Entry(said, ("slack", stamp, user, spoken_text(record.get("text"))))


def _name(user: Record) -> str | None:
    profile = user["profile"] if isinstance(user.get("profile"), dict) else {}
    names = profile.get("real_name"), user.get("real_name"), profile.get("display_name"), user.get("name")
    return next(filter(None, map(label, names)), None)


def _plain(text: str, names: Mapping[str, str]) -> str:
    def shown(found: re.Match[str]) -> str:
        sign, target, caption = found.groups()
        if sign:
            return f"{'#' if sign == '#' else '@'}{names.get(target) or (caption or target).lstrip('@')}"
        return caption or target if not caption or caption in target else f"{caption} ({target})"

    return re.sub(r"&(?:amp|lt|gt);", lambda found: html.unescape(found[0]), _MARKUP.sub(shown, text))

"""Times as callers give them: the instant, and the speaker's offset from UTC that fixes their calendar."""

from datetime import UTC, datetime, timedelta, timezone, tzinfo

from vault.errors import InvalidInputError


def local_time(at: datetime | None, zone: tzinfo, now: datetime | None = None) -> datetime:
    """A missing time is now, and one without an offset is read in `zone`. The result has a fixed offset."""
    at = at or (now or datetime.now(UTC)).astimezone(zone)
    at = at if at.tzinfo else at.replace(tzinfo=zone)
    return at_offset(in_utc(at), offset_of(at))


def in_utc(at: datetime) -> datetime:
    """A time without an offset is taken as UTC."""
    try:
        return at.astimezone(UTC) if at.tzinfo else at.replace(tzinfo=UTC)
    except OverflowError:
        raise InvalidInputError("at lies outside the years 1 to 9999 in UTC", param="at") from None


def offset_of(at: datetime) -> int:
    return int((at.utcoffset() or timedelta()).total_seconds())


def at_offset(at: datetime, seconds: int) -> datetime:
    return at.astimezone(timezone(timedelta(seconds=seconds)))

"""Reads the times and windows that users type. git never sees their text, as it guesses at nonsense."""

import re
from datetime import UTC, datetime, timedelta

_SPAN = re.compile(r"(\d+(?:\.\d+)?)[\s.]*([a-z]+)(?:[\s.]+ago)?")
_UNITS = {
    name: timedelta(hours=hours)
    for names, hours in [
        ("min mins minute minutes", 1 / 60),
        ("h hr hrs hour hours", 1),
        ("d day days", 24),
        ("w wk wks week weeks", 24 * 7),
        ("mo month months", 24 * 30),
        ("y yr yrs year years", 24 * 365),
    ]
    for name in names.split()
}
_EPOCH = datetime(1970, 1, 2, tzinfo=UTC)


def parse_time(text: str) -> datetime:
    """An ISO date or time, in UTC. One without a zone is taken as UTC, so that replays agree everywhere."""
    try:
        time = datetime.fromisoformat(text.strip())
        return time.replace(tzinfo=UTC) if time.tzinfo is None else time.astimezone(UTC)
    except (ValueError, OverflowError):
        raise ValueError("an ISO time such as 2026-03-01T12:00:00Z") from None


def window_start(since: str, now: datetime) -> datetime:
    """When the window opens: `since` is a span back from `now`, or an ISO time."""
    span = _SPAN.fullmatch(since.strip().lower())
    if span and span[2] in _UNITS:
        try:
            return max(_EPOCH, now - float(span[1]) * _UNITS[span[2]])
        except OverflowError:
            return _EPOCH
    try:
        return max(_EPOCH, parse_time(since))
    except ValueError:
        raise ValueError('a span such as "3 days", "3d" or "2 weeks", or an ISO date') from None

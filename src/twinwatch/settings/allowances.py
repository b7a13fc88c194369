"""The entries of the allow-list."""

import tomllib
from dataclasses import dataclass
from datetime import date

from twinwatch.settings import values

_EXPECTED = 'entries such as { id = "…", reason = "…" } or { paths = ["a/*"], reason = "…", expires = 2027-01-31 }'


@dataclass(frozen=True, slots=True)
class Allowance:
    reason: str
    id: str | None = None
    paths: tuple[str, ...] = ()
    expires: date | None = None


def read(value: object) -> tuple[Allowance, ...]:
    """A list of tables or, from a flag or an input, inline tables one to a line."""
    entries: list[object] = []
    for item in value if isinstance(value, list | tuple) else [value]:
        try:
            entries += (
                [tomllib.loads(f"x = {line}")["x"] for line in item.splitlines()] if isinstance(item, str) else [item]
            )
        except tomllib.TOMLDecodeError:
            raise ValueError(_EXPECTED) from None
    return tuple(map(_entry, entries))


def _entry(entry: object) -> Allowance:
    if not isinstance(entry, dict) or "reason" not in entry or not entry.keys() & {"id", "paths"}:
        raise ValueError(_EXPECTED)
    expires = values.time(entry["expires"]).date() if "expires" in entry else None
    return Allowance(values.text(entry["reason"]), entry.get("id"), values.globs(entry.get("paths", [])), expires)

"""Cursors. One holds an offset and a hash of the whole list, so the server keeps nothing between pages."""

import hashlib
import re
from collections.abc import Sequence
from typing import TypeVar

from twinwatch.errors import UsageError

T = TypeVar("T")

_AGAIN = "Leave out the cursor to start again."


def page_of(items: Sequence[T], identity: object, size: int, cursor: str | None) -> tuple[Sequence[T], str | None]:
    """The page at `cursor`, and the cursor of the next. `identity` differs whenever the list does."""
    digest, start = hashlib.sha256(ascii(identity).encode()).hexdigest()[:12], 0
    if cursor:
        if not (parts := re.fullmatch(r"([0-9a-f]{12})-([0-9]{1,9})", cursor)):
            raise UsageError("The cursor is not one that this server gave.", _AGAIN)
        if parts[1] != digest:
            raise UsageError("The code or the arguments have changed since the cursor was given.", _AGAIN)
        start = int(parts[2])
    return items[start : start + size], f"{digest}-{start + size}" if start + size < len(items) else None

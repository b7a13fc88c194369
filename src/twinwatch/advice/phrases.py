"""Small parts of sentences."""

import posixpath
from collections.abc import Sequence

from twinwatch.model import Copy, Sentence


def listed(items: Sequence[str], most: int = 4) -> Sentence:
    """`a, b and c`, or `a, b and 7 more`."""
    shown = [*items[: most - 1], f"{len(items) - most + 1} more"] if len(items) > most else list(items)
    parts: list[str] = []
    for number, item in enumerate(shown):
        parts += [item] if not number else [" and " if number == len(shown) - 1 else ", ", item]
    return tuple(parts)


def shortened(text: str, most: int = 70) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def label(copy: Copy, with_file: bool = False) -> str:
    place = f"{posixpath.join(*copy.path.split('/')[-2:])}:{copy.start_line}"
    if copy.scope == "file":
        return copy.path
    if not copy.symbol:
        return place
    return f"{copy.symbol} ({place})" if with_file else copy.symbol

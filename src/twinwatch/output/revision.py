"""Puts new text in an issue, and keeps what people did to the old.

It is a three-way merge by lines, where the marker's digests stand for the text that we wrote last time.
"""

import re
import zlib
from difflib import SequenceMatcher

from twinwatch import marker
from twinwatch.issues import Draft, Issue
from twinwatch.output.markdown import blocks, closed

GITHUB_LIMIT = 65_536
_DIGESTS = 1_500
"""An issue of more lines keeps its text as it is, since their digests would crowd it out."""
DIGEST_ROOM = 6 * _DIGESTS
"""Characters that the digests add to a marker, at most."""
_TICK = re.compile(r"(?<=\[)[xX](?=\])")


def digests(title: str, text: str) -> tuple[str, ...]:
    parts = blocks(text)
    return tuple(map(_digest, [title, *parts])) if len(parts) <= _DIGESTS else ()


def revised(issue: Issue, draft: Draft) -> tuple[str, str]:
    """The title and body of `issue`, brought up to `draft`."""
    written = issue.marker.written if issue.marker else ()
    before, _, after = marker.split(issue.body.replace("\r\n", "\n"))
    ours, ending, _ = marker.split(draft.body)
    theirs = "\n\n".join(filter(None, [before.rstrip(), after.strip()]))
    text = _merged(written[1:], blocks(theirs), blocks(ours.rstrip())) if written else closed(theirs)
    title = draft.title if written[:1] == (_digest(issue.title),) else issue.title
    return title, f"{text.rstrip()}\n\n{ending}\n"


def with_marker(body: str, new: marker.Marker) -> str:
    before, _, after = marker.split(body)
    return before + marker.encode(new) + after


def _merged(base: tuple[str, ...], theirs: list[str], ours: list[str]) -> str:
    their_digests, our_digests = list(map(_digest, theirs)), list(map(_digest, ours))
    kept: dict[int, str] = {}
    added: dict[int, list[str]] = {}
    for tag, start, end, first, last in SequenceMatcher(None, base, their_digests, autojunk=False).get_opcodes():
        if tag == "equal":
            kept.update(zip(range(start, end), theirs[first:last], strict=True))
        else:
            added[start] = [closed(part) for part in theirs[first:last]]
    ticked = {digest: part for digest, part in zip(their_digests, theirs, strict=True) if _TICK.search(part)}
    result: list[str] = []
    for tag, start, end, first, last in SequenceMatcher(None, base, our_digests, autojunk=False).get_opcodes():
        if tag != "equal":
            result += added.pop(start, [])
            result += [ticked.get(our_digests[at], ours[at]) for at in range(first, last)]
        for at in range(start, end):
            result += added.pop(at, [])
            result += [kept[at]] if tag == "equal" and at in kept else []
    return "\n".join(result + added.pop(len(base), []))


def _digest(part: str) -> str:
    """The same whether or not a box is ticked, and whatever an editor does to the ends of lines."""
    text = "\n".join(line.rstrip() for line in _TICK.sub(" ", part).split("\n"))
    return f"{zlib.crc32(text.encode('utf-8', 'surrogatepass')) & 0xFFFFFF:06x}"

"""Makes the same edit in a sibling, with the sibling's names and indentation."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from twinwatch.changes.patches import Patch, Replacement, normalised
from twinwatch.changes.sites import Site
from twinwatch.changes.texts import Kind, Text
from twinwatch.errors import UnreadableError
from twinwatch.parsing.syntax import Syntax, read_syntax

_MARGIN = re.compile(rb"(?<=\n)[ \t]*(?=[^ \t\n]|\Z)")


class _UncleanError(Exception):
    """The edit does not carry over without a person's judgement."""


def patch_for(sites: Sequence[Site]) -> Patch | None:
    """`sites` are those of one function's edits in one sibling."""
    other = sites[0].trace.other
    if normalised(other.data) != other.syntax.text:
        return None
    try:
        replacements = sorted({each for site in sites for each in _Rewriter(site).replacements()})
        patch = Patch(other.path, other.data, tuple(replacements))
        patch.applied().decode()
        apart = all(first[1] <= second[0] for first, second in pairwise(replacements))
        # The text stays the sibling's own, so a wrong guess shows as a syntax error.
        return patch if apart and _faults(read_syntax(other.path, patch.applied())) <= _faults(other.syntax) else None
    except (_UncleanError, UnreadableError, UnicodeDecodeError):
        return None


def _faults(syntax: Syntax) -> int:
    nodes = syntax.tree.nodes
    return sum(node.is_error or node.is_missing for node in nodes) if nodes[0].has_error else 0


class _Rewriter:
    def __init__(self, site: Site) -> None:
        if None in site.places:
            raise _UncleanError
        self.site, self.edit, self.trace = site, site.edit, site.trace
        self.before, self.after, self.other = site.edit.before, site.edit.after, site.trace.other
        home, own_home = site.home, site.edit.home
        assert home is not None and own_home is not None
        self._locals = {self.other.word(word) for word in home if self.other.kinds[word] == Kind.LOCAL}
        self._known = set(self.before.spelling[own_home.start : own_home.stop])
        near = range(max(own_home.start, site.core.start - 30), min(own_home.stop, site.core.stop + 30))
        starts = [word for word in near if self.before.starts_line(word) and word in self.trace.partner]
        starts = [word for word in starts if self.other.starts_line(self.trace.partner[word])]
        starts.sort(key=lambda word: -abs(word - site.core.start))
        self._margins = {self.before.indent(word): self.other.indent(self.trace.partner[word]) for word in starts}
        self._units = _unit(self.before, own_home), _unit(self.other, home)

    def replacements(self) -> Iterator[Replacement]:
        old_at, new_at = self.edit.old.start, self.edit.new.start
        for (old, new), place in zip(self.edit.swaps, self.site.places, strict=True):
            assert place is not None
            yield from self._relaid(range(old_at, old.start), new_at)
            yield self._swapped(old, new, place)
            old_at, new_at = old.stop + 1, new.stop + 1
        yield from self._relaid(range(old_at, self.edit.old.stop), new_at)

    def _relaid(self, kept: range, new_start: int) -> Iterator[Replacement]:
        """Words that stay may still move to another line or depth."""
        for word, new in zip(kept, range(new_start, new_start + len(kept)), strict=True):
            if self.before.gap(word) != self.after.gap(new):
                if word not in self.trace.partner:
                    raise _UncleanError
                partner = self.trace.partner[word]
                yield *self.other.gap_bytes(partner), self._gap(new, [(word, partner)])

    def _swapped(self, old: range, new: range, place: range) -> Replacement:
        if len(old) != len(place) or not all(word in self.trace.partner for word in old):
            raise _UncleanError
        ends = [(old.start, place.start), (old.stop, place.stop)]
        parts = [self._gap(new.start, ends[:1] if new else ends)]
        for word in new:
            last = word == new[-1]
            parts += [self._word(word), self._gap(word + 1, ends[1:]) if last else self._indented(word + 1)]
        return self.other.gap_bytes(place.start)[0], self.other.gap_bytes(place.stop)[1], b"".join(parts)

    def _gap(self, new: int, olds: list[tuple[int, int]]) -> bytes:
        """The sibling keeps its own layout and comments wherever the edit kept the copy's."""
        for old, partner in olds:
            if self.before.gap(old) == self.after.gap(new):
                return self.other.gap(partner)
        old, partner = olds[0]
        if self.other.gap(partner).split() != self.before.gap(old).split():
            return self.other.gap(partner) if self.other.gap(partner).strip() else self._indented(new, comments=False)
        return self._indented(new)

    def _indented(self, new: int, comments: bool = True) -> bytes:
        gap = self.after.gap(new)
        if not comments and b"\n" in gap:
            gap = gap[gap.rfind(b"\n") :]
        return _MARGIN.sub(lambda margin: self._margin(margin[0]), gap)

    def _margin(self, margin: bytes) -> bytes:
        if margin in self._margins or not self._margins:
            return self._margins.get(margin, margin)
        nearest = min(reversed(self._margins), key=lambda known: abs(len(known) - len(margin)))
        (unit, other_unit), base = self._units, self._margins[nearest]
        levels, rest = divmod(abs(len(margin) - len(nearest)), len(unit))
        step = other_unit * levels + b" " * rest
        return base + step if len(margin) > len(nearest) else base[: max(0, len(base) - len(step))]

    def _word(self, new: int) -> bytes:
        word, kind = self.after.word(new), self.after.kinds[new]
        votes = self.trace.votes.get((self.after.spelling[new], kind == Kind.LOCAL))
        if kind == Kind.SYNTAX or (kind == Kind.LITERAL and len(word) < 4):
            return word
        if not votes:
            # A new local must not take the name of one that the sibling has and the copy had not.
            if kind == Kind.LOCAL and word in self._locals and self._is_declared(new):
                raise _UncleanError
            return word
        (name, count), *others = votes.most_common(2)
        if others and others[0][1] == count:
            raise _UncleanError
        return name

    def _is_declared(self, new: int) -> bool:
        assigned = new + 1 < len(self.after) and self.after.word(new + 1) in (b"=", b":=")
        return assigned and self.after.spelling[new] not in self._known


def _unit(text: Text, home: range) -> bytes:
    """One level of indentation."""
    margins = sorted({text.indent(word) for word in home if text.starts_line(word)}, key=len)
    return margins[1][len(margins[0]) :] or b"    " if len(margins) > 1 else b"    "

"""Finds the copies that a change left as they were while it edited their sibling."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel

from twinwatch.changes import kinship
from twinwatch.changes.change import Change
from twinwatch.changes.edits import Edit, by_function
from twinwatch.changes.intent import IGNORED, needless
from twinwatch.changes.lookup import Hit, Lookup, Query
from twinwatch.changes.results import MissedTwin, Sibling, coincide
from twinwatch.changes.rewriting import patch_for
from twinwatch.changes.sites import Site, site_of, sites_along
from twinwatch.changes.texts import Text
from twinwatch.changes.tracing import trace
from twinwatch.matching.naming import id_of
from twinwatch.matching.significance import KEPT_APART, zone_of
from twinwatch.model import Copy, Finding
from twinwatch.parsing.languages import LANGUAGES
from twinwatch.settings import Settings

DIFFERED = "copies differed there already"
EDITED_TOO = "sibling edited too"
TOO_MANY = "edits beyond the limit"

_MAX_EDITS = 1_000
_AROUND = 24
"""Tokens on each side of an edit that are looked up."""
_MIN_RUNS = 9
_MAX_SIBLINGS = 24
_SHOWN = 40
"""Words on each side of the edit that a warning's lines cover, at most."""


@dataclass(eq=False)
class _Function:
    """An edited function, with the sites that its edits have in each sibling."""

    edits: list[Edit]
    siblings: list[list[Site]] = field(default_factory=list)
    seen: set[tuple[Edit, str, int]] = field(default_factory=set)


def missed_twins(change: Change, settings: Settings, hidden: Counter[str]) -> list[MissedTwin]:
    by_family: dict[str, list[tuple[_Function, Edit]]] = {}
    for function, edit in _searched(change, hidden):
        by_family.setdefault(_family(edit.before.index.language), []).append((function, edit))
    found: dict[_Function, None] = {}
    for family, edits in by_family.items():
        lookup = Lookup({path: file for path, file in change.after.files.items() if _family(file.language) == family})
        answers = lookup.find([_query(edit) for _, edit in edits], _MIN_RUNS, _MAX_SIBLINGS)
        for (function, edit), hits in zip(edits, answers, strict=True):
            for hit in hits:
                if reason := _follow(change, settings, function, edit, hit, lookup.rarity):
                    hidden[reason] += 1
            if function.siblings:
                found[function] = None
    return _without_repeats([_twin(function) for function in found])


def _family(language: str) -> str:
    return LANGUAGES[language].family


def _searched(change: Change, hidden: Counter[str]) -> Iterator[tuple[_Function, Edit]]:
    count = 0
    for path in change.in_scope:
        for edits in by_function(change.edits(path)):
            function = _Function(edits)
            for edit in edits:
                if reason := needless(edit) or (TOO_MANY if (count := count + 1) > _MAX_EDITS else ""):
                    hidden[reason] += 1
                else:
                    yield function, edit


def _query(edit: Edit) -> Query:
    text = edit.before
    first, end = text.token(edit.swaps[0][0].start), text.token(edit.swaps[-1][0].stop)
    return Query(text.index, range(max(0, first - _AROUND), min(len(text.token_words), end + _AROUND)), first)


def _follow(
    change: Change, settings: Settings, function: _Function, edit: Edit, hit: Hit, rarity: NDArray[np.float64]
) -> str:
    """Adds the sibling at `hit` to the function's, or says why not. Chance likenesses get no reason."""
    if change.is_new(hit.path) or not _is_promising(change, edit, hit):
        return ""
    other = change.after.text(hit.path)
    assert edit.home is not None
    followed = trace(
        edit.before, other, edit.before.token_words[hit.token], other.token_words[hit.other_token], edit.home
    )
    site = site_of(edit, followed)
    if site is None or site.home is None or (edit, hit.path, site.words.start) in function.seen:
        return ""
    sites = sites_along(function.edits, followed)
    function.seen.update((each.edit, hit.path, each.words.start) for each in sites)
    if other is edit.after and site.words.start <= edit.new.stop and edit.new.start <= site.words.stop:
        return ""
    if not (reason := _objection(change, settings, function.edits, sites, rarity)):
        function.siblings.append(sites)
    return "" if reason == kinship.UNLIKE else reason


def _objection(
    change: Change, settings: Settings, edits: list[Edit], sites: list[Site], rarity: NDArray[np.float64]
) -> str:
    other = sites[0].trace.other
    if not any(kinship.is_copy(kinship.resemblance(site, rarity)) for site in sites):
        return kinship.UNLIKE
    if len({zone_of(path, settings.keep_apart) for path in (edits[0].after.path, other.path)} - {""}) > 1:
        return KEPT_APART
    if any(other.is_ignored(site.words) for site in sites):
        return IGNORED
    if any(_is_edited(change, site) for site in sites):
        return EDITED_TOO
    return kinship.unconcerned(sites, edits)


def _is_promising(change: Change, edit: Edit, hit: Hit) -> bool:
    """A look at the index alone, which spares parsing most files."""
    index, other = edit.before.index, change.after.files[hit.path]
    back = min(_AROUND, hit.token, hit.other_token)
    ahead = min(_AROUND, len(index.codes) - hit.token, len(other.codes) - hit.other_token)
    shapes = (file.shape(at - back, at + ahead) for file, at in ((index, hit.token), (other, hit.other_token)))
    return Indel.normalized_similarity(*shapes) >= 0.6


def _is_edited(change: Change, site: Site) -> bool:
    words = site.words
    edits = (edit for edit in change.edits(site.trace.other.path) if edit.swaps)
    return any(edit.new.start <= words.stop + 1 and words.start - 1 <= edit.new.stop for edit in edits)


def _twin(function: _Function) -> MissedTwin:
    siblings = sorted(function.siblings, key=lambda sites: (sites[0].trace.other.path, sites[0].words.start))
    edits = [edit for edit in function.edits if any(site.edit is edit for sites in siblings for site in sites)]
    after, first, last = edits[0].after, edits[0], edits[-1]
    inside = min(first.swaps[0][1].start, len(after) - 1) - (not first.swaps[0][1])
    stretches = [site.stretch for sites in siblings for site in sites]
    back = min(_SHOWN, first.old.start - min(each.start for each in stretches))
    ahead = min(_SHOWN, max(each.stop for each in stretches) - last.old.stop)
    shown = _within(range(first.new.start - max(back, 1), last.new.stop + max(ahead, 0)), after.home(inside), after)
    changed = after.copy(shown, inside)
    lines = [after.lines[word] for word in first.new or [inside]]
    missed = tuple(_sibling(sites, inside) for sites in siblings)
    key = "".join(edit.before.spelling[word] for edit in edits for word in edit.removed)
    key += "".join(after.spelling[word] for edit in edits for word in edit.added)
    identity = hashlib.sha256(ascii((key, changed.symbol)).encode()).hexdigest()[:12]
    return MissedTwin(identity, changed, (lines[0], lines[-1]), "…\n".join(e.as_diff() for e in edits), missed)


def _within(words: range, home: range | None, text: Text) -> range:
    bounds = home or range(len(text))
    return range(max(words.start, bounds.start), min(words.stop, bounds.stop)) or bounds


def _sibling(sites: Sequence[Site], inside: int) -> Sibling:
    first, last, other = sites[0], sites[-1], sites[0].trace.other
    assert first.home is not None
    words = range(first.words.start - min(_SHOWN, first.sides[0][0]), last.words.stop + min(_SHOWN, last.sides[1][0]))
    at = min(max(first.words.start, first.home.start), first.home.stop - 1)
    copy = other.copy(_within(words, first.home, other), at)
    after = first.edit.after
    whole = after.copy(after.home(inside) or range(inside, inside + 1), inside), other.copy(first.home, at)
    return Sibling(
        copy, patch_for(sites), kinship.lacking(sites), (_as_finding(whole), _as_finding(_shared(first, at)))
    )


def _shared(site: Site, at: int) -> tuple[Copy, Copy]:
    """All that the two functions had in common around the edit, which is what a scan would have reported."""
    followed, core, home = site.trace, site.core, site.trace.within
    back, _ = followed.reach(core.start - 1, -1, core.start - home.start)
    ahead, _ = followed.reach(core.stop, 1, home.stop - core.stop)
    own = range(core.start - back, core.stop + ahead) or home
    partners = [followed.partner[word] for word in own if word in followed.partner] or [at]
    others = range(partners[0], partners[-1] + 1)
    return followed.one.copy(own, home.start), followed.other.copy(others, at)


def _as_finding(copies: tuple[Copy, Copy]) -> Finding:
    ordered = tuple(sorted(copies, key=lambda copy: (copy.path, copy.start_line)))
    return Finding(id_of(ordered), "", "structural", "low", 1.0, min(copy.lines for copy in ordered), ordered, 0, 0)


def _without_repeats(twins: list[MissedTwin]) -> list[MissedTwin]:
    """Where several copies got one edit, each sibling that did not is named once."""
    named: list[Copy] = []
    kept = []
    for twin in sorted(twins, key=lambda twin: (-len(twin.missed), twin.changed.path, twin.changed.start_line)):
        fresh = []
        for sibling in twin.missed:
            if not any(coincide(sibling.copy, copy) for copy in named):
                named.append(sibling.copy)
                fresh.append(sibling)
        if fresh:
            kept.append(replace(twin, missed=tuple(fresh)))
    return sorted(kept, key=lambda twin: (twin.changed.path, twin.changed.start_line))

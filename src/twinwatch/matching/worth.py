"""Estimates what removing a group's duplication would gain."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from twinwatch.matching.corpus import Corpus
from twinwatch.matching.logic import logic_of
from twinwatch.matching.places import Group, Place, shape_of
from twinwatch.parsing.codes import LITERAL, NAME, as_shape, coarse

_FULL_LOGIC = 0.55
"""Steps on each line from which code counts as all logic."""
_FREE_PARAMETERS = 3
_COMPARED = 4
_MAX_TOKENS = 6000

_EXAMPLES = re.compile(
    r"(?:^|/)(?:_?examples?|samples?|demos?|docs?|tutorials?|playgrounds?|templates?|contrib)[/-]", re.I
)
_BENCHMARKS = re.compile(r"(?:^|/)(?:micro)?bench(?:es|marks?)?/", re.I)
_RETIRED = re.compile(r"(?:^|[/_.-])(?:deprecated|legacy|obsolete|compat)(?:[/_.-]|$)", re.I)
_WORDS = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_PLATFORMS = frozenset(
    """
    windows win win32 win64 linux darwin mac macos osx unix posix bsd freebsd openbsd netbsd solaris sunos aix android
    ios wasm plan9 epoll kqueue evport x86 x64 amd64 arm arm64 aarch64 i386 mips ppc riscv s390x sse sse2 avx avx2
    avx512 neon
    """.split()
)
_CONCURRENCY = frozenset({"async", "sync", "aio", "asyncio", "blocking"})
_VERSION = re.compile(r"v\d+|(?:alpha|beta)\d*|[a-z]*\d+")


@dataclass(frozen=True, slots=True)
class Worth:
    value: float
    notes: tuple[str, ...]
    drifted: bool


class _Gap(NamedTuple):
    parameters: int
    """Distinct values, types, members and calls that differ."""
    edits: int
    """Places where one copy has code that the other lacks."""


def worth_of(corpus: Corpus, group: Group, symbols: list[str]) -> Worth:
    """Lines saved, discounted for lines without logic, for differences to pass in, and for parallels on purpose."""
    places = group.places
    shortest = min(places, key=lambda place: place.lines)
    logic = logic_of(shape_of(corpus, shortest))
    # Each further copy adds a little less, so that an idiom in fifty places does not bury a copied algorithm.
    saved = shortest.lines * (len(places) - 1) ** 0.75
    density = min(1.0, (logic.steps + 0.3 * (logic.actions - logic.steps)) / (_FULL_LOGIC * shortest.lines))
    value, notes = saved * density, []
    if not logic.decisions:
        value *= 0.5
        notes.append("no branches or loops")

    gaps = [_gap(corpus, places[0], other) for other in places[1:_COMPARED]]
    parameters, edits = max(gap.parameters for gap in gaps), max(gap.edits for gap in gaps)
    if group.functional:
        value *= 0.7 * group.similarity
    else:
        room = 4 + shortest.lines / 8
        value *= group.similarity**2 * room / (room + max(0, parameters - _FREE_PARAMETERS) + edits)
        if parameters > 2 * _FREE_PARAMETERS:
            notes.append("many differences to pass in")
    if reason := _on_purpose(corpus, places, symbols):
        value *= 0.25
        notes.append(reason)
    return Worth(round(value, 1), tuple(notes), drifted=0 < edits <= 2 and group.similarity >= 0.9)


def _gap(corpus: Corpus, one: Place, other: Place) -> _Gap:
    files = corpus.files[one.file], corpus.files[other.file]
    a, b = (
        slice(one.start, min(one.end, one.start + _MAX_TOKENS)),
        slice(other.start, min(other.end, other.start + _MAX_TOKENS)),
    )
    codes, words, other_words = files[0].codes[a], files[0].words[a], files[1].words[b]
    shape, other_shape = as_shape(coarse(codes)), as_shape(coarse(files[1].codes[b]))
    edits = 0
    if shape != other_shape:
        blocks = Indel.editops(shape, other_shape).as_matching_blocks()
        at = np.concatenate([np.arange(block.a, block.a + block.size) for block in blocks])
        other_at = np.concatenate([np.arange(block.b, block.b + block.size) for block in blocks])
        edits = int(np.count_nonzero(np.maximum(np.diff(at, prepend=-1), np.diff(other_at, prepend=-1)) > 1))
        codes, words, other_words = codes[at], words[at], other_words[other_at]
    differs = (words != other_words) & ((codes != NAME) | (words & 1 == 1))
    values = set(zip(words[differs].tolist(), other_words[differs].tolist(), strict=True))
    # Texts that differ mostly differ by one word, which a single parameter can carry.
    texts = len(set(words[differs & (codes == LITERAL)].tolist()))
    return _Gap(len(values) - texts // 3, edits)


def _on_purpose(corpus: Corpus, places: list[Place], symbols: list[str]) -> str:
    """Why copies seem to be parallel by design, if they do."""
    paths = [corpus.paths[place.file] for place in places]
    if sum(not (_EXAMPLES.search(path) or _BENCHMARKS.search(path)) for path in paths) < 2:
        return "example code"
    if sum(not _is_retired(corpus, place) for place in places) < 2:
        return "deprecated code"
    for names in (paths, symbols):
        words = [{word.lower() for word in _WORDS.findall(name)} for name in names[:20]]
        differing = set.union(*words) - set.intersection(*words)
        if not differing or len(set(names)) < len(names):
            continue
        if sum(bool(own & differing & _PLATFORMS) for own in words) >= len(words) - (differing <= _PLATFORMS):
            return "platform variants"
        if differing <= _CONCURRENCY:
            return "sync and async variants"
        if all(_VERSION.fullmatch(word) for word in differing) and any(re.match(r"v\d", word) for word in differing):
            return "versions of one interface"
    return ""


def _is_retired(corpus: Corpus, place: Place) -> bool:
    marked = corpus.files[place.file].notes.deprecated
    return bool(_RETIRED.search(corpus.paths[place.file])) or any(
        first <= place.first_line and place.last_line <= last for first, last in marked
    )

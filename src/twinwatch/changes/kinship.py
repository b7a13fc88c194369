"""Decides whether a place that reads like edited code is its copy, and whether the edit concerns it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from twinwatch.changes.edits import Edit
from twinwatch.changes.sites import Site
from twinwatch.changes.texts import Kind, Text

UNLIKE = "too little alike"
HAS_IT = "sibling has the edit"
OWN_NAMES = "edit needs names that the sibling lacks"
VARIANT = "belongs to a variant"
PART = "part of a larger edit"

_ACCESS = (b".", b"->", b"?.", b"::", b"&.")
_SELVES = (b"self", b"this", b"$this", b"cls", b"static", b"Self")
_WORDS = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_AWAITING = frozenset("async await sync aio asyncio blocking".split())
_PLATFORMS = frozenset(
    """
    windows win win32 win64 linux darwin mac macos osx unix posix bsd freebsd openbsd netbsd solaris aix android ios
    wasm plan9 epoll kqueue x86 x64 amd64 arm arm64 aarch64 sse avx neon
    """.split()
)
_VERSION = re.compile(r"v\d+|legacy|deprecated|compat|old")


class Resemblance(NamedTuple):
    size: float
    """Words that are alike around the edit, less those that differ."""
    weaker_side: float
    evidence: float
    """The rarity of the distinct names and literals that both have there, summed."""
    share: float
    """How much of the surroundings, as far as the function goes, is alike."""


def resemblance(site: Site, rarity: NDArray[np.float64]) -> Resemblance:
    trace, text, stretch, home = site.trace, site.trace.one, site.stretch, site.trace.within
    (_, before), (_, after) = site.sides
    core = sum(map(trace.agrees, site.core))
    tokens = range(text.token(stretch.start), text.token(stretch.stop))
    words = [(token, text.token_words[token]) for token in tokens]
    same = [token for token, word in words if text.kinds[word] != Kind.SYNTAX and trace.is_same(word)]
    evidence = float(rarity[np.unique(text.index.words[same])].sum())
    around = range(max(home.start, site.core.start - 60), min(home.stop, site.core.stop + 60))
    share = sum(map(trace.agrees, around)) / max(1, len(around))
    return Resemblance(before + core + after, min(before, after) + core / 2, evidence, share)


def is_copy(alike: Resemblance) -> bool:
    return alike.size >= 35 and alike.evidence >= 2 and alike.share >= 0.5


def unconcerned(sites: Sequence[Site], edits: Sequence[Edit]) -> str:
    """Why a sibling has no need of the edits at `sites`, if so. `edits` are all those of the changed function."""
    if any(site.is_there_already() for site in sites):
        return HAS_IT
    if any(_belongs_to_variant(site) for site in sites):
        return VARIANT
    carried = [site.edit for site in sites]
    elsewhere = {edit.after.spelling[word] for edit in edits if edit not in carried for word in edit.added}
    if any(_is_foreign(site, word, elsewhere) for site in sites for word in site.edit.added):
        return OWN_NAMES
    return ""


def _is_foreign(site: Site, word: int, elsewhere: set[str]) -> bool:
    """Whether an added name means something in the changed copy alone."""
    before, after, other = site.edit.before, site.edit.after, site.trace.other
    name, kind, home, own_home = after.spelling[word], after.kinds[word], site.home, site.trace.within
    if kind in (Kind.SYNTAX, Kind.LITERAL) or (name, kind == Kind.LOCAL) in site.trace.votes or home is None:
        return False
    if kind == Kind.LOCAL and name not in other.spelling[home.start : home.stop]:
        return name in before.spelling[own_home.start : own_home.stop] or name in elsewhere
    is_field = word > 1 and after.word(word - 1) in _ACCESS and after.word(word - 2) in _SELVES
    return is_field and name not in other.spelling


def _belongs_to_variant(site: Site) -> bool:
    edit, other = site.edit, site.trace.other
    own, others = _traits(edit.before, site.trace.within), _traits(other, site.home or site.words)
    differing = own ^ others
    awaits = differing & _AWAITING
    apart = differing & _PLATFORMS or {word for word in differing if _VERSION.fullmatch(word)}
    if not awaits and not apart:
        return False
    sides = ((edit.before, edit.removed), (edit.after, edit.added))
    touched = {part for text, words in sides for word in words for part in _parts(text.word(word))}
    if (awaits and touched & _AWAITING) or (apart and touched & (_PLATFORMS | differing)):
        return True
    # What one platform or version calls, the other may not have.
    names = [word for word in edit.added if edit.after.kinds[word] not in (Kind.SYNTAX, Kind.LITERAL, Kind.LOCAL)]
    return bool(apart) and any(edit.after.spelling[word] not in other.spelling for word in names)


def _traits(text: Text, home: range) -> set[str]:
    """The words of the path and the function's name, and whether it awaits."""
    found = _parts(f"{text.path} {text.symbol(home.start)}".encode(errors="replace"))
    return found | ({"await"} if any(text.word(word) in (b"await", b"async") for word in home) else set())


def _parts(name: bytes) -> set[str]:
    return {word.lower() for word in _WORDS.findall(name.decode(errors="replace"))}


def lacking(sites: Sequence[Site]) -> tuple[str, ...]:
    """Names that the edits take from their file's imports or definitions, and that the sibling's file never spells."""
    found: dict[str, None] = {}
    for site in sites:
        after, other = site.edit.after, site.trace.other
        for word in site.edit.added:
            name, home = after.word(word), after.home(word)
            if after.kinds[word] in (Kind.SYNTAX, Kind.LITERAL, Kind.MEMBER) or after.word(word - 1) in _ACCESS:
                continue
            if home is None or (after.spelling[word], after.kinds[word] == Kind.LOCAL) in site.trace.votes:
                continue
            spelt = re.compile(rb"(?<![\w$])%s(?![\w$])" % re.escape(name))
            first = spelt.search(after.syntax.text)
            if first and first.start() < after.starts[home.start] and not spelt.search(other.syntax.text):
                found[name.decode(errors="replace")] = None
    return tuple(found)

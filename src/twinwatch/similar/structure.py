"""Tier 0: equal hashes, then shingle overlap to choose candidates, then sequence similarity to score them."""

import numpy as np
from rapidfuzz.distance import Indel

from twinwatch.matching.fingerprints import RUN, run_hashes
from twinwatch.matching.forms import anchor_overlap, similarity, weighted
from twinwatch.matching.naming import telling_calls
from twinwatch.parsing.codes import ROLE_SHIFT, Role, as_shape, range_hashes
from twinwatch.parsing.index import Flags
from twinwatch.similar.query import MAX_NEIGHBORS, Evidence
from twinwatch.similar.seeds import Seed
from twinwatch.similar.units import Catalog, Tokens, Unit

_CONTAINING = 30
"""Candidates chosen for how much of the seed they hold, whatever else they hold."""
_TELLING = 40
"""Tokens from which a shape says enough by itself. Shorter code is alike by chance, so its spelling counts more."""
_ALIGNABLE = 20_000
"""Tokens up to which sequences are aligned, which takes quadratic time. Longer ones are compared by shingles."""
_SHORTEST_PART = 8


def candidates(seed: Seed, catalog: Catalog, in_scope: Flags) -> list[int]:
    """The units that are worth scoring, by their place in the catalog."""
    count = len(catalog.units)
    equal, shared, overlap = np.zeros(count, np.bool_), np.zeros(count), np.zeros(count)
    by_spelling: dict[bytes, list[str]] = {}
    for language, tokens in seed.tokens.items():
        by_spelling.setdefault(tokens.codes.tobytes(), []).append(language)
    for languages in by_spelling.values():
        tokens, eligible = seed.tokens[languages[0]], in_scope & np.isin(catalog.languages, languages)
        if len(tokens.codes) >= RUN and eligible.any():
            spelling = range_hashes(tokens.words, np.array([0]), np.array([len(tokens.words)]))
            equal |= eligible & (catalog.spellings == spelling)
            held = _share_held(tokens, catalog) * eligible
            shared += held
            overlap += held * len(tokens.codes) / np.maximum(np.diff(catalog.bounds), len(tokens.codes))
    nearest = np.argsort(-(overlap + equal), kind="stable")[: MAX_NEIGHBORS + 1]
    containing = np.argsort(-shared, kind="stable")[:_CONTAINING]
    return [number for number in np.union1d(nearest, containing).tolist() if shared[number]]


def _share_held(tokens: Tokens, catalog: Catalog) -> np.ndarray:
    """How much of the seed's shingles each unit has. Rare ones count more."""
    own = np.unique(run_hashes(tokens.codes))
    at = np.flatnonzero(np.isin(catalog.runs, own, kind="table"))
    unit = np.searchsorted(catalog.bounds, at, "right") - 1
    pairs = np.unique(unit * len(own) + np.searchsorted(own, catalog.runs[at]))
    unit, run = np.divmod(pairs, len(own))
    weight = np.log1p(len(catalog.units) / np.maximum(np.bincount(run, minlength=len(own)), 1))
    held: np.ndarray = np.bincount(unit, weight[run], len(catalog.units)) / weight.sum()
    return held


def compare(seed: Seed, unit: Unit) -> Evidence:
    ours, theirs = seed.tokens.get(unit.file.language), unit.tokens
    if ours is None or not len(ours.codes):
        return Evidence(0)
    if seed.unit and seed.unit.overlaps(unit):
        # The seed is some lines of this function, which may repeat them elsewhere.
        rest = theirs.codes.copy()
        rest[max(0, seed.unit.start - unit.start) : seed.unit.end - unit.start] = 0
        return _in_part(ours, Tokens(rest, theirs.words), unit)
    if np.array_equal(ours.words, theirs.words):
        return Evidence(1, ("the same code",))
    score, shape = _likeness(ours, theirs)
    told = "the same shape, with other names or values" if shape == 1 else f"{min(shape, 0.99):.0%} of the shape agrees"
    whole = Evidence(score, (told, *_shared_calls(ours, theirs, unit)))
    return whole if score >= 0.8 else max(whole, _in_part(ours, theirs, unit), key=lambda evidence: evidence.score)


def _likeness(ours: Tokens, theirs: Tokens) -> tuple[float, float]:
    """The score, and the likeness of the shapes alone."""
    if max(len(ours.codes), len(theirs.codes)) > _ALIGNABLE:
        shape, spelling = (_shingle_overlap(one, other) for one, other in zip(ours, theirs, strict=True))
    else:
        shape = similarity(weighted(as_shape(ours.codes)), weighted(as_shape(theirs.codes)))
        spelling = Indel.normalized_similarity(as_shape(ours.words), as_shape(theirs.words))
    weight = 0.25 + 0.65 * max(0, 1 - min(len(ours.codes), len(theirs.codes)) / _TELLING)
    calls = anchor_overlap(ours.codes, theirs.codes)
    return min(0.99, ((1 - weight) * shape + weight * spelling) * (0.75 + 0.25 * calls)), shape


def _shingle_overlap(one: np.ndarray, other: np.ndarray) -> float:
    ours, theirs = set(run_hashes(one).tolist()), set(run_hashes(other).tolist())
    return 2 * len(ours & theirs) / max(1, len(ours) + len(theirs))


def _in_part(ours: Tokens, theirs: Tokens, unit: Unit) -> Evidence:
    """The best stretch that both have: a fragment inside a function, or one block in two unlike functions."""
    our_runs, their_runs = run_hashes(ours.codes), run_hashes(theirs.codes)
    first, last = _densest(_among(our_runs, their_runs), len(our_runs))
    start, end = _densest(_among(their_runs, our_runs[first : max(first, last - RUN + 1)]), (last - first) * 3 // 2)
    size = min(last - first, end - start)
    if size < _SHORTEST_PART:
        return Evidence(0)
    part, counterpart = ours.part(first, last), theirs.part(start, end)
    score, shape = _likeness(part, counterpart)
    share, lines = (last - first) / len(ours.codes), unit.lines_of(start, end)
    # A long stretch matters even as a small share of the seed; a short one is an idiom even as the whole of it.
    extent = 0.35 + 0.6 * max(share, min(0.6, size / (4 * _TELLING)))
    told = f"lines {lines[0]}-{lines[1]} are {shape:.0%} like {'' if share > 0.95 else f'{share:.0%} of '}the seed"
    reasons = (told, *_shared_calls(part, counterpart, unit))
    return Evidence(score * extent * min(1, 0.5 + 0.5 * size / _TELLING), reasons, lines)


def _among(runs: np.ndarray, others: np.ndarray) -> Flags:
    known = np.sort(others)
    found: Flags = np.searchsorted(known, runs, "right") > np.searchsorted(known, runs)
    return found


def _densest(matched: Flags, longest: int) -> tuple[int, int]:
    """The tokens of the stretch, of up to `longest` shingles, in which matches most outweigh the rest."""
    if not matched.any():
        return 0, 0
    sums = np.concatenate([[0], np.where(matched, 2, -1).cumsum()])
    offset = int(np.argmax(sums[longest:] - sums[:-longest])) if longest < len(matched) else 0
    sums = sums[offset : offset + longest + 1]
    end = int(np.argmax(sums - np.minimum.accumulate(sums)))
    return offset + int(np.argmin(sums[: end + 1])), offset + end + RUN - 1


def _shared_calls(ours: Tokens, theirs: Tokens, unit: Unit) -> tuple[str, ...]:
    one, other = (set(tokens.words[tokens.codes >> ROLE_SHIFT == Role.CALL].tolist()) for tokens in (ours, theirs))
    names = unit.file.notes.calls
    shared = sorted(names[key] for word in one & other for key in (2 * word, 2 * word + 1) if key in names)
    calls = telling_calls(shared)[:3]
    return (f"both call {', '.join(calls)}",) if calls else ()

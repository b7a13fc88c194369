"""Estimates what removing a group's duplication would gain."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from twinwatch.matching.corpus import Corpus
from twinwatch.matching.logic import Logic, logic_of
from twinwatch.matching.parallels import crosses_packages, on_purpose
from twinwatch.matching.places import Group, Place, shape_of
from twinwatch.parsing.codes import LITERAL, NAME, as_shape, coarse

_FULL_LOGIC = 0.55
"""Steps on each line from which code counts as all logic."""
_ENOUGH_STEPS = 10
"""With fewer distinct steps than this, code is mostly an idiom."""
_SMALLEST_PART = 4
_LONGEST_REWRITE = 40
_FREE_PARAMETERS = 3
_COMPARED = 4
_MAX_TOKENS = 6000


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
    """Lines of logic saved, discounted for differences to pass in and for parallels on purpose."""
    places = group.places
    lines, logic = _shared_logic(corpus, group)
    # Each further copy adds less, so that an idiom in fifty places does not bury a copied algorithm.
    value, notes = _lines_of_logic(lines, logic) * (len(places) - 1) ** 0.5, []
    if not logic.decisions:
        value *= 0.5
        notes.append("no branches or loops")

    gaps = [_gap(corpus, places[0], other) for other in places[1:_COMPARED]]
    parameters, edits = max(gap.parameters for gap in gaps), max(gap.edits for gap in gaps)
    if group.functional:
        value *= 0.8 * group.similarity * min(1, _LONGEST_REWRITE / lines)
    else:
        burden = (max(0, parameters - _FREE_PARAMETERS) + edits) / (3 + min(lines, 100) / 12)
        value *= group.similarity**3 / (1 + burden**2)
        if parameters > 2 * _FREE_PARAMETERS:
            notes.append("many differences to pass in")
    if reason := on_purpose(corpus, places, symbols):
        value *= 0.25
        notes.append(reason)
    elif crosses_packages([corpus.paths[place.file] for place in places]):
        value *= 0.7
        notes.append("the copies are in separate packages")
    return Worth(round(value, 1), tuple(notes), drifted=0 < edits <= 2 and group.similarity >= 0.9)


def _shared_logic(corpus: Corpus, group: Group) -> tuple[int, Logic]:
    """Of a copied class, only the methods that hold logic count: not its fields, tables and accessors."""
    parts = [part for part in group.parts if logic_of(shape_of(corpus, part)).steps >= _SMALLEST_PART]
    parts = parts or list(group.parts[:1]) or [min(group.places, key=lambda place: place.lines)]
    return sum(part.lines for part in parts), logic_of("".join(shape_of(corpus, part) for part in parts))


def _lines_of_logic(lines: int, logic: Logic) -> float:
    repeats = min(logic.actions - logic.steps, 2 * logic.steps)
    return min(lines, (logic.steps + 0.25 * repeats) / _FULL_LOGIC) * min(1, logic.steps / _ENOUGH_STEPS)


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
    # `left` for `right` and `right` for `left`: no parameter turns code into its mirror image.
    logical = differs & (codes != LITERAL) & (codes != NAME)
    swaps = set(zip(words[logical].tolist(), other_words[logical].tolist(), strict=True))
    mirrored = any((b, a) in swaps for a, b in swaps)
    return _Gap(len(values) - texts // 3 + len(swaps) // 2, edits + 5 * mirrored)

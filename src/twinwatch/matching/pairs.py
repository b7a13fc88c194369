"""Aligns every candidate pair, or recalls the result of an earlier run."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from twinwatch.index.arrays import arrays_in, packed
from twinwatch.index.corpus import Corpus
from twinwatch.matching.alignment import Match, align
from twinwatch.matching.candidates import Candidates, Keys
from twinwatch.matching.forms import Form
from twinwatch.parsing.file_index import Ints

_WIDTH = 1 + len(Match._fields)
_BATCH = 200
_FORMS_KEPT = 12_000
"""A form takes part in several pairs, and costs a few kilobytes once it is ready."""


@dataclass(frozen=True, slots=True)
class Alignments:
    """What was found for each pair, by the pair's key. It holds the pairs that gave nothing too."""

    keys: Keys
    """Sorted."""
    matches: Ints
    """Each row is a place in `keys` and a `Match`."""

    @classmethod
    def from_bytes(cls, data: bytes | None) -> "Alignments":
        if not data:
            return cls(np.empty(0, np.uint64), np.empty((0, _WIDTH), np.int64))
        keys, matches = arrays_in(data)
        return cls(keys, matches.astype(np.int64))

    def to_bytes(self) -> bytes:
        return packed(self.keys, self.matches.astype(np.int32))


@dataclass(frozen=True, slots=True)
class Aligning:
    """The work of aligning, which any number of processes can share."""

    corpus: Corpus
    candidates: Candidates
    _forms: dict[int, Form] = field(default_factory=dict)

    def __call__(self, pairs: Sequence[int]) -> list[tuple[int, ...]]:
        corpus, found, forms = self.corpus, self.candidates, self._forms
        if len(forms) > _FORMS_KEPT:
            forms.clear()
        rows: list[tuple[int, ...]] = []
        for pair in pairs:
            left, right = int(found.left[pair]), int(found.right[pair])
            for form in (left, right):
                if form not in forms:
                    body = corpus.samples[form]
                    forms[form] = Form.of(corpus.file(body), corpus.bodies[body])
            seeds = found.seeds[found.bounds[pair] : found.bounds[pair + 1]].tolist()
            rows += [(pair, *match) for match in align(forms[left], forms[right], seeds, bool(found.same_job[pair]))]
        return rows


Spread = Callable[[Aligning, list[list[int]]], Iterable[list[tuple[int, ...]]]]
"""Runs the work on each batch, in any order."""


def align_all(corpus: Corpus, candidates: Candidates, earlier: Alignments, spread: Spread) -> tuple[Ints, Alignments]:
    """Rows of two forms and a `Match`, and what to remember for the next run."""
    place = np.minimum(np.searchsorted(earlier.keys, candidates.keys), len(earlier.keys) - 1)
    known = earlier.keys[place] == candidates.keys if len(earlier.keys) else np.zeros(len(place), np.bool_)
    pair_at = np.full(len(earlier.keys), -1)
    pair_at[place[known]] = np.flatnonzero(known)
    recalled = np.column_stack([pair_at[earlier.matches[:, 0]], earlier.matches[:, 1:]])

    fresh = np.flatnonzero(~known).tolist()
    batches = [fresh[start : start + _BATCH] for start in range(0, len(fresh), _BATCH)]
    computed = [row for rows in spread(Aligning(corpus, candidates), batches) for row in rows]
    rows = np.concatenate([recalled[recalled[:, 0] >= 0], np.array(computed, np.int64).reshape(-1, _WIDTH)])
    rows = rows[np.lexsort(rows.T[::-1])]

    keys = np.sort(candidates.keys)
    pair, matches = rows[:, 0], rows[:, 1:]
    remembered = Alignments(keys, np.column_stack([np.searchsorted(keys, candidates.keys[pair]), matches]))
    return np.column_stack([candidates.left[pair], candidates.right[pair], matches]), remembered

"""Joins the postings of seeds with themselves, but for the forms whose seeds have the partners that they had."""

import math
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from twinwatch.index.arrays import arrays_in, packed
from twinwatch.index.corpus import Corpus
from twinwatch.matching.links import partners, reach_of
from twinwatch.parsing.codes import Hashes, mix
from twinwatch.parsing.columns import DIGEST
from twinwatch.parsing.file_index import Flags, Ints

_BAND = 32
"""Seeds belong to one alignment while their offsets drift by fewer tokens than this."""
_MIN_SEEDS = 3
_MIN_STRETCH = 16
"""Tokens from an alignment's first seed to its last. Less is a shared idiom, not a shared block."""
_DENSE_SEEDS = 5
"""So many seeds need no stretch. A long literal has few tokens, and each starts one."""
_SHORT_FUNCTION = 120
"""Tokens up to which two edits can leave as few as two seeds."""
_SLICE = 1_000_000
"""Tokens whose seeds are joined at a time, which bounds the memory."""


@dataclass(frozen=True, slots=True)
class SeedPairs:
    """The seeds that belong to promising alignments, in order of their pairs."""

    digests: Ints
    """Of each form. They are sorted, as forms are numbered by them."""
    links: Hashes
    """For each form, a hash of its seeds and their partners. The pairs that it leads depend on nothing else."""
    pair: Ints
    """The leading form above the other."""
    seeds: Ints
    """A token of each, counted from the form's start."""

    @classmethod
    def from_bytes(cls, data: bytes) -> "SeedPairs":
        digests, links, pair, seeds = arrays_in(data)
        return cls(digests, links, pair, seeds.astype(np.int64))

    def to_bytes(self) -> bytes:
        return packed(self.digests, self.links, self.pair, self.seeds.astype(np.int32))


def join_seeds(corpus: Corpus, earlier: SeedPairs | None = None) -> SeedPairs:
    digests = corpus.bodies[corpus.samples, DIGEST]
    postings, offsets = corpus.seeds(corpus.samples)
    sizes, reach = np.diff(offsets), reach_of(postings.hashes)
    form = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)[postings.places].astype(np.int64)
    token = postings.places - offsets[form]
    linked = np.flatnonzero(reach)

    seed = mix(digests.view(np.uint64)[form] + token.view(np.uint64))
    sums, links = seed.cumsum(), np.zeros(len(digests), np.uint64)
    np.add.at(links, form[linked], mix(mix(seed[linked]) + sums[linked + reach[linked]] - sums[linked]))
    del seed, sums

    found = [(np.empty(0, np.int64), np.empty((0, 2), np.int64))]
    if earlier is not None:
        is_known, recalled = _recall(earlier, digests, links)
        linked = linked[~is_known[form[linked]]]
        found.append(recalled)
    # Slices end between forms, so that all the seeds of a pair are judged together.
    slices = (offsets // _SLICE)[form[linked]]

    def join(number: int) -> tuple[Ints, Ints]:
        first, second = partners(linked[slices == number], reach)
        return _promising(form[first] << 32 | form[second], token[first], token[second], sizes)

    # NumPy lets go of the interpreter while it sorts. More threads would gain little and each hold a slice.
    with ThreadPoolExecutor(2) as threads:
        found += threads.map(join, range(offsets[-1] // _SLICE + 1))
    pair, seeds = (np.concatenate(column) for column in zip(*found, strict=True))
    order = np.argsort(pair, kind="stable")
    return SeedPairs(digests, links, pair[order], seeds[order])


def _recall(earlier: SeedPairs, digests: Ints, links: Hashes) -> tuple[Flags, tuple[Ints, Ints]]:
    """Which forms have the links that they had, and the pairs and seeds that those lead, by today's numbers."""
    number = np.searchsorted(digests, earlier.digests)
    is_same = np.isin(earlier.digests, digests, assume_unique=True)
    is_same[is_same] = links[number[is_same]] == earlier.links[is_same]
    is_known = np.zeros(len(digests), np.bool_)
    is_known[number[is_same]] = True
    kept = is_same[earlier.pair >> 32]
    pair = earlier.pair[kept]
    return is_known, (number[pair >> 32] << 32 | number[pair & 0xFFFFFFFF], earlier.seeds[kept])


def _promising(pair: Ints, a: Ints, b: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    # Most pairs share a single seed. A count by hash drops nearly all of those before the costly sort.
    slot = (mix(pair.view(np.uint64)) >> np.uint64(64 - (4 * len(pair) + 1).bit_length())).view(np.int64)
    repeated = np.bincount(slot)[slot] > 1
    pair, a, b = pair[repeated], a[repeated], b[repeated]
    if not len(pair):
        return pair, np.empty((0, 2), np.int64)
    order = _order(pair, b - a, a)
    pair, a, b = pair[order], a[order], b[order]
    starts = np.flatnonzero(np.append(True, (np.diff(pair) != 0) | (np.diff(b - a) > _BAND)))
    count = np.diff(np.append(starts, len(pair)))
    stretch = np.maximum.reduceat(a, starts) - np.minimum.reduceat(a, starts)
    left, right = pair[starts] >> 32, pair[starts] & 0xFFFFFFFF
    small, large = np.minimum(sizes[left], sizes[right]), np.maximum(sizes[left], sizes[right])
    short = (large <= _SHORT_FUNCTION) & (small >= 0.6 * large) & (left != right) & (count >= 2)
    kept = np.repeat(((count >= _MIN_SEEDS) & (stretch >= _MIN_STRETCH)) | (count >= _DENSE_SEEDS) | short, count)
    return pair[kept], np.column_stack([a[kept], b[kept]])


def _order(pair: Ints, drift: Ints, a: Ints) -> Ints:
    """By pair, then drift, then token. One key sorts several times faster than three."""
    columns = [column - column.min() for column in (pair >> 32, pair & 0xFFFFFFFF, drift, a)]
    sizes = [int(column.max()) + 1 for column in columns]
    if math.prod(sizes) > sys.maxsize:
        return np.lexsort(columns[::-1])
    return np.argsort(np.ravel_multi_index(columns, sizes))

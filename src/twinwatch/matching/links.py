"""Pairs the entries of a sorted table that have the same value."""

import numpy as np
from numpy.typing import NDArray

from twinwatch.parsing.file_index import Ints

_ALL_PAIRS = 10
"""A value in up to this many places pairs each with each."""
_NEIGHBOURS = 2
"""A more common value pairs each place with the next few alone. That still links 2,000 copies, in linear time."""


def reach_of(values: NDArray[np.integer]) -> NDArray[np.uint8]:
    """How many of the entries after each are its partners. `values` is sorted."""
    reach = np.zeros(len(values), np.uint8)
    for step in range(1, _ALL_PAIRS + 1):
        reach[:-step] += values[:-step] == values[step:]
    crowded = np.zeros(len(values), np.bool_)
    full = np.flatnonzero(reach == _ALL_PAIRS)
    for step in range(_ALL_PAIRS + 1):
        crowded[full + step] = True
    return np.where(crowded, np.minimum(reach, _NEIGHBOURS), reach)


def partners(entries: Ints, reach: NDArray[np.uint8]) -> tuple[Ints, Ints]:
    """Each of `entries` beside each of its partners."""
    counts = reach[entries].astype(np.int64)
    first = np.repeat(entries, counts)
    return first, first + np.arange(1, len(first) + 1) - np.repeat(counts.cumsum() - counts, counts)

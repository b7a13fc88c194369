"""Finds the pairs of forms that are worth aligning: by their seeds, their skeletons or their calls."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from twinwatch.index.corpus import Corpus
from twinwatch.matching.links import partners, reach_of
from twinwatch.matching.seed_join import SeedPairs
from twinwatch.parsing.codes import mix
from twinwatch.parsing.columns import (
    DIGEST,
    END_TOKEN,
    FIRST_SPAN,
    FIRST_TOKEN,
    JOB,
    LAST_SPAN,
    SEEDS,
    SKELETON,
    SPELLING,
)
from twinwatch.parsing.file_index import Ints

_MIN_SKELETON = 30
"""Tokens from which two functions seldom have one skeleton by chance."""
_MIN_JOB_KEYS = 2

Keys = NDArray[np.uint64]


@dataclass(frozen=True, slots=True)
class Candidates:
    """Pair `i` joins forms `left[i] <= right[i]`. Its seeds are rows `bounds[i]` to `bounds[i + 1]` of `seeds`."""

    left: Ints
    right: Ints
    bounds: Ints
    seeds: Ints
    """A token of each form, counted from the form's start."""
    same_job: NDArray[np.bool_]
    keys: Keys
    """A hash of all that the alignment of the pair depends on."""


def find_candidates(corpus: Corpus, joined: SeedPairs) -> Candidates:
    forms = corpus.bodies[corpus.samples]
    pair, seeds = joined.pair, joined.seeds
    job_pairs = _job_pairs(forms)
    pairs = np.unique(np.concatenate([pair, job_pairs, _skeleton_pairs(forms)]))
    left, right = pairs >> 32, pairs & 0xFFFFFFFF
    bounds = np.append(np.searchsorted(pair, pairs), len(pair))
    same_job = np.isin(pairs, job_pairs)

    content = mix(forms[:, DIGEST].view(np.uint64)) + forms[:, SPELLING].view(np.uint64)
    sums = np.concatenate([np.zeros(1, np.uint64), mix((seeds[:, 0] << 32 | seeds[:, 1]).view(np.uint64)).cumsum()])
    keys = mix(mix(mix(content[left]) + content[right]) + np.diff(sums[bounds])) + same_job.astype(np.uint64)
    return Candidates(left, right, bounds, seeds, same_job, keys)


def _skeleton_pairs(forms: Ints) -> Ints:
    """Pairs of functions that differ only in what they call and which members they use."""
    is_large = forms[:, END_TOKEN] - forms[:, FIRST_TOKEN] >= _MIN_SKELETON
    form = np.flatnonzero(is_large & (forms[:, FIRST_SPAN] == forms[:, LAST_SPAN]))
    form = form[np.argsort(forms[form, SKELETON], kind="stable")]
    reach = reach_of(forms[form, SKELETON])
    first, second = partners(np.flatnonzero(reach), reach)
    pairs: Ints = form[first] << 32 | form[second]
    return pairs


def _job_pairs(forms: Ints) -> Ints:
    """Pairs of functions that use much the same calls and members."""
    keys = forms[:, JOB:SEEDS]
    form, column = np.nonzero((keys != 0) & (forms[:, FIRST_SPAN] == forms[:, LAST_SPAN])[:, None])
    order = np.argsort(keys[form, column], kind="stable")
    reach = reach_of(keys[form, column][order])
    first, second = partners(np.flatnonzero(reach), reach)
    pairs, shared = np.unique(form[order][first] << 32 | form[order][second], return_counts=True)
    sizes = forms[:, END_TOKEN] - forms[:, FIRST_TOKEN]
    ratio = sizes[pairs >> 32] / sizes[pairs & 0xFFFFFFFF]
    likely: Ints = pairs[(shared >= _MIN_JOB_KEYS) & (ratio > 0.5) & (ratio < 2)]
    return likely

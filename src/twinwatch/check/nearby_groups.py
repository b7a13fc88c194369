"""Runs the matcher on the bodies that a change touched and their likely copies, and not on the whole tree."""

from collections import Counter
from dataclasses import replace

import numpy as np

from twinwatch.check.change import Change
from twinwatch.index.corpus import Corpus
from twinwatch.index.postings import Postings, RunHashes
from twinwatch.matching.candidates import Candidates, find_candidates
from twinwatch.matching.containers import find_containers
from twinwatch.matching.groups import find_groups
from twinwatch.matching.pairs import Alignments, align_all
from twinwatch.matching.places import Group
from twinwatch.matching.seed_join import join_seeds
from twinwatch.parsing.columns import DIGEST, END_TOKEN, FIRST_TOKEN, SEEDS
from twinwatch.parsing.file_index import FileIndex, Flags, Ints

_NEAREST = 12
"""Bodies to compare each touched one with, beside those of the same form."""
_MAX_PLACES = 200
_MIN_SEEDS = 2
_MIN_ADDED = 8
"""Tokens that a body must have gained before it can hold a new copy."""


def groups_around(change: Change) -> tuple[Corpus, list[Group]]:
    """Every group with a copy in a body that gained code, and some others."""
    touched = {path: bodies for path in change.in_scope if len(bodies := _touched(change, path))}
    paths = _likely_holders(Corpus(change.after.files), touched) if touched else set()
    corpus = Corpus({path: change.after.files[path] for path in paths}, change.after.files)
    if not paths:
        return corpus, []
    digests = np.concatenate([change.after.files[path].bodies[rows, DIGEST] for path, rows in touched.items()])
    wanted = np.isin(corpus.bodies[corpus.samples, DIGEST], digests)
    candidates = find_candidates(corpus, join_seeds(corpus))
    candidates = _only(candidates, wanted[candidates.left] | wanted[candidates.right])
    matches, _ = align_all(corpus, candidates, Alignments.from_bytes(None), map)
    groups = [
        group
        for group in find_groups(corpus, matches)
        if any(corpus.paths[place.file] in touched for place in group.places)
    ]
    return corpus, groups + find_containers(corpus, groups)


def _touched(change: Change, path: str) -> Ints:
    bodies = change.after.files[path].bodies
    if not change.is_edited(path):
        return np.arange(len(bodies) if change.is_new(path) else 0)
    had = Counter(change.before.files[change.former[path]].bodies[:, DIGEST].tolist())
    has = Counter(bodies[:, DIGEST].tolist())
    rows = [
        row
        for row, (digest, first, end) in enumerate(bodies[:, [DIGEST, FIRST_TOKEN, END_TOKEN]].tolist())
        if has[digest] > had[digest] and change.added_share(path, first, end) * (end - first) >= _MIN_ADDED
    ]
    return np.array(rows, np.int64)


def _likely_holders(corpus: Corpus, touched: dict[str, Ints]) -> set[str]:
    """The files that may have a copy of one of the touched bodies."""
    bodies = corpus.bodies
    asked = np.concatenate([rows + corpus.file_of.searchsorted(corpus.numbers[path]) for path, rows in touched.items()])
    own = [_seeds_of(corpus.files[corpus.numbers[path]], row) for path, rows in touched.items() for row in rows]
    seeds, offsets = corpus.seeds(np.arange(len(bodies)), np.concatenate(own))
    holders = Postings.of(seeds.hashes, offsets.searchsorted(seeds.places, "right") - 1).distinct()
    found = [asked, np.flatnonzero(np.isin(bodies[:, DIGEST], bodies[asked, DIGEST]))]
    found += [_nearest(each, holders) for each in own]
    return {corpus.paths[file] for file in np.unique(corpus.file_of[np.concatenate(found)]).tolist()}


def _seeds_of(file: FileIndex, body: int) -> RunHashes:
    counts = file.bodies[: body + 1, SEEDS]
    return np.unique(np.frombuffer(file.raw_seeds(), "<u4")[::2][counts[:-1].sum() : counts.sum()])


def _nearest(seeds: RunHashes, holders: Postings) -> Ints:
    """The bodies that share the most of these seeds, with the rare ones counting for more."""
    seed, holder = holders.find(seeds, _MAX_PLACES)
    bodies, which, counts = np.unique(holder, return_inverse=True, return_counts=True)
    weights = np.bincount(which, 1 / np.sqrt(np.bincount(seed)[seed]), len(bodies))
    best = np.argsort(-weights, kind="stable")[: _NEAREST + 1]
    found: Ints = bodies[best[(counts[best] >= _MIN_SEEDS) & (weights[best] >= 1)]]
    return found


def _only(candidates: Candidates, kept: Flags) -> Candidates:
    counts = np.diff(candidates.bounds)
    return replace(
        candidates,
        left=candidates.left[kept],
        right=candidates.right[kept],
        bounds=np.append(0, counts[kept].cumsum()),
        seeds=candidates.seeds[np.repeat(kept, counts)],
        same_job=candidates.same_job[kept],
        keys=candidates.keys[kept],
    )

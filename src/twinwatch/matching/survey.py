"""Finds all the duplication in a snapshot, whatever the window."""

import hashlib
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from twinwatch.index.cache import Cache, code_version
from twinwatch.index.corpus import Corpus
from twinwatch.index.memo import Memo
from twinwatch.index.store import Store, parser_version
from twinwatch.index.workers import spread, usable_cores
from twinwatch.matching.candidates import find_candidates
from twinwatch.matching.clashing_ids import distinct_ids
from twinwatch.matching.containers import find_containers
from twinwatch.matching.findings_cache import described
from twinwatch.matching.groups import find_groups
from twinwatch.matching.pairs import Aligning, Alignments, align_all
from twinwatch.matching.places import Group
from twinwatch.matching.seed_join import SeedPairs, join_seeds
from twinwatch.matching.significance import Verdicts, judge
from twinwatch.model import Finding, Progress, SkippedFile
from twinwatch.repository import Snapshot
from twinwatch.settings import Settings


@dataclass(frozen=True, slots=True)
class Survey:
    corpus: Corpus
    verdicts: Verdicts
    unreadable: list[SkippedFile]
    """Files that were selected, but whose content ruled them out."""
    describe: Callable[[Sequence[Group]], list[Finding]]


def survey(snapshot: Snapshot, root: Path, store: Store, progress: Progress | None = None) -> Survey:
    files = store.indexes(snapshot, progress)
    corpus = Corpus(files)
    project = hashlib.sha256(os.fsencode(root)).hexdigest()
    verdicts = verdicts_of(corpus, store.settings, store.cache, project)
    ids = distinct_ids(corpus, verdicts.findings, store.settings.keep_apart)

    def describe(groups: Sequence[Group]) -> list[Finding]:
        findings = described(corpus, groups, store.cache, f"findings:{project}:{code_version()}", store.settings.jobs)
        return [replace(f, id=ids[group]) if group in ids else f for group, f in zip(groups, findings, strict=True)]

    unreadable = [SkippedFile(path, file.skipped) for path, file in files.items() if file.skipped]
    return Survey(corpus, verdicts, unreadable, describe)


def verdicts_of(corpus: Corpus, settings: Settings, store: Cache | None = None, project: str = "") -> Verdicts:
    """`store` keeps the seed pairs, alignments, groups and verdicts of the project's last run."""

    def on_all_cores(work: Aligning, batches: list[list[int]]) -> Iterable[list[tuple[int, ...]]]:
        jobs = min(settings.jobs or usable_cores(), len(batches) // 2)
        return spread(work, batches, jobs if jobs > 1 else 0, lambda _: [])

    store = store or Cache(None)
    pairs_key, alignments_key = (f"{name}:{project}:{parser_version()}" for name in ("pairs", "alignments"))
    earlier = store.get([pairs_key, alignments_key])
    joined = join_seeds(corpus, SeedPairs.from_bytes(earlier[pairs_key]) if pairs_key in earlier else None)
    aligned = Alignments.from_bytes(earlier.get(alignments_key))
    matches, aligned = align_all(corpus, find_candidates(corpus, joined), aligned, on_all_cores)
    entries = {pairs_key: joined.to_bytes(), alignments_key: aligned.to_bytes()}
    store.put({key: data for key, data in entries.items() if data != earlier.get(key)})
    memo = Memo(store, f"verdicts:{project}:{code_version()}")
    groups = find_groups(corpus, matches, memo)
    verdicts = judge(corpus, groups + find_containers(corpus, groups, memo), settings, memo)
    memo.save()
    return verdicts

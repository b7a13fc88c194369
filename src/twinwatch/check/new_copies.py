"""Finds the duplication that a change adds."""

from collections import Counter
from collections.abc import Mapping

from twinwatch.check.change import Change
from twinwatch.check.nearby_groups import groups_around
from twinwatch.check.results import NewCopy, coincide
from twinwatch.check.scoring import score
from twinwatch.compare.likeness import similarity, weighted
from twinwatch.index.corpus import Corpus
from twinwatch.matching.findings import copy_of, finding_of
from twinwatch.matching.parallels import parallel_by_design
from twinwatch.matching.places import Group, Place, shape_of
from twinwatch.matching.significance import judge
from twinwatch.parsing.codes import NAME, as_shape, coarse
from twinwatch.parsing.columns import START
from twinwatch.parsing.file_index import FileIndex
from twinwatch.settings import Settings

OLD = "alike before the change"
LOW_SCORE = "score too low"
MINOR = "minor"
TOO_MANY = "new copies beyond the limit"

_WRITTEN = 0.3
"""The share of a copy that the change must have written for the copy to be its doing."""
_WAS_ALIKE = 0.75
"""The similarity from which code at the base counts as an earlier state of a copy."""
_REWORKED = 0.5
"""The same for the code that stood in a copy's very place, where chance has one try only."""
_SCORED = 6
_MAX_WARNINGS = 200
"""Each costs parsing its files, and the import of a whole project can have thousands."""
_STARTS = 200
"""How many starts are tried along a copy's length. Starts that lie closer give all but the same similarity."""
_MIN_WORTH = 12.0
"""An issue's default."""
_CLOSE_WORTH, _CLOSE_SCORE = 8.0, 0.95
"""Less will do for a close copy, as its fix is simple and cheapest now."""


def new_copies(change: Change, settings: Settings, hidden: Counter[str]) -> list[NewCopy]:
    corpus, groups = groups_around(change)
    shares = {place: _added(change, corpus, place) for group in groups for place in _changed(change, corpus, group)}

    def is_touched(group: Group) -> bool:
        return any(shares.get(place, 0) >= _WRITTEN for place in group.places)

    # Old groups are set aside first, so that a large old finding does not hide a new one inside it.
    new = {group: _new_places(change, corpus, group, shares) for group in filter(is_touched, groups)}
    hidden.update(OLD for places in new.values() if not places)
    fresh = {place for places in new.values() for place in places}
    verdicts = judge(corpus, [group for group, places in new.items() if places], settings)
    hidden.update(reason for _, reason in verdicts.hidden)
    found: list[NewCopy] = []
    largest_first = sorted(verdicts.findings, key=lambda group: -sum(place.lines for place in group.places))
    for group in largest_first:
        places = [place for place in group.places if place in fresh and corpus.paths[place.file] in change.in_scope]
        if not places:
            continue
        if len(found) == _MAX_WARNINGS:
            hidden[TOO_MANY] += 1
            continue
        warning = _scored(change, corpus, group, places, settings)
        if warning.score < settings.similar_score:
            hidden[LOW_SCORE] += 1
        elif _gains_little(warning) and not _is_plain_paste(corpus, group, warning, settings):
            hidden[MINOR] += 1
        else:
            found.append(warning)
    return _distinct(sorted(found, key=lambda each: (-each.finding.worth, each.new[0].path, each.new[0].start_line)))


def _gains_little(warning: NewCopy) -> bool:
    return warning.finding.worth < (_CLOSE_WORTH if warning.score >= _CLOSE_SCORE else _MIN_WORTH)


def _is_plain_paste(corpus: Corpus, group: Group, warning: NewCopy, settings: Settings) -> bool:
    """Whether a long copy differs in local names at most. A call replaces it, however little logic it holds."""
    texts = set()
    for place in group.places:
        file, tokens = corpus.files[place.file], slice(place.start, place.end)
        words = file.words[tokens]
        texts.add(words[(file.codes[tokens] != NAME) | (words & 1 == 1)].tobytes())
    symbols = [copy.symbol for copy in warning.finding.copies]
    is_long = warning.finding.duplicated_lines >= settings.min_lines
    return len(texts) == 1 and is_long and not parallel_by_design(corpus, group.places, symbols)


def _changed(change: Change, corpus: Corpus, group: Group) -> list[Place]:
    paths = [corpus.paths[place.file] for place in group.places]
    return [p for p, path in zip(group.places, paths, strict=True) if change.is_new(path) or change.is_edited(path)]


def _added(change: Change, corpus: Corpus, place: Place) -> float:
    return change.added_share(corpus.paths[place.file], place.start, place.end)


def _new_places(change: Change, corpus: Corpus, group: Group, shares: dict[Place, float]) -> list[Place]:
    """Counting the occurrences in the changed files, before and after, follows every move and rename at once."""
    written = sorted((p for p in group.places if shares.get(p, 0) >= _WRITTEN), key=lambda p: (-shares[p], p))
    if not (written := [place for place in written if not _is_reworked(change, corpus, place)]):
        return []
    file, place = corpus.files[written[0].file], written[0]
    shape = as_shape(coarse(file.codes[place.start : place.end]))
    before = _occurrences(shape, change.before.files)
    holders = {corpus.paths[each.file] for each in group.places}
    paths = (path for path in change.changed if path in holders or change.former.get(path) in before)
    after = _occurrences(shape, {path: change.after.files[path] for path in paths})
    return written[: max(0, after.total() - before.total())]


def _is_reworked(change: Change, corpus: Corpus, place: Place) -> bool:
    """Whether much the same code stood there before, as it did in copies that are edited in step or restyled."""
    if change.stood_unparsed(copy_of(corpus, place)):
        return True
    former = change.former_shape(corpus.paths[place.file], place.start, place.end)
    return similarity(weighted(former), weighted(shape_of(corpus, place))) >= _REWORKED


def _occurrences(shape: str, files: Mapping[str, FileIndex]) -> Counter[str]:
    """By path: how many stretches, each from the start of a statement and none overlapping, are like `shape`."""
    counts: Counter[str] = Counter()
    runs = {shape[at : at + 6] for at in range(len(shape) - 5)}
    probes = sorted(runs)[:: max(1, len(runs) // 40)]
    step = max(1, len(shape) // _STARTS)
    for path, file in files.items():
        text = as_shape(coarse(file.codes))
        if sum(probe in text for probe in probes) < 0.25 * len(probes):
            continue
        starts = {at // step: at for at in sorted(set(file.spans[:, START].tolist()), reverse=True)}.values()
        scores = [(similarity(shape, text[at : at + len(shape)], least=_WAS_ALIKE), at) for at in starts]
        taken: list[int] = []
        for _, at in sorted((each for each in scores if each[0]), reverse=True):
            if all(abs(at - other) >= 0.7 * len(shape) for other in taken):
                taken.append(at)
        counts[path] = len(taken)
    return +counts


def _scored(change: Change, corpus: Corpus, group: Group, places: list[Place], settings: Settings) -> NewCopy:
    finding = finding_of(corpus, group)
    new = [copy_of(corpus, place) for place in places]
    old = [copy for copy in finding.copies if copy not in new]
    pairs = [(copy, other) for copy in new[:_SCORED] for other in old or new[:1] if copy != other]
    pairs.sort(key=lambda pair: -similarity(pair[0].shape, pair[1].shape))
    scores = [(score(change.excerpt(a), change.excerpt(b), settings), a, b) for a, b in pairs[:_SCORED]]
    (total, parts), copy, existing = max(scores, key=lambda each: each[0][0])
    ordered = (copy, *(each for each in new if each != copy))
    return NewCopy(finding, ordered, existing, total, parts, "exact" if total >= settings.exact_score else "similar")


def _distinct(warnings: list[NewCopy]) -> list[NewCopy]:
    """The same new lines get one warning, even where their parts repeat several places."""
    kept: list[NewCopy] = []
    for warning in warnings:
        named = [copy for each in kept for copy in each.new]
        if not all(any(coincide(copy, other) for other in named) for copy in warning.new):
            kept.append(warning)
    return kept

"""Merges one run of each copy: tries each home, writes the edits, and checks them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, NamedTuple

from twinwatch.edit import Edit, applied, are_apart
from twinwatch.errors import UnreadableError
from twinwatch.refactor import imports
from twinwatch.refactor.checks import parses, rebound
from twinwatch.refactor.codebase import Codebase
from twinwatch.refactor.homes import Home, homes_for
from twinwatch.refactor.inlining import Inlining, function_named
from twinwatch.refactor.linking import is_imported, placed
from twinwatch.refactor.naming import helper_ideas, helper_name
from twinwatch.refactor.plan import Plan, plan_for
from twinwatch.refactor.refusal import RefusalError, quoted
from twinwatch.refactor.runs import Run
from twinwatch.refactor.template import template_of
from twinwatch.refactor.ties import require_movable
from twinwatch.refactor.twins import have_one_head, twin_for
from twinwatch.refactor.writing import call_edits

FixKind = Literal["twin", "parameters", "block"]
_MAX_HOMES = 5
_CODE_LINE = re.compile(rb"(?m)^[ \t]*(?!//|/\*|\*(?:[\s/]|\*+/)|#(?!include))\S")


class Wishes(NamedTuple):
    name: str = ""
    suggested: str = ""
    shared: str = ""
    """A file that the patch has added already, and that can take more helpers."""
    saving: int = 1
    """The lines that the helper must save."""


@dataclass(frozen=True, slots=True)
class Merge:
    codebase: Codebase
    """With its edits made."""
    kind: FixKind
    name: str
    home: str
    parameters: tuple[str, ...]
    replaced: tuple[Run, ...]
    lines_saved: int


class _Draft(NamedTuple):
    plan: Plan
    kind: FixKind
    name: str
    home: str
    edits: dict[str, list[Edit]]
    is_imported: bool = False


def merge(codebase: Codebase, runs: Sequence[Run], wishes: Wishes) -> Merge:
    """Raises the refusal of the best home if none will do."""
    template_of(runs)  # A true difference is the best reason to give.
    for run in runs:
        require_movable(codebase, run)
    homes = list(homes_for(runs))[:_MAX_HOMES]
    if not wishes.name and have_one_head(runs):
        # A twin had better stay where it is than move.
        for plan in sorted(_plans(codebase, homes, has_head=True)[0], key=lambda plan: plan.home.is_new_file):
            with suppress(RefusalError):
                if draft := _twin(codebase, plan, wishes):
                    return _checked(codebase, draft, wishes)
    plans, refusals = _plans(codebase, homes, has_head=False)
    late = []
    for plan in plans:
        try:
            return _checked(codebase, _extraction(codebase, plan, wishes), wishes)
        except RefusalError as refusal:
            late.append(refusal)
    raise (late + refusals)[0]


def _plans(codebase: Codebase, homes: Sequence[Home], has_head: bool) -> tuple[list[Plan], list[RefusalError]]:
    """The best first, and why the other homes have none."""
    plans, refusals = [], []
    for home in homes:
        try:
            plans.append(plan_for(codebase, home, has_head=has_head))
        except RefusalError as refusal:
            refusals.append(refusal)
    return sorted(plans, key=lambda plan: _rank(codebase, plan)), refusals


def _rank(codebase: Codebase, plan: Plan) -> int:
    """Fewer parameters are better, and so is a file that the copies use already."""
    home, host = plan.home, plan.home.runs[0].file
    if home.place == "host":
        is_known = all(run.file is host or is_imported(codebase, run.file, host) for run in home.runs)
        return len(plan.parameters) + (-1 if is_known else 2)
    return len(plan.parameters) + {"class": -1, "nested": 2}.get(home.place, 0)


def _twin(codebase: Codebase, plan: Plan, wishes: Wishes) -> _Draft | None:
    twin = twin_for(codebase, plan, wishes.shared)
    return twin and _Draft(plan, "twin", twin.name, twin.path, twin.edits, twin.is_imported)


def _extraction(codebase: Codebase, plan: Plan, wishes: Wishes) -> _Draft:
    runs = plan.home.runs
    varying = [each.name for each in plan.parameters if each.sort != "variable"]
    inputs = [each.name for each in plan.parameters if each.sort == "variable"]
    result = [each.binding.name for local in plan.results[:1] for each in local.variables]
    ideas = helper_ideas(runs, wishes.suggested, result, inputs, varying)
    name = helper_name(codebase, plan.home, ideas, wishes.name, [each.name for each in plan.parameters])
    path, edits = placed(codebase, plan, name, wishes.shared)
    for number, run in enumerate(runs):
        edits[run.file.path] += call_edits(plan, name, number)
    return _Draft(plan, "parameters" if all(run.is_whole for run in runs) else "block", name, path, edits)


def _checked(before: Codebase, draft: _Draft, wishes: Wishes) -> Merge:
    edits = {path: _in_order(own) for path, own in draft.edits.items() if own}
    if _saved(before, edits) + 2 * len(edits) < wishes.saving:
        raise RefusalError("no gain", "A helper and its calls would be no shorter than the copies.")
    after = _made(before, edits)
    plan, runs = draft.plan, draft.plan.home.runs
    file = after.parsed(draft.home)
    function = function_named(file, draft.name)
    replaced = runs[1:] if draft.kind == "twin" and not plan.home.is_new_file else runs
    for run, place in list(zip(runs, plan.home.extents, strict=True))[-len(replaced) :]:
        inlining = Inlining(
            before, after, run, file, function, [each.name for each in plan.parameters if each.sort == "text"]
        )
        if draft.is_imported:
            inlining.require_import()
        else:
            call = _place_after(edits[run.file.path], place)
            inlining.require_call(draft.name, call, len(plan.locals), bool(plan.results) or plan.ending.bails)
    old = {path: before.parsed(path) for path in edits if before.exists(path)}
    for path in old.keys() - {draft.home}:
        imports.require_known_names(old[path])
    removals = {path: own for path in old if (own := imports.unused(after, old[path], after.parsed(path)))}
    saved = _saved(before, edits) + _saved(after, removals)
    if saved < wishes.saving:
        raise RefusalError("no gain", "A helper and its calls would be no shorter than the copies.")
    after = _made(after, removals) if removals else after
    parameters = tuple(each.name for each in plan.parameters)
    return Merge(after, draft.kind, draft.name, draft.home, parameters, tuple(replaced), saved)


def _made(before: Codebase, edits: dict[str, list[Edit]]) -> Codebase:
    """The edits must parse, and leave every other name as it was."""
    broken = RefusalError("check", "The patched code would not parse.")
    if not all(map(are_apart, edits.values())):
        raise RefusalError("check", "Two edits of the patch would overlap.")
    try:
        after = before.after(edits)
    except UnreadableError:
        raise broken from None
    for path, own in edits.items():
        if not before.exists(path):
            if after.parsed(path).tree.nodes[0].has_error:
                raise broken
        elif not parses(own, old := before.parsed(path)):
            raise broken
        elif (node := rebound(old, after.parsed(path), own)) is not None:
            raise RefusalError("check", *quoted(old, node), " would no longer mean what it does.")
    return after


def _in_order(edits: Sequence[Edit]) -> list[Edit]:
    """Insertions at one place become one, the later one first: an import precedes the helper that was put there."""
    found: list[Edit] = []
    for edit in sorted(edits, key=lambda each: each[:2]):
        if found and found[-1][:2] == edit[:2] and edit.start == edit.end:
            edit = edit._replace(text=edit.text + found.pop().text)
        found.append(edit)
    return found


def _place_after(edits: Sequence[Edit], place: range) -> range:
    own = next(edit for edit in edits if (edit.start, edit.end) == (place.start, place.stop))
    start = own.start + sum(len(edit.text) - edit.end + edit.start for edit in edits if edit.end <= own.start)
    return range(start, start + len(own.text))


def _saved(codebase: Codebase, edits: dict[str, list[Edit]]) -> int:
    texts = [(codebase.text(path), own) for path, own in edits.items()]
    return sum(len(_CODE_LINE.findall(text)) - len(_CODE_LINE.findall(applied(own, text))) for text, own in texts)

"""Says what a finding's code does, for its title and for the function that would hold it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from twinwatch.advice.declared import READ, all_mention, by_comments, by_members, by_names, is_job, placed
from twinwatch.advice.deeds import deeds_of
from twinwatch.advice.members import members_of
from twinwatch.advice.subjects import (
    completed,
    role_of,
    verb_of_owners,
)
from twinwatch.advice.topics import is_adjective
from twinwatch.compare.excerpt import Excerpt, excerpt_in, excerpt_of
from twinwatch.matching.naming import titled
from twinwatch.matching.purpose import Purpose, merged
from twinwatch.model import Copy, Finding
from twinwatch.parsing.columns import FUNCTION, SORT
from twinwatch.parsing.parsed_file import ParsedFile

_MOST_OF = 0.6
"""The share of a function's tokens from which a block does that function's job."""
_MUCH_OF = 0.35
"""The share from which that job is named before the block's own steps."""
_WIDTH = 80
_MINOR = ((), ("call",), ("check",), ("compute",), ("get",))
"""The verbs of steps that add nothing to a name."""
_MEMBERS = 3
_SLIGHT = 0.25
"""Of the size of a class's largest function. Smaller ones are not named."""


@dataclass(frozen=True, slots=True)
class Job:
    purposes: tuple[Purpose, ...]
    """The main one first. None where the source gives no hint."""
    is_from_names: bool = False
    is_partial: bool = False
    """Whether it was read from a part of the code, which may do more."""
    setting: Purpose | None = None
    """What the functions around it are for."""

    def __str__(self) -> str:
        """As many purposes as fit."""
        width = _WIDTH - len(str(self.setting or "")) // 2
        texts = (_together(self.purposes[:count]) for count in range(len(self.purposes), 1, -1))
        return next((text for text in texts if len(text) <= width), _together(self.purposes[:1]))


def _together(purposes: Sequence[Purpose]) -> str:
    """A verb or a subject that neighbours share is said once."""
    if purposes[1:] and not purposes[0].verbs and purposes[1].verbs:
        return f"{purposes[0]} ({_together(purposes[1:])})"
    joined: list[Purpose] = []
    for each in purposes:
        if joined and each.subject == joined[-1].subject and each.verbs and len(joined[-1].verbs) == 1:
            joined[-1] = replace(each, verbs=tuple(dict.fromkeys(joined[-1].verbs + each.verbs)))
        else:
            joined.append(each)
    parts = list(map(str, joined))
    if len({each.verbs for each in joined}) == 1 and joined[0].verbs and not any(" and " in part for part in parts):
        parts[1:] = [" ".join(each.subject) for each in joined[1:]]
    last = ", and " if any(" and " in part for part in parts) else " and "
    return last.join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def job_of(finding: Finding, parsed: Callable[[str], ParsedFile]) -> Job:
    excerpts = [excerpt_of(copy, parsed(copy.path)) for copy in finding.copies[:READ]]
    if all(copy.scope in ("block", "function") for copy in finding.copies):
        return _of_code(excerpts, finding.copies)
    return _of_members(excerpts, finding.copies)


def _of_members(excerpts: Sequence[Excerpt], copies: Sequence[Copy]) -> Job:
    """For classes, files and rows of functions."""
    if all(copy.scope == "class" for copy in copies) and (documented := by_comments(excerpts)):
        return Job((documented,), is_from_names=True)
    rows = sorted(members_of(excerpts), key=lambda row: -min(len(each.tokens) for each in row))
    is_whole = all(copy.scope in ("class", "file") for copy in copies)
    role = role_of(copies) if is_whole and len(rows) > _MEMBERS else None
    rows = [row for row in rows[:_MEMBERS] if len(row[0].tokens) >= _SLIGHT * len(rows[0][0].tokens)]
    jobs = [_of_code(row, [each.copy for each in row]) for row in rows]
    # The largest function speaks first, and a name says more than a guess from the statements of a smaller one.
    mains = [job.purposes[0] for job in jobs if job.purposes and (job is jobs[0] or job.is_from_names)]
    mains.sort(key=lambda purpose: not purpose.verbs or purpose.verbs == ("initialize",))
    steps = [each for job in jobs[:1] for each in job.purposes[1:] if each.verbs not in _MINOR]
    purposes = list(dict.fromkeys([*filter(None, [role]), *mains, *steps]))
    # The largest may be named by a noun of several words.
    is_noun = any(job.is_from_names and len(job.purposes[0].common) > 1 for job in jobs[:1])
    is_named = role or is_noun or any(job.is_from_names and is_job(job.purposes[0]) for job in jobs[:2])
    if rows and not is_named and len((topic := by_members(rows[:2])).subject) > bool(purposes):
        said = [job.purposes[0] for job in jobs if job.is_from_names and not is_job(job.purposes[0])]
        purposes = [topic, *(each for each in purposes if each.verbs not in _MINOR and each not in said)]
    return Job(tuple(purposes[:_MEMBERS] or deeds_of(excerpts)), is_from_names=True, is_partial=True)


def title_of(finding: Finding, job: Job) -> str:
    purpose = f"{job} when {job.setting}" if job.setting else str(job)
    return titled(purpose or None, finding.copies, is_from_names=job.is_from_names or bool(job.setting))


def helper_name(finding: Finding, parsed: Callable[[str], ParsedFile], job: Job | None = None) -> str:
    """A name for the one function that would replace the copies, spelt as their file spells its functions.

    It is empty where the source gives no hint of what the code does.
    """
    file = parsed(finding.copies[0].path)
    job = job or job_of(finding, parsed)
    if not job.purposes or not (words := _name_words(job)):
        return ""
    spelt = (name for span, name in file.names.items() if file.spans[span, SORT] == FUNCTION)
    own, syntax = [name.rpartition("::")[2].strip("_") for name in spelt], file.language.syntax
    snakes, humps = sum("_" in name and name.islower() for name in own), sum(not name.islower() for name in own)
    if snakes > humps or (snakes == humps and syntax.snake_case):
        return "_".join(words)
    # Where a folder is a module, a capital would export it.
    is_capital = 2 * sum(each[:1].isupper() for each in own) > len(own) and not syntax.folder_is_module
    return (words[0].title() if is_capital else words[0]) + "".join(word.title() for word in words[1:])


def _name_words(job: Job) -> list[str]:
    """A noun serves only where it is the functions' own name, and a test in a block is seldom what the block is for."""
    if job.is_from_names:
        main = job.purposes[0] if job.purposes[0].verbs or not job.purposes[0].subject[-1].endswith("ing") else None
    else:
        main = next((each for each in job.purposes if each.verbs not in (("check",), ("report",))), None)
        main = main if main and main.verbs not in ((), ("call",)) else None
    words = main.name_words() if main else []
    return words if len(set(words)) == len(words) > 1 and words[0][0].isalpha() else []


def _of_code(excerpts: Sequence[Excerpt], copies: Sequence[Copy]) -> Job:
    around = [function for each in excerpts if (function := _function_around(each))]
    named = by_names(around, copies) if len(around) == len(excerpts) else None
    share = min(_share(each, excerpts) for each in around) if len(around) == len(excerpts) else 0
    if share >= _MOST_OF and (job := _of_functions(around, named)):
        return replace(job, is_partial=job.is_partial or any(each.copy.scope == "block" for each in excerpts))
    bodies = [each for each in excerpts if each.copy.scope == "function" and each.spans[0] in each.file.names]
    if len(bodies) == 1 and is_job(own := by_names(bodies, [bodies[0].copy])) and own:
        return Job((own,))  # The others hold this function's body.
    if named and is_job(named) and share >= _MUCH_OF:
        return Job((named, *_steps(excerpts, named)), is_from_names=True, is_partial=True)
    deeds = deeds_of(excerpts)
    # A plain name such as `add_params` still says more than minor steps.
    is_act = named and named.verbs and named.subject and "handle" not in named.verbs
    if named and is_act and share >= _MUCH_OF and all(each.verbs in _MINOR for each in deeds):
        return Job((named,), is_from_names=True, is_partial=True)
    is_one_function = len({(each.copy.path, each.copy.symbol) for each in excerpts}) == 1
    is_plain = named and is_job(named) and (named.common or len(named.verbs) == 1) and len(str(named)) <= _WIDTH / 2
    is_said = named and any(each.verbs == named.verbs and set(each.subject) & set(named.subject) for each in deeds)
    setting = named if deeds and is_plain and not is_one_function and not is_said else None
    return Job(tuple(deeds), is_partial=True, setting=setting)


def _of_functions(functions: Sequence[Excerpt], named: Purpose | None) -> Job | None:
    """None where their names and comments say less than their statements may."""
    if named and not named.verbs and named.has_subject:
        named = replace(named, verbs=verb_of_owners(functions))
    if named and is_job(named) and named.is_clear:
        return Job((completed(named, functions[0]),), is_from_names=True, is_partial=not named.common)
    if documented := by_comments(functions):
        return Job((documented,), is_partial=len(functions) == READ)
    own = [by_names([each], [each.copy]) for each in functions]
    distinct = list(dict.fromkeys(completed(name, each) for name, each in zip(own, functions, strict=True) if name))
    if len(distinct) > 1 and all(map(is_job, own)) and not (named and named.common):
        return Job(tuple(distinct[:2]), is_from_names=True, is_partial=len(distinct) > 2)
    # Where all names have too little in common, two of them say more.
    is_bare = named and (is_adjective(named.subject) or (not named.subject and all(each.subject for each in distinct)))
    if is_bare and len(distinct) > 1:
        named = merged(distinct[:2])
    # Of two functions, one that is well named may speak for both, if the other has its words too.
    jobs = (each for each in own if len(own) == 2 and each and each.is_clear and is_job(each))
    clear = (each for each in jobs if all_mention(each.verbs + each.subject, functions))
    if not (lead := placed(named, functions) if named else next(clear, None)):
        return None
    steps = _steps(functions, lead)
    # `saving logic` adds nothing to `saving the policy`.
    is_said = named and not named.subject and any(each.verbs == named.verbs for each in steps)
    return Job(tuple(steps if is_said else [lead, *steps]), is_from_names=True, is_partial=True)


def _steps(excerpts: Sequence[Excerpt], lead: Purpose) -> list[Purpose]:
    """Those that are worth adding to a name. The less it says, the more are."""
    deeds = deeds_of(excerpts, only_main=is_job(lead) or (not lead.verbs and len(lead.common) > 1))
    return [each for each in deeds if each.verbs not in (lead.verbs, *_MINOR)][:2]


def _function_around(excerpt: Excerpt) -> Excerpt | None:
    """The named function that the copy is, or lies in."""
    if excerpt.copy.scope == "function":
        return excerpt if excerpt.spans[0] in excerpt.file.names else None
    words = excerpt.file.function_at(excerpt.words.start)
    function = excerpt_in(excerpt.file, words) if words else None
    is_named = function and function.copy.scope == "function" and function.spans[0] in function.file.names
    return function if function and is_named and excerpt.words.stop <= function.words.stop + 1 else None


def _share(function: Excerpt, excerpts: Sequence[Excerpt]) -> float:
    """How much of it the copies take."""
    inside = (each for each in excerpts if each.file is function.file and each.words.start in function.words)
    return sum(len(each.tokens) for each in inside) / max(1, len(function.tokens))

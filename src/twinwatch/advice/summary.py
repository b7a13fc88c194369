"""The sentences that open an issue: what the code does, how the copies differ, and where the latest came from."""

import re

from twinwatch.advice.comments import doc_of
from twinwatch.advice.evidence import own_words
from twinwatch.advice.phrases import against, can_quote, joined, label, labels, listed, shortened
from twinwatch.advice.title import Job
from twinwatch.advice.unification import Hole, Unified
from twinwatch.matching.purpose import telling_calls
from twinwatch.model import Code, Finding, Origin, Sentence
from twinwatch.parsing.codes import Role

_SORTS = ("call", "operator", "type", "value", "member", "expression")
_MOST = 3
_STATEMENT = 70
"""Characters of a statement that a sentence can quote."""


def summary_of(finding: Finding, unified: Unified, job: Job, *, is_rewritten: bool) -> tuple[Sentence, ...]:
    sentences = (
        _opening(finding, job, is_rewritten),
        _comment(finding, unified),
        _calls(finding, unified),
        *(() if is_rewritten else _differing(finding, unified)),
    )
    return tuple(filter(None, sentences))


def _opening(finding: Finding, job: Job, is_rewritten: bool) -> Sentence:
    who = labels(finding.copies, finding.copies, 3)
    # A word that could be markup is set as code.
    words = [
        part if re.fullmatch(r'[("]?[^\W_]*"?[,)]?|\s', part) else Code(part) for part in re.split(r"(\s)", str(job))
    ]
    article = "the " * bool(job.purposes and not job.purposes[0].verbs)
    link = "that involve" if job.is_partial else "for"
    purpose = (f" {link} {article}", *words) if job.purposes else ()
    if is_rewritten:
        return (
            *who,
            " are similar, but written in different ways.",
            *([f" They involve {article}", *words, "."] * bool(purpose)),
        )
    about = "" if len({copy.lines for copy in finding.copies}) == 1 else "about "
    return (*who, f" repeat {about}{finding.duplicated_lines} lines of code", *purpose, ".")


def _comment(finding: Finding, unified: Unified) -> Sentence:
    for excerpt in unified.excerpts:
        if excerpt.copy.scope in ("function", "class") and (doc := doc_of(excerpt)):
            return ("The comment on ", label(excerpt.copy, finding.copies), " says: ", Code(doc))
    return ()


def _calls(finding: Finding, unified: Unified) -> Sentence:
    first, *others = unified.excerpts
    theirs = [set(each.with_role(Role.CALL)) for each in others]
    shared = [call for call in dict.fromkeys(first.with_role(Role.CALL)) if all(call in each for each in theirs)]
    varying = {text for hole in unified.holes for text in hole.texts}
    telling = set(telling_calls([call for call in shared if call not in varying])[:_MOST])
    if len(telling) < 2 or len(finding.copies) > len(unified.excerpts):
        return ()
    start = "Both use " if len(finding.copies) == 2 else "All use "
    return (start, *listed([Code(call) for call in shared if call in telling]), ".")


def _differing(finding: Finding, unified: Unified) -> list[Sentence]:
    count = len(unified.excerpts)
    who = "They" if count == len(finding.copies) else f"The {count} that are compared below"
    if unified.reads_the_same and unified.is_aligned and not unified.surroundings.differ:
        apart = ["names"] * bool(unified.renames) + ["modifiers"] * bool(unified.holes or unified.annotations)
        if apart:
            return [(f"{who} differ in {' and '.join(apart)}, and their code otherwise reads alike.",)]
        return [(f"{who} read alike, comments and layout aside.",)]
    sentences = [] if unified.is_parallel else _only_in_one(finding, unified)
    details = _in_details(unified)[:_MOST]
    ways = [way for way, _ in details]
    # A list that leaves something out must not read as if it were whole.
    is_whole = unified.is_parallel and sum(count for _, count in details) == len(unified.holes)
    if not sentences and not (is_whole and not unified.annotations):
        ways.append(("other ways that are shown below" if ways else "the ways that are shown below",))
    elif not sentences and unified.renames:
        ways.append(("names",))
    if ways := ways + _in_surroundings(unified)[:1]:
        listing = joined([("in ", *way) for way in ways], "; ", "; and " if len(ways) > 2 else ", and ")
        sentences.append((f"{who} {'also ' * bool(sentences)}differ ", *listing, "."))
    return sentences


def _only_in_one(finding: Finding, unified: Unified) -> list[Sentence]:
    """What a search of the other copies' lines does not find."""
    excerpts, parts = unified.excerpts, list[Sentence]()
    told = " ".join(text for hole in _quotable(unified) for text in hole.texts)
    for number, each in enumerate(excerpts):
        words = [word for word in own_words(each, excerpts[:number] + excerpts[number + 1 :]) if word not in told]
        extras = [extra for extra in unified.extras if extra.holders == {number}]
        text = extras[0].text if len(extras) == 1 and extras[0].is_statement else ""
        if len(text) <= _STATEMENT and any(word in text for word in words):
            words = [text, *(word for word in words if word not in text)]
        if words:
            quoted = listed([Code(word) for word in words[: _MOST if len(excerpts) == 2 else 1]])
            parts.append(("only the copy in ", label(each.copy, finding.copies), " has ", *quoted))
    if not parts:
        return []
    listing = joined(parts, "; ", "; ")
    if len(excerpts) < len(finding.copies):
        return [(f"Of the {len(excerpts)} that are compared below, ", *listing, ".")]
    return [(listing[0].capitalize(), *listing[1:], ".")]


def _in_details(unified: Unified) -> list[tuple[Sentence, int]]:
    """Each with the number of holes that it stands for."""
    ways: list[tuple[Sentence, int]] = []
    for sort in _SORTS:
        count = sum(hole.sort == sort for hole in unified.holes)
        if holes := [hole for hole in _quotable(unified) if hole.sort == sort]:
            start = f"{'an' if sort[0] in 'aeiou' else 'a'} {sort}, " if count == 1 else f"{sort}s, such as "
            ways.append(((start, *against(max(holes, key=lambda hole: len(hole.nodes)).texts)), count))
    return ways


def _quotable(unified: Unified) -> list[Hole]:
    """Parameters are left to the table, as their place in a signature says little."""
    first = unified.excerpts[0]
    holes = (hole for hole in unified.sure_holes if can_quote(hole.texts))
    return [hole for hole in holes if hole.sort == "type" or not all(map(first.in_head, hole.nodes))]


def _in_surroundings(unified: Unified) -> list[Sentence]:
    around = unified.surroundings
    ways: list[Sentence] = []
    if around.marks:
        kind = (
            "their decorators or attributes"
            if around.are_decorators
            else "imports, attributes, directives or embedded text"
        )
        ways.append(against(around.marks) if can_quote(around.marks) else (kind,))
    if around.names:
        ways.append(("how their files define or import ", *listed([Code(name) for name in around.names], _MOST)))
    if around.states:
        ways.append(("that each has its own ", *listed([Code(name) for name in around.states], _MOST)))
    return ways


def history_of(finding: Finding, origin: Origin | None) -> list[Sentence]:
    if origin is None:
        return []
    if len(origin.copies) == len(finding.copies):
        which: Sentence = ("both copies" if len(finding.copies) == 2 else "all copies",)
    else:
        noun = "copy" if len(origin.copies) == 1 else "copies"
        which = (f"the latest {noun}, ", *labels(origin.copies, finding.copies, 3), ",")
    subject = (": ", Code(shortened(origin.subject, 100))) if origin.subject.strip() else ()
    when = f" to commit {origin.commit[:10]} of {origin.day}"
    return [(Code("git blame -w"), " dates ", *which, when, *subject, ".")]

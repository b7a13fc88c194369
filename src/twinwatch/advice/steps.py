"""The refactoring recommendations. The only code in them is a checked patch, or is quoted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from twinwatch.advice.evidence import is_own_line
from twinwatch.advice.homes import home_of
from twinwatch.advice.phrases import against, can_quote, joined, label, labels, listed, shortened
from twinwatch.advice.sharing import Share
from twinwatch.advice.title import helper_name
from twinwatch.advice.unification import Hole, Unified
from twinwatch.compare.excerpt import Excerpt
from twinwatch.identifiers import words_in
from twinwatch.model import Code, Finding, Sentence, Step
from twinwatch.parsing.traits import MACRO_CALL
from twinwatch.refactor.codebase import Codebase
from twinwatch.refactor.fix import Fix, Helper

_HELPERS = 6
_EXAMPLES = 3
_VALUE, _CODE, _TYPE = "pass in ", "let the caller supply the code for ", "find one type, or a type parameter, for "


def patch_steps(fix: Fix) -> list[Step]:
    """What the patch does."""
    steps = [Step(_helper(helper, fix.finding)) for helper in fix.helpers[:_HELPERS]]
    if more := [Code(helper.name) for helper in fix.helpers[_HELPERS:]]:
        steps.append(Step(("Do the same with ", *listed(more), ".")))
    return steps if fix.is_whole else [*steps, Step(("Leave the rest of the copies, which the patch does not merge.",))]


def _helper(helper: Helper, finding: Finding) -> Sentence:
    name, home = Code(helper.name), Code(helper.home)
    if helper.kind == "block":
        return ("Move ", *listed([Code(copy.place) for copy in helper.replaces]), " into ", name, ", in ", home, ".")
    kept = [copy for copy in finding.copies if helper.kind == "twin" and copy.path == helper.home]
    replaced = labels(helper.replaces, [*helper.replaces, *kept])
    if helper.kind == "twin" and not kept:
        return ("Move ", name, " into ", home, ", and use it in place of ", *replaced, ".")
    if helper.kind == "twin":
        return ("Keep ", name, " in ", home, ", and use it in place of the copy in ", *replaced, ".")
    return ("Move the body of ", *replaced, " into ", name, ", in ", home, ".")


def manual_steps(finding: Finding, shares: Sequence[Share], codebase: Codebase) -> list[Step]:
    """What could be shared, where it could live, and what is in the way."""
    if not shares:
        return [Step(("The copies differ at too many places for one function to replace them, or a part of them.",))]
    main = shares[0].unified
    if shares[0].extent == "rewritten":
        return _keep_one(finding)
    home = home_of(finding, main.excerpts, codebase)
    if len(shares) > 1 or shares[0].extent == "member":
        sentences = list(_of_members(finding, shares, home))
    else:
        shared = replace(finding, copies=tuple(main.copies)) if shares[0].extent == "part" else finding
        name = _free(helper_name(shared, codebase.parsed), main.excerpts)
        sentences = [_of_one(finding, shares[0], name, home), _passed([main]), *_obstacles(main)]
    return [Step(sentence) for sentence in sentences if sentence]


def _free(name: str, excerpts: Sequence[Excerpt]) -> str:
    """The name, unless the files have it for something else than the copies."""
    own = {each.name.encode() for each in excerpts if each.copy.scope == "function"}
    own = own if len(own) == 1 else set()
    spellings = re.compile(rb"\b_*%s\b" % "_*".join(words_in(name)).encode(), re.IGNORECASE)
    return name if name and all(own.issuperset(spellings.findall(each.file.text)) for each in excerpts) else ""


def _of_one(finding: Finding, share: Share, name: str, home: Sentence) -> Sentence:
    copies = share.unified.copies
    helper = ("one function, such as ", Code(name)) if name else ("one function",)
    if share.extent == "part":
        places = listed([Code(copy.place) for copy in copies])
        return ("The part that can be shared is ", *places, ". Move it into ", *helper, ", in ", *home, ".")
    if any(copy.scope not in ("function", "block") for copy in copies):
        return ("Merge them into one, in ", *home, ".")
    if all(copy.scope == "block" for copy in copies) or not share.unified.reads_the_same:
        return ("Move the code that they share into ", *helper, ", in ", *home, ", and call it from each copy.")
    if any(copy.scope == "block" for copy in copies):
        function = label(next(copy for copy in copies if copy.scope != "block"), finding.copies)
        return ("Keep one version, such as ", function, ", in ", *home, ", and call it from the other places.")
    return ("Keep one version, in ", *home, ".")


def _of_members(finding: Finding, shares: Sequence[Share], home: Sentence) -> Iterator[Sentence]:
    whole = [share.unified for share in shares if share.extent != "part"]
    same = [each for each in whole if each.reads_the_same and not each.surroundings.marks]
    varying = [each for each in whole if each not in same]
    if same:
        verb = "reads" if len(_names(same)) == 1 else "read"
        where = "each copy" if len(same[0].copies) == len(finding.copies) else "the copies that are compared above"
        yield ("Keep one version of ", *_names(same), f", which {verb} alike in {where}, in ", *home, ".")
    if varying:
        yield ("Merge the versions of ", *_names(varying), *((" there too",) if same else (" in ", *home)), ".")
        yield _passed(varying)
        if apart := [each for each in varying if not each.is_parallel]:
            yield ("Compare the versions of ", *_names(apart), " first, and decide which of their lines all need.")
    for number, share in enumerate(each for each in shares if each.extent == "part"):
        places = listed([Code(copy.place) for copy in share.unified.copies])
        yield ("Move ", *places, " into one function", *((" there",) if whole or number else (", in ", *home)), ".")
    merged = {each.excerpts[0].name for each in whole}
    yield _own_names([name for each in shares for name in each.unified.surroundings.own if name not in merged])


def _names(members: Sequence[Unified]) -> Sentence:
    names = (" / ".join([*dict.fromkeys(e.name or e.copy.place for e in each.excerpts)][:2]) for each in members)
    return listed([Code(name) for name in dict.fromkeys(names)], 8)


def _passed(merged: Sequence[Unified]) -> Sentence:
    """What would become parameters."""
    found = {
        against(hole.texts): (hole, _way_to_pass(each.excerpts[0], hole))
        for each in merged
        for hole in each.sure_holes
        if hole.sort == "type" or not each.excerpts[0].in_head(hole.nodes[0])
        if _can_pass(each.excerpts[0], hole)
    }
    groups = [(start, [hole for hole, way in found.values() if way == start]) for start in (_VALUE, _CODE, _TYPE)]
    parts: list[Sentence] = []
    for start, own in groups:
        examples = [against(hole.texts, " or ") for hole in own[:_EXAMPLES]]
        more = [("more",)] * (len(own) > _EXAMPLES)
        parts += [(start, *joined(examples + more, ", ", ", and "))] if own else []
    return ("Where they differ: ", *joined(parts, "; ", "; "), ".") if parts else ()


def _can_pass(excerpt: Excerpt, hole: Hole) -> bool:
    is_quotable = hole.sort not in ("modifier", "statement") and can_quote(hole.texts)
    return is_quotable and f"goto {hole.texts[0]}" not in excerpt.source()


def _way_to_pass(excerpt: Excerpt, hole: Hole) -> str:
    file = excerpt.file
    if hole.sort == "type":
        # In C the parser takes a macro that opens a loop for the type of a function.
        is_macro = file.language.macros and file.text.startswith((b"(", b" ("), file.tree.end.item(hole.nodes[0]))
        return _CODE if is_macro else _TYPE
    # A caller has none of the variables that the copy's own statements define.
    scopes = file.scopes
    bindings = (use.binding for use in scopes.uses(scopes.subtree(hole.nodes[0])) if use.binding)
    is_inner = any(b.is_variable and b.node in excerpt.nodes and not excerpt.in_head(b.node) for b in bindings)
    return _CODE if is_inner or hole.sort in ("call", "member", "operator") else _VALUE


def _obstacles(unified: Unified) -> Iterator[Sentence]:
    first = unified.excerpts[0]
    own = [each.text for each in unified.extras if each.is_statement and unified.is_aligned]
    if own:
        quoted = listed([Code(shortened(text)) for text in dict.fromkeys(own)], _EXAMPLES)
        yield ("Decide whether every copy needs ", *quoted, " there. What only some need stays with them.")
    told = [hole for hole in unified.sure_holes if _can_pass(first, hole)]
    left = [(first, hole.nodes[0]) for hole in unified.holes if hole not in told and hole.sort != "modifier"]
    left += [(each.excerpt, each.node) for each in unified.extras + unified.unpaired if each.text not in own]
    lines = [(excerpt, excerpt.file.line_of(node)) for excerpt, node in left]
    lines.sort(key=lambda place: place[1] - place[0].copy.start_line)
    if places := [f"{each.copy.path}:{line}" for each, line in lines if is_own_line(each, line, unified.excerpts)]:
        quoted = listed([Code(place) for place in dict.fromkeys(places)][:_EXAMPLES])
        yield ("Settle the other " if own or told else "Settle the ", "lines that differ, starting with ", *quoted, ".")
    if unified.surroundings.are_decorators and all(copy.scope == "function" for copy in unified.copies):
        marks = unified.surroundings.marks
        quoted = against(marks, " and ") if can_quote(marks) else ("each decorator or attribute",)
        yield ("Keep ", *quoted, " with the function that has it now.")
    yield _own_names(unified.surroundings.own)
    if jumps := list(dict.fromkeys(jump for each in unified.excerpts for jump in _jumps(each))):
        words = listed([Code(jump) for jump in jumps])
        yield ("The block leaves the code around it with ", *words, ". Return that outcome, for the caller to act on.")
    if first.copy.scope == "block" and any(each.kind == "defer" for each in first.effects.exits):
        yield ("What ", Code("defer"), " puts off must still run when it does now, and no sooner.")
    outputs = first.effects.outputs if first.copy.scope == "block" else []
    assigned = {use.binding for use in first.effects.writes if not use.in_place} if outputs else set()
    shared = (each for each in outputs if any(use.node not in first.nodes for use in first.file.uses_of(each)))
    if len(names := [Code(each.name) for each in shared if each in assigned and "exposed" not in each.facts]) > 1:
        place = Code(first.copy.place)
        yield (place, " sets ", *listed(names, 5), ", which the code around it uses too, so give those back.")


def _own_names(names: Sequence[str]) -> Sentence:
    quoted = listed([Code(name) for name in dict.fromkeys(names)])
    return ("Each copy has its own ", *quoted, ", which the shared code must be given.") if names else ()


def _jumps(excerpt: Excerpt) -> list[str]:
    file, exits = excerpt.file, excerpt.effects.exits if excerpt.copy.scope == "block" else []
    words = []
    for kind, node in exits:
        # A macro may put its arguments into other code, as `quote!` does.
        if kind in ("await", "defer", "yield") or any(file.bits[up] & MACRO_CALL for up in file.scopes.ancestors(node)):
            continue
        if file.bits[node] & MACRO_CALL:
            words.append("".join(file.source(node).partition("!")[:2]))
        else:
            words.append(file.word(file.words_in(node)[-1 if kind == "try" else 0]).decode(errors="replace"))
    return words


def _keep_one(finding: Finding) -> list[Step]:
    kept = min(finding.copies, key=lambda copy: copy.lines)
    name, others = label(kept, finding.copies), labels((c for c in finding.copies if c != kept), finding.copies)
    return [
        Step(("Compare ", name, " with ", *others, " on the same inputs.")),
        Step(("If they agree, keep ", name, f", the shortest at {kept.lines} lines, and call it from the rest.")),
    ]

"""Finds what would mean something else in another function, class or file."""

import re
from collections.abc import Iterator

from twinwatch.parsing.parsed_file import ParsedFile
from twinwatch.parsing.symbols import is_macro_block
from twinwatch.parsing.words import WordKind
from twinwatch.refactor.codebase import Codebase
from twinwatch.refactor.flow import is_part, leaves
from twinwatch.refactor.refusal import RefusalError, blame, quoted
from twinwatch.refactor.runs import Run

_CONDITIONAL = re.compile(rb"^[ \t]*#[ \t]*(if|el|endif|define|undef|pragma)", re.MULTILINE)
_MACRO_BODY = re.compile(rb"^\w+! \{", re.MULTILINE)
_JUMPING = re.compile(rb"\b(?:return|goto|break|continue)\b")


def require_movable(codebase: Codebase, run: Run) -> None:
    """Whatever its new home."""
    file, marks = run.file, run.file.marks
    broken = (node for node in run.statements if file.tree.nodes[node].has_error)
    _refuse(file, broken, "syntax", "could not be parsed in full")
    if file.language.macros:
        near = (*file.scopes.ancestors(run.nodes.start), *run.nodes)
        loops = (node for node in near if is_macro_block(file.tree, file.bits, node))
        _refuse(file, loops, "syntax", "is a macro whose block could not be parsed as a statement")
    _refuse(file, marks.among("pinned", run.nodes), "tied", "would mean something else in another function")
    _refuse(file, unbound(run, "frame"), "tied", "would mean something else in another function")
    implied = (use.node for use in run.uses if use.binding and use.binding.is_implied and not run.owns(use.binding))
    _refuse(file, implied, "tied", "is a parameter that has no name of its own")
    if _has_directives(file) and (line := _CONDITIONAL.search(file.text, run.bytes.start, run.bytes.stop)):
        inside = next(node for node in reversed(run.statements) if file.tree.start[node] <= line.start())
        raise blame("tied", file, inside, "holds or precedes a line for the preprocessor")
    unread = (node for node in run.statements if file.unread(file.tree.start.item(node), file.tree.end.item(node)))
    _refuse(file, unread, "syntax", "could not be parsed in full")
    if file.unread(run.bytes.start, run.bytes.stop):
        raise RefusalError("syntax", "A line between the copy's statements could not be parsed.")
    _refuse(file, _calls_that_see_caller(codebase, run), "tied", "is told which function calls it")
    if file.scopes.scope_at(run.parent).owner.kind == "class":
        raise blame("class body", file, run.statements[0], "defines a member, which a call cannot do")
    defined = (use for use in run.uses if use.writes and use.binding and not use.binding.is_variable)
    outer = [use.node for use in defined if use.binding and use.binding.scope.kind == "file"]
    _refuse(file, outer + marks.among("exported", run.nodes), "declaration", "is a definition that other files may use")
    function = run.function or 0
    if run.signature.body is not None and any(each.is_error for each in file.tree.nodes[function : run.signature.body]):
        raise RefusalError("syntax", "The head of ", *quoted(file, function), " could not be parsed in full.")
    if run.is_whole:
        around = marks.around("closed", function) if run.rewriting.stays_in_class else None
        if run.has("closed") or around is not None:
            raise RefusalError("tied", "The code cannot be taken out of ", *quoted(file, around or function), ".")
        return
    _require_separable(codebase, run)


def _require_separable(codebase: Codebase, run: Run) -> None:
    file, marks = run.file, run.file.marks
    if not run.rewriting.blocks:
        raise RefusalError("untyped", f"In {file.language.title}, twinwatch merges only whole functions.")
    _refuse(file, (each for each in run.statements if is_part(file, each)), "jump", "is part of a larger statement")
    _refuse(file, (each for each in file.scopes.entries if each in run.nodes), "jump", "is the target of a jump")
    function = file.scopes.subtree(run.function or 0)
    if (
        closed := marks.around("closed", run.parent, 0 if run.rewriting.stays_in_class else function.start)
    ) is not None:
        raise RefusalError("tied", "The code cannot be taken out of ", *quoted(file, closed), ".")
    for node in (*marks.among("whole", function), *marks.among("closed", function)):
        if file.scopes.scope_at(node).owner.node == function.start and (
            marks.has("whole", node) or marks.has("pinned", node)
        ):
            raise RefusalError("tied", *quoted(file, node), " needs its function to stay in one piece.")
    if run.rewriting.typed and not any(each.kind == "return" for each in run.effects.exits):
        thrown = (
            each for each in run.statements if leaves(file, each) and marks.among("throw", file.scopes.subtree(each))
        )
        _refuse(file, thrown, "jump", "never ends, which the compiler could not tell of a call")
    if file.language.macros:
        names = {use.name for use in file.scopes.uses(function) if use.binding and use.binding.is_local}
        unsafe = (node for node in marks.among("callee", run.nodes) if _reaches_out(codebase, file, node, names))
        _refuse(file, unsafe, "tied", "is a macro that may use the function around it")


def _calls_that_see_caller(codebase: Codebase, run: Run) -> Iterator[int]:
    file, pattern = run.file, run.rewriting.sees_caller
    for word in file.between(run.bytes.start, run.bytes.stop) if pattern else ():
        if file.kinds[word] == WordKind.CALL and (name := file.word(word).decode(errors="replace")).isidentifier():
            yield from [file.word_nodes[word]] * any(codebase.search(file.language, name, pattern.format(name=name)))


def unbound(run: Run, capture: str) -> Iterator[int]:
    """The nodes with a mark whose meaning comes from outside the run."""
    marks = run.file.marks
    return (node for node in marks.among(capture, run.nodes) if marks.around("binder", node, run.nodes.start) is None)


def class_ties(run: Run) -> list[int]:
    """What works only inside the run's class."""
    file, inside = run.file, run.file.scopes.subtree(run.owner)
    private = {file.source(node) for node in file.marks.among("private", inside)} if run.owner else set()
    words = file.between(run.bytes.start, run.bytes.stop)
    named = [file.word_nodes[word] for word in words if file.is_accessed(word) and file.word(word).decode() in private]
    return sorted([*file.marks.among("member", run.nodes), *named])


def macro_bodies(codebase: Codebase, file: ParsedFile, name: str) -> list[tuple[bytes, bytes]]:
    """The parameters and the text of each of the project's macros of that name."""
    pattern = rf"^[ \t]*#[ \t]*define[ \t]+{re.escape(name)}\b(\([^)]*\))?((?:.*\\\n)*.*)"
    return [(match[1] or b"", match[2]) for _, match in codebase.search(file.language, name, pattern)]


def _reaches_out(codebase: Codebase, file: ParsedFile, node: int, variables: set[str]) -> bool:
    pending, seen = [file.source(node)], set[str]()
    while pending and len(seen) < 30:
        seen.add(name := pending.pop())
        bodies = macro_bodies(codebase, file, name)
        if not bodies and name.isupper() and len(seen) == 1:
            return True
        for parameters, body in bodies:
            words = set(re.findall(r"(?<![\w.>])\w+", body.decode(errors="replace")))
            assigns = parameters and re.search(rb"[^=!<>]=[^=]|\+\+|--|&\s*\(?\w", body)
            if _JUMPING.search(body) or assigns or (words & variables) - set(re.findall(r"\w+", parameters.decode())):
                return True
            pending += sorted({each.decode() for each in re.findall(rb"(\w+)\s*\(", body)} - seen)
    return bool(pending)


def _has_directives(file: ParsedFile) -> bool:
    return file.language.preprocessed or bool(file.language.respell)


def require_same_conditions(file: ParsedFile, one: int, other: int) -> None:
    """That the same `#if` lines and macros hold at two bytes."""
    depth = int(file.language.code_in_macros and bool(_MACRO_BODY.search(file.text, min(one, other), max(one, other))))
    for line in _CONDITIONAL.finditer(file.text, *sorted((one, other))) if _has_directives(file) else ():
        depth += (line[1] == b"if") - (line[1] == b"endif")
        if depth < 0 or (line[1] == b"el" and not depth) or line[1] == b"undef":
            depth = 1
            break
    if depth:
        raise RefusalError("no home", "The copies stand under different conditions for being compiled.")


def _refuse(file: ParsedFile, nodes: Iterator[int] | list[int], cause: str, why: str) -> None:
    for node in nodes:
        raise blame(cause, file, node, why)

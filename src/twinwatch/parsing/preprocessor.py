"""Takes `#if` lines out of the grammar's way, as they may cut across any syntax."""

import re
from dataclasses import dataclass, field

from twinwatch.parsing.source import blanked

_CONDITIONAL = re.compile(
    rb"^[ \t]*#[ \t]*(if|el|endif)(?:n?def|if(?:n?def)?|se)?\b((?:[^\n\\/]+|\\\n?|/\*(?s:.*?)\*/|/)*+)", re.MULTILINE
)
_NEVER = re.compile(rb"\s*(?:0|false)\s*(?:/[/*]|$)")


_FOR_TESTS = re.compile(
    rb"\s*if(?:def\s+|\s+defined\s*\(?\s*|\s+)(?:\w+_)?(?:UNIT|SELF)?TESTS?(?:_MAIN)?\s*\)?\s*(?:/[/*]|$)"
)


@dataclass(slots=True)
class _Conditional:
    start: int
    never: bool
    for_tests: bool
    branches: list[tuple[int, int]] = field(default_factory=list)


def without_conditionals(text: bytes) -> tuple[bytes, list[tuple[int, int]]]:
    """The text to parse, and the byte ranges that are compiled only for tests.

    It keeps every branch where each is whole code. Where the branches open brackets, it keeps the first.
    """
    tests = []
    code = bytearray(text)
    pending: list[_Conditional] = []
    for line in _CONDITIONAL.finditer(text):
        code[line.start() : line.end()] = blanked(line[0])
        if line[1] == b"if":
            for_tests = bool(_FOR_TESTS.match(line[0].partition(b"#")[2]))
            pending.append(_Conditional(line.end(), bool(_NEVER.match(line[2])), for_tests))
        elif pending:
            pending[-1].branches.append((pending[-1].start, line.start()))
            pending[-1].start = line.end()
            if line[1] == b"endif":
                tests += pending[-1].branches[: int(pending[-1].for_tests)]
                for start, end in _unwanted(pending.pop(), code):
                    code[start:end] = blanked(bytes(code[start:end]))
    return bytes(code), tests


def _unwanted(conditional: _Conditional, code: bytearray) -> list[tuple[int, int]]:
    dead = conditional.branches[: int(conditional.never)]
    live = conditional.branches[len(dead) :]
    if len(live) > 1 and not all(_is_whole(code[start:end].strip()) for start, end in live):
        return dead + live[1:]
    return dead


def _is_whole(branch: bytearray) -> bool:
    balanced = branch.count(b"{") == branch.count(b"}") and branch.count(b"(") == branch.count(b")")
    # A branch that ends in `)` is a function's head or an `if` whose body follows the `#endif`.
    return balanced and not (branch.endswith(b")") and b"#" not in branch)

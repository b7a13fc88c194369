"""Takes `#if` lines out of the grammar's way, as they may cut across any syntax."""

import re
from dataclasses import dataclass, field

from twinwatch.parsing.source import blanked

_CONDITIONAL = re.compile(
    rb"^[ \t]*#[ \t]*(if|el|endif)(?:n?def|if(?:n?def)?|se)?\b((?:[^\n\\/]+|\\\n?|/\*(?s:.*?)\*/|/)*+)", re.MULTILINE
)
_NEVER = re.compile(rb"\s*(?:0|false)\s*(?:/[/*]|$)")


@dataclass(slots=True)
class _Conditional:
    start: int
    never: bool
    branches: list[tuple[int, int]] = field(default_factory=list)


def without_conditionals(text: bytes) -> bytes:
    """Keep every branch where each is whole code; where the branches open brackets, keep the first."""
    code = bytearray(text)
    pending: list[_Conditional] = []
    for line in _CONDITIONAL.finditer(text):
        code[line.start() : line.end()] = blanked(line[0])
        if line[1] == b"if":
            pending.append(_Conditional(line.end(), never=bool(_NEVER.match(line[2]))))
        elif pending:
            pending[-1].branches.append((pending[-1].start, line.start()))
            pending[-1].start = line.end()
            if line[1] == b"endif":
                for start, end in _unwanted(pending.pop(), code):
                    code[start:end] = blanked(bytes(code[start:end]))
    return bytes(code)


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

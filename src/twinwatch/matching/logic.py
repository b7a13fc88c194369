"""Measures how much logic a piece of code holds, as opposed to data, declarations and repetition."""

import re
from functools import lru_cache
from typing import NamedTuple

from twinwatch.parsing.codes import LITERAL, MEMBER, NAME, ROLE_SHIFT, Role, keyword


def _tokens(first: Role, last: Role) -> str:
    return f"[{chr(first << ROLE_SHIFT)}-{chr(((last + 1) << ROLE_SHIFT) - 1)}]"


def _word(role: Role, word: str) -> str:
    return chr(keyword(role, word))


def _any(role: Role, words: str) -> str:
    return f"[{''.join(re.escape(_word(role, word)) for word in words.split())}]"


_NAME, _LITERAL = chr(NAME), chr(LITERAL)
_GUARD = re.compile(
    f"{_any(Role.CONTROL, 'if')}(?:{_NAME}{_any(Role.OPERATOR, '!=')}[{_LITERAL}{_NAME}]|{_NAME})"
    f"{_any(Role.SYNTAX, 'return goto')}"
)
_ASSIGNMENT = re.compile(f"{_NAME}{{1,2}}{_any(Role.SYNTAX, '= :=')}")
_MEMBER = re.compile(_tokens(Role.MEMBER, Role.MEMBER))
_CONTROL = re.compile(_tokens(Role.CONTROL, Role.CONTROL))
_CALL = re.compile(_tokens(Role.CALL, Role.CALL))
_OPERATION = re.compile(f"({_tokens(Role.CONTROL, Role.OPERATOR)})(?=(.{{0,3}}))", re.DOTALL)
"""A decision or an operator, told from others of its kind by the tokens after it."""


class Logic(NamedTuple):
    tokens: int
    decisions: int
    """Branches, loops and handlers."""
    calls: int
    """Distinct called names."""
    actions: int
    """Every decision, operation and call."""
    steps: int
    """The same, with each that recurs counted once. A table of cases or a row of null checks has few."""


@lru_cache(maxsize=20_000)
def logic_of(shape: str) -> Logic:
    called = _CALL.findall(shape)
    calls = len(set(called))
    operations = _OPERATION.findall(without_members(shape))
    actions = len(called) + len(operations)
    return Logic(len(shape), len(_CONTROL.findall(shape)), calls, actions, calls + len(set(operations)))


def without_members(shape: str) -> str:
    return _MEMBER.sub(chr(MEMBER), shape)


def without_guards(shape: str) -> tuple[str, int]:
    """The shape without the tests that only pass an error on, and how many there were."""
    return _GUARD.subn("", shape)


def assigned(shape: str) -> list[int]:
    """The places of the names that are given a value."""
    return [place for found in _ASSIGNMENT.finditer(shape) for place in range(found.start(), found.end() - 1)]


def defers(shape: str) -> bool:
    return _word(Role.CONTROL, "defer") in shape


def is_plain(logic: Logic) -> bool:
    """Whether it is no more than an accessor, a delegation or a constructor that assigns fields."""
    return logic.steps < 3 or (logic.decisions == 0 and logic.steps < 4)

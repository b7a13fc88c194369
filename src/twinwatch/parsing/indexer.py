"""Builds the index of one file."""

import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from twinwatch.errors import UnreadableError
from twinwatch.parsing import codes
from twinwatch.parsing.bodies import bodies_of
from twinwatch.parsing.codes import ROLE_SHIFT, Hashes, Role
from twinwatch.parsing.columns import END, SORT, START
from twinwatch.parsing.directives import INLINE_TEST, RANKED_LOW
from twinwatch.parsing.index import SEED_TOKENS, FileIndex, Ints, Notes
from twinwatch.parsing.jobs import job_keys
from twinwatch.parsing.source import as_utf8, looks_generated
from twinwatch.parsing.syntax import Syntax, read_syntax

_SAMPLING = 8
"""Every statement starts a seed, and so does one in this many other tokens, for the sake of long statements."""


@dataclass(frozen=True, slots=True)
class Choices:
    """The settings that change what a file's index holds."""

    tests: bool = False
    generated: bool = False


def index_file(path: str, data: bytes, choices: Choices) -> FileIndex:
    try:
        if not choices.generated and (reason := looks_generated(as_utf8(data))):
            return FileIndex.skipping(reason)
        return index_syntax(read_syntax(path, data), choices)
    except UnreadableError as error:
        return FileIndex.skipping(str(error))


def index_syntax(syntax: Syntax, choices: Choices) -> FileIndex:
    tokens, spans = syntax.tokens, syntax.spans
    marks = [mark for mark in syntax.marks if not (choices.tests and mark.reason == INLINE_TEST)]
    ignored = [mark for mark in marks if mark.reason not in RANKED_LOW]
    bodies = bodies_of(syntax, ignored)
    start, end = spans[bodies[:, 0], START].astype(np.int64), spans[bodies[:, 1], END].astype(np.int64)
    family = np.uint64(zlib.crc32(syntax.language.family.encode()) * 0x100000001)
    words = (tokens.text >> np.uint64(48)).astype(np.uint16) & np.uint16(0xFFFE) | tokens.proper

    seeds = _seeds(syntax, start, end, family)
    keys = job_keys(tokens.code, start, end)
    table = np.column_stack(
        [
            bodies,
            start,
            end,
            (codes.range_hashes(_with_bounds(syntax, start, end), start, end) ^ family).view(np.int64),
            codes.range_hashes(words, start, end).view(np.int64),
            np.where(keys != 0, keys ^ family.view(np.int64), 0),
            np.searchsorted(seeds[:, 1], end) - np.searchsorted(seeds[:, 1], start),
        ]
    )
    notes = Notes(
        names=syntax.names,
        calls=_calls(syntax, words),
        ignored=list(ignored),
        ranked_low=[mark for mark in marks if mark.reason in RANKED_LOW],
    )
    return FileIndex.of(syntax.language.name, syntax.code_lines, tokens.code, words, spans, table, seeds, notes)


def _with_bounds(syntax: Syntax, start: Ints, end: Ints) -> Hashes:
    """Each token's code, mixed with the spans that start at it inside a body."""
    spans = syntax.spans
    values = syntax.tokens.code.astype(np.uint64)
    if len(start):
        body = np.maximum(np.searchsorted(start, spans[:, START], "right") - 1, 0)
        inside = spans[(spans[:, START] >= start[body]) & (spans[:, END] <= end[body])]
        bounds = (inside[:, END] - inside[:, START]).astype(np.uint64) << np.uint64(2) | inside[:, SORT].astype("u8")
        np.add.at(values, inside[:, START], codes.mix(bounds))
    return values


def _seeds(syntax: Syntax, start: Ints, end: Ints, family: np.uint64) -> NDArray[np.uint32]:
    """The hash and the first token of each seed."""
    code = syntax.tokens.code
    roomy = end - start >= SEED_TOKENS
    edges = np.bincount(start[roomy], minlength=len(code) + 1)
    edges -= np.bincount(end[roomy] - SEED_TOKENS + 1, minlength=len(code) + 1)
    position = np.flatnonzero(edges.cumsum())
    hashes = (codes.range_hashes(codes.coarse(code), position, position + SEED_TOKENS) ^ family) >> np.uint64(32)
    starts_span = np.zeros(len(code), np.bool_)
    starts_span[syntax.spans[:, START]] = True
    chosen = starts_span[position] | (hashes % np.uint64(_SAMPLING) == 0)
    return np.column_stack([hashes[chosen].astype(np.uint32), position[chosen].astype(np.uint32)])


def _calls(syntax: Syntax, words: NDArray[np.uint16]) -> dict[int, str]:
    tokens, tree = syntax.tokens, syntax.tree
    calls = np.flatnonzero((tokens.code >> ROLE_SHIFT == Role.CALL) & (tokens.code != codes.LOCAL_CALL))
    nodes = tokens.node[calls]
    places = dict(zip(words[calls].tolist(), zip(tree.start[nodes].tolist(), tree.end[nodes].tolist())))  # noqa: B905
    return {word: syntax.text[start:end][:60].decode(errors="replace") for word, (start, end) in places.items()}

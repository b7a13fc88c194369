"""Builds the index of one file."""

import zlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from twinwatch.errors import UnreadableError
from twinwatch.languages import language_of
from twinwatch.parsing import codes
from twinwatch.parsing.bodies import bodies_of
from twinwatch.parsing.codes import ROLE_SHIFT, Codes, Hashes, Role
from twinwatch.parsing.columns import (
    DIGEST,
    END,
    FIRST_CODE_LINE,
    FIRST_SPAN,
    LAST_CODE_LINE,
    NEXT,
    PARENT,
    SORT,
    START,
)
from twinwatch.parsing.directives import INLINE_TEST, RANKED_LOW
from twinwatch.parsing.file_index import Choices, FileIndex, Ints, Notes
from twinwatch.parsing.minhash import minhash_keys
from twinwatch.parsing.roles import role_query
from twinwatch.parsing.seeds import seeds_of
from twinwatch.parsing.source import as_utf8, licence_of
from twinwatch.parsing.tables import SourceTree, Tables, source_tree, tabulate
from twinwatch.parsing.traits import traits_of


def prepare(paths: Iterable[str]) -> None:
    """Load the grammars of these files, so that workers forked afterwards share them."""
    for language in filter(None, set(map(language_of, paths))):
        traits_of(language)
        role_query(language)


def index_file(path: str, data: bytes, choices: Choices) -> FileIndex:
    return index_batch([(path, data, choices)])[path]


def index_batch(sources: Sequence[tuple[str, bytes, Choices]]) -> dict[str, FileIndex]:
    """The index of each file, which is the same whatever files it is read with."""
    indexes: dict[str, FileIndex] = {}
    together: dict[object, dict[str, SourceTree]] = defaultdict(dict)
    chosen = {path: choices for path, _, choices in sources}
    for path, data, choices in sources:
        try:
            parsed = source_tree(path, as_utf8(data), choices)
        except UnreadableError as error:
            indexes[path] = FileIndex.skipping(str(error))
        else:
            together[(parsed.language, parsed.parsed_as) if len(sources) > 1 and parsed.is_plain else path][path] = (
                parsed
            )
    pending = list(together.values())
    while pending:
        files = pending.pop()
        first = next(iter(files))
        try:
            indexes.update(zip(files, _indexes(tabulate(list(files.values())), chosen[first]), strict=True))
        except UnreadableError as error:
            indexes[first] = FileIndex.skipping(str(error))
            pending += [{path: parsed} for path, parsed in files.items()] if len(files) > 1 else []
    return indexes


def index_tables(tables: Tables, choices: Choices) -> FileIndex:
    return _indexes(tables, choices)[0]


def _indexes(tables: Tables, choices: Choices) -> list[FileIndex]:
    tokens, spans = tables.tokens, tables.spans
    marks = [mark for mark in tables.marks if not (choices.tests and mark.reason == INLINE_TEST)]
    ignored = [mark for mark in marks if mark.reason not in RANKED_LOW]
    ranked_low = [mark for mark in marks if mark.reason in RANKED_LOW]
    words = (tokens.text >> np.uint64(48)).astype(np.uint16) & np.uint16(0xFFFE) | tokens.proper
    bodies, seeds = _bodies_and_seeds(tables, bodies_of(tables, ignored), words)

    # Where each file starts in each table. One more row closes the last file.
    roots = np.append(np.flatnonzero(tables.tree.is_root), len(tables.bits))
    token, span = np.searchsorted(tokens.node, roots), np.searchsorted(tables.span_nodes, roots)
    line = np.append(np.searchsorted(tables.line_starts, tables.offsets), len(tables.line_starts))
    body, seed = np.searchsorted(bodies[:, FIRST_SPAN], span), np.searchsorted(seeds[:, 1], token)
    code_line = tables.code_lines[line]

    byte = np.append(tables.offsets, len(tables.text))
    spans = spans - _origins([token, token, span, span, 0, line, line, code_line, code_line, 0, byte, byte], span)
    spans[:, [PARENT, NEXT]] = np.maximum(spans[:, [PARENT, NEXT]], -1)
    bodies[:, :DIGEST] -= _origins([span, span, span, token, token], body)
    seeds -= _origins([0, token], seed).astype(np.uint32)
    names: list[dict[int, str]] = [{} for _ in tables.offsets]
    firsts = span.tolist()
    for named, name in tables.names.items():
        owner = bisect_right(firsts, named) - 1
        names[owner][named - firsts[owner]] = name

    indexes, starts = [], byte.tolist()
    calls = _calls(tables, words, token)
    for number, (first, end) in enumerate(pairwise(np.column_stack([token, span, body, seed, code_line]).tolist())):
        own, own_spans, own_bodies, own_seeds, lines = map(slice, first, end)
        notes = Notes(names[number], calls[number], list(ignored), list(ranked_low))
        columns = tokens.code[own], words[own], spans[own_spans], bodies[own_bodies], seeds[own_seeds]
        licence = licence_of(tables.text[starts[number] : starts[number + 1]])
        indexes.append(FileIndex.of(tables.language.name, lines.stop - lines.start, *columns, notes, licence))
    return indexes


def _origins(columns: Sequence[Ints | int], bounds: Ints) -> NDArray[np.int32]:
    """What to subtract from each row of a table, so that it counts from the start of its own file."""
    origins = np.zeros((len(bounds), len(columns)), np.int32)
    for number, column in enumerate(columns):
        origins[:, number] = column
    return np.repeat(origins[:-1], np.diff(bounds), axis=0)


def _bodies_and_seeds(tables: Tables, bodies: Ints, words: Codes) -> tuple[Ints, NDArray[np.uint32]]:
    """The table of bodies, and their seeds."""
    start, end = tables.spans[bodies[:, 0], START].astype(np.int64), tables.spans[bodies[:, 1], END].astype(np.int64)
    family = np.uint64(zlib.crc32(tables.language.family.encode()) * 0x100000001)
    seeds = seeds_of(tables.tokens.code, tables.spans, start, end, family)
    lines = tables.spans[bodies[:, 1], LAST_CODE_LINE] - tables.spans[bodies[:, 0], FIRST_CODE_LINE]
    keys = minhash_keys(tables.tokens.code, start, end)
    columns = [
        bodies,
        start,
        end,
        (codes.range_hashes(_with_bounds(tables, start, end), start, end) ^ family).view(np.int64),
        codes.range_hashes(words, start, end).view(np.int64) ^ lines,
        (codes.range_hashes(codes.skeleton(tables.tokens.code), start, end) ^ family).view(np.int64),
        np.where(keys != 0, keys ^ family.view(np.int64), 0),
        np.searchsorted(seeds[:, 1], end) - np.searchsorted(seeds[:, 1], start),
    ]
    return np.column_stack(columns), seeds


def _with_bounds(tables: Tables, start: Ints, end: Ints) -> Hashes:
    """Each token's code, mixed with the spans that start at it inside a body."""
    spans = tables.spans
    values = tables.tokens.code.astype(np.uint64)
    if len(start):
        body = np.maximum(np.searchsorted(start, spans[:, START], "right") - 1, 0)
        inside = spans[(spans[:, START] >= start[body]) & (spans[:, END] <= end[body])]
        bounds = (inside[:, END] - inside[:, START]).astype(np.uint64) << np.uint64(2) | inside[:, SORT].astype("u8")
        np.add.at(values, inside[:, START], codes.mix(bounds))
    return values


def _calls(tables: Tables, words: Codes, bounds: Ints) -> list[dict[int, str]]:
    """For each file, the names that it calls."""
    tokens, tree, text = tables.tokens, tables.tree, tables.text
    calls = np.flatnonzero((tokens.code >> ROLE_SHIFT == Role.CALL) & (tokens.code != codes.LOCAL_CALL))
    keys, first = np.unique((np.searchsorted(bounds, calls, "right") - 1) << 16 | words[calls], return_index=True)
    nodes = tokens.node[calls[first]]
    found: list[dict[int, str]] = [{} for _ in tables.offsets]
    for key, start, end in zip(keys.tolist(), tree.start[nodes].tolist(), tree.end[nodes].tolist(), strict=True):
        found[key >> 16][key & 0xFFFF] = text[start : min(end, start + 60)].decode(errors="replace")
    return found

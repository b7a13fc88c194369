"""Chooses the code that is compared: outermost functions, and runs of statements outside them."""

import numpy as np
from numpy.typing import NDArray

from twinwatch.parsing import codes
from twinwatch.parsing import traits as t
from twinwatch.parsing.columns import (
    CLASS,
    END,
    FIRST_LINE,
    FUNCTION,
    LAST_LINE,
    NEXT,
    PARENT,
    SORT,
    START,
)
from twinwatch.parsing.directives import Mark
from twinwatch.parsing.file_index import MIN_TOKENS, Flags, Ints
from twinwatch.parsing.tables import Tables

_SMALL_CLOSURE = 30
"""Tokens up to which a closure is part of the top-level statement around it, not a function of its own."""
_GUARDED_IMPORT = 30
"""Tokens for each import up to which a top-level statement does nothing but import."""


def bodies_of(tables: Tables, ignored: list[Mark]) -> Ints:
    """The first and last outermost span of each body, and the end of its spans."""
    spans = tables.spans
    after = np.searchsorted(tables.span_nodes, tables.tree.after[tables.span_nodes])
    touched = np.zeros(len(spans), np.bool_)
    for mark in ignored:
        touched |= (spans[:, FIRST_LINE] <= mark.last_line) & (spans[:, LAST_LINE] >= mark.first_line)
    function = spans[:, SORT] == FUNCTION
    whole = function & ~touched
    loose = _loose_statements(tables, after) & ~touched & ~function if tables.language.scripts or ignored else whole
    eligible = whole | loose

    # Only spans outside every body are visited, so this loop is short.
    found, span = [], 0
    following, is_loose = spans[:, NEXT], loose & ~function
    for first in np.flatnonzero(eligible).tolist():
        if first < span:
            continue
        last = first
        while is_loose[first] and following[last] >= 0 and is_loose[following[last]]:
            last = following.item(last)
        span = after.item(last)
        found.append((first, last, span))
    bodies = np.array(found, np.int64).reshape(-1, 3)
    kept: Ints = bodies[spans[bodies[:, 1], END] - spans[bodies[:, 0], START] >= MIN_TOKENS]
    return kept


def _loose_statements(tables: Tables, after: Ints) -> Flags:
    """Statements that do something, as opposed to holding definitions or imports."""
    spans, tree, nodes = tables.spans, tables.tree, tables.span_nodes
    index = np.arange(len(spans))
    size = spans[:, END] - spans[:, START]
    function, is_class = spans[:, SORT] == FUNCTION, spans[:, SORT] == CLASS
    definition = is_class | (function & (size > _SMALL_CLOSURE))
    definition[[span for span in tables.names if function[span]]] = True
    in_function = np.maximum.accumulate(np.where(function, after, 0)) > index
    in_class = np.maximum.accumulate(np.where(is_class, after, 0)) > index

    imports = _between(tables.bits & t.IMPORT != 0, nodes, tree.after[nodes])
    if tables.language.import_calls:
        loaders = codes.word_hashes(tables.language.import_calls.split())
        imports += _between((tables.tokens.text[:, None] == loaders).any(axis=1), spans[:, START], spans[:, END])
    importing = size <= imports * _GUARDED_IMPORT
    in_import = np.maximum.accumulate(np.where(importing & ~definition, after, 0)) > index
    top_level = ~in_class & ~in_import & (_between(definition, index, after) == 0) & tables.language.scripts
    loose: Flags = (top_level | in_function) & ~is_class & ((spans[:, PARENT] >= 0) | top_level)
    return loose


def _between(flags: Flags, start: NDArray[np.integer], end: NDArray[np.integer]) -> Ints:
    at = np.flatnonzero(flags)
    counts: Ints = at.searchsorted(end) - at.searchsorted(start)
    return counts

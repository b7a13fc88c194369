"""Reduces a syntax tree to the tokens that carry its logic.

Locals, types and literals are abstracted. Called names and members stay, as anchors: they tell a renamed copy
from code that only has the same shape.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from twinwatch.languages import Language
from twinwatch.parsing import codes
from twinwatch.parsing import traits as t
from twinwatch.parsing.codes import ROLE_SHIFT, Codes, Hashes, Role
from twinwatch.parsing.file_index import Flags, Ints
from twinwatch.parsing.grammars import FlatTree


@dataclass(frozen=True, slots=True)
class Leaves:
    """Every piece of code as written, with brackets and annotations, but without comments and imports."""

    node: Ints
    text: Hashes
    speaks: Flags
    """Whether it can become a token."""


@dataclass(frozen=True, slots=True)
class Tokens:
    node: Ints
    code: Codes
    text: Hashes
    proper: Flags
    """Whether it names a type or a constant, which renaming a local would not change."""
    bare_call: Flags


def leaves_of(tree: FlatTree, bits: Ints, source: NDArray[np.uint8]) -> Leaves:
    node, speaks = _leaf_nodes(tree, bits, source)
    return Leaves(node, codes.range_hashes(source, tree.start[node], tree.end[node]), speaks)


def _leaf_nodes(tree: FlatTree, bits: Ints, source: NDArray[np.uint8]) -> tuple[Ints, Flags]:
    atom = bits & t.ATOM != 0
    inside_atom = atom[tree.parent] & (bits & t.HOLE == 0)
    unseen = tree.under((bits & t.UNSEEN != 0) | inside_atom | docstrings(tree, bits))
    for prose in np.flatnonzero(bits & t.PROSE).tolist():
        unseen[prose] |= source[tree.start[prose] : tree.end[prose]].tobytes().isspace()
    is_leaf = tree.after == np.arange(1, len(bits) + 1)
    node = np.flatnonzero((atom | is_leaf) & ~unseen & (tree.end > tree.start) & ~tree.is_root)
    after_first_child = (bits & t.CAST != 0)[tree.parent] & (tree.parent != np.arange(-1, len(bits) - 1))
    macro_bang = (bits & t.MACRO_CALL != 0)[tree.parent] & (bits & t.BANG != 0)
    silent = tree.under((bits & t.SILENT != 0) | after_first_child | macro_bang)
    return node, ~silent[node]


def docstrings(tree: FlatTree, bits: Ints) -> Flags:
    found = np.zeros(len(bits), np.bool_)
    statement = np.flatnonzero(bits[:-1] & t.EXPRESSION_STATEMENT)
    alone = tree.after[statement] - tree.after[statement + 1] <= 1
    found[statement[alone & (bits[statement + 1] & t.LITERAL != 0)]] = True
    return found


def tokens_of(tree: FlatTree, bits: Ints, leaves: Leaves, source: NDArray[np.uint8], language: Language) -> Tokens:
    node, text = leaves.node[leaves.speaks], leaves.text[leaves.speaks]
    own, above = bits[node], bits[tree.parent[node]]
    capital = (source[tree.start[node]] - np.uint8(65)) < 26
    name = (own & t.NAME != 0) & (own & t.VARIABLE == 0)
    accessed = np.roll(own & t.ACCESS != 0, 1)
    tag = name & (above & t.TAG != 0)
    # An argument list belongs to the token before it. Python's `f((x for x in y))` gives the `(`, which is no name.
    call = name & (
        _marked(tree, node, bits & t.ARGUMENTS, -1) | (accessed & language.members_are_calls) | (tag & capital)
    )
    if (callees := bits & t.CALLEE).any():
        call |= name & _marked(tree, node, callees, 0)
    layout = own & t.LAYOUT != 0
    call &= ~layout
    keyed = _marked(tree, node, bits & t.KEYED, 0) | layout
    member = name & ~call & (own & t.TYPE == 0) & (accessed | tag | keyed | (own & t.MEMBER != 0))

    table = t.traits_of(language)
    idle = (own & t.AMBIGUOUS != 0) & (above & t.OPERATION == 0)
    code = np.where(idle, table.plain_code[tree.kind[node]], table.code[tree.kind[node]])
    for token in np.flatnonzero(own & t.KEYWORD).tolist():
        word = t.word_traits(language, source[tree.start[node[token]] : tree.end[node[token]]].tobytes())
        code[token] = word.plain_code if idle[token] else word.code
    code[own & t.NAME != 0] = codes.NAME
    code[own & t.LITERAL != 0] = codes.LITERAL
    anchor = codes.anchor_bits(text)
    code[member] = anchor[member] | np.uint16(Role.MEMBER << ROLE_SHIFT)
    code[call] = anchor[call] | np.uint16(Role.CALL << ROLE_SHIFT)

    kept = (own & t.MUTE == 0) & ~(idle & (above & t.TAG != 0))
    proper = capital | (own & t.TYPE != 0)
    return Tokens(node[kept], code[kept], text[kept], proper[kept], (call & ~accessed & ~proper)[kept])


def _marked(tree: FlatTree, node: Ints, markers: Ints, offset: int) -> Flags:
    """The token at `offset` from the first token of each marker node, if it lies under the marker's parent."""
    marker = np.flatnonzero(markers)
    first, end = np.searchsorted(node, marker), np.searchsorted(node, tree.after[marker])
    # A marker in a decorator has no tokens, and must not mark those of the code around it.
    inside = (first < end) & (first + offset >= np.searchsorted(node, tree.parent[marker]))
    marked = np.zeros(len(node), np.bool_)
    marked[first[inside] + offset] = True
    return marked


def abstract_local_calls(tokens: Tokens, function_starts: Ints) -> None:
    """Treat `f()` as a local wherever the same function also uses `f` as a plain name."""
    calls = np.flatnonzero(tokens.bare_call)
    names = np.flatnonzero(tokens.code == codes.NAME)
    if not len(calls) or not len(names):
        return
    scope = np.bincount(function_starts, minlength=len(tokens.code) + 1).cumsum()[: len(tokens.code)]
    scoped = tokens.text + scope.astype(np.uint64)
    known = np.sort(scoped[names])
    nearest = known[np.minimum(np.searchsorted(known, scoped[calls]), len(known) - 1)]
    tokens.code[calls[(nearest == scoped[calls]) & (tokens.code[calls] != codes.NAME)]] = codes.LOCAL_CALL

"""Loads grammars, and flattens syntax trees into arrays so that NumPy can do the rest."""

from dataclasses import dataclass
from functools import cache
from importlib import import_module
from operator import attrgetter

import numpy as np
import tree_sitter

from twinwatch.errors import UnreadableError
from twinwatch.parsing.index import Flags, Ints
from twinwatch.parsing.languages import Language

MAX_DEPTH = 1500
"""Hand-written chains of `else if` or `+` stay well below this."""


@cache
def grammar(language: Language) -> tree_sitter.Language:
    module, function = language.grammar.split(":")
    return tree_sitter.Language(getattr(import_module(module), function)())


def parse(language: Language, code: bytes) -> tree_sitter.Tree:
    return tree_sitter.Parser(grammar(language)).parse(code)


@dataclass(frozen=True, slots=True)
class FlatTree:
    """Every node in pre-order. The subtree of node `i` is `i` up to `after[i]`; the root is its own parent."""

    nodes: list[tree_sitter.Node]
    kind: Ints
    start: Ints
    end: Ints
    after: Ints
    parent: Ints

    def under(self, roots: Flags) -> Flags:
        """The nodes that are among `roots` or inside one of them."""
        reach = np.maximum.accumulate(np.where(roots, self.after, 0))
        return reach > np.arange(len(reach))


def flatten(tree: tree_sitter.Tree, kind_count: int) -> FlatTree:
    """Error nodes get the kind `kind_count`."""
    nodes = _preorder(tree)
    kind, start, end, size = (
        np.fromiter(map(attrgetter(name), nodes), np.int64, len(nodes))
        for name in ("kind_id", "start_byte", "end_byte", "descendant_count")
    )
    after = np.minimum(np.arange(len(nodes)) + size, len(nodes))
    depth = depths(after)
    if depth.max() > MAX_DEPTH:
        raise UnreadableError(f"nested more than {MAX_DEPTH:,} levels deep")
    return FlatTree(nodes, np.minimum(kind, kind_count), start, end, after, np.maximum(parents(depth), 0))


def depths(after: Ints) -> Ints:
    """The depth of each node of a forest in pre-order."""
    closed = np.bincount(after, minlength=len(after) + 1).cumsum()
    depth: Ints = np.arange(len(after)) - closed[: len(after)]
    return depth


def parents(depth: Ints) -> Ints:
    """The parent of each node of a forest in pre-order, or -1."""
    # Taken level by level, a node's parent is that of the node before it, unless it is a first child.
    by_level = np.argsort(depth.astype(np.uint16), kind="stable")
    first_child = np.diff(depth, prepend=-1)[by_level] > 0
    eldest = np.maximum.accumulate(np.where(first_child, np.arange(len(depth)), 0))
    parent = np.empty_like(depth)
    parent[by_level] = by_level[eldest] - 1
    return parent


def _preorder(tree: tree_sitter.Tree) -> list[tree_sitter.Node]:
    cursor = tree.walk()
    nodes: list[tree_sitter.Node] = []
    add, down, across, up = nodes.append, cursor.goto_first_child, cursor.goto_next_sibling, cursor.goto_parent
    while True:
        add(cursor.node)  # type: ignore[arg-type]  # None only for a cursor without a tree
        if not down():
            while not across():
                if not up():
                    return nodes

"""Finds the names of functions and classes."""

import re

from tree_sitter import Node

from twinwatch.parsing import traits as t
from twinwatch.parsing.file_index import Ints
from twinwatch.parsing.grammars import FlatTree
from twinwatch.parsing.roles import Roles

_BINDINGS = ("name", "key", "left", "property", "pattern", "declarator")
_WORD = re.compile(r"[\w$#~]+[?!=]?")
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>|\[[^\[\]]*\]")
_CALL = re.compile(rb"\w+\s*\(")
_MAX_LENGTH = 80


def name_of(tree: FlatTree, roles: Roles, index: int, text: bytes, traits: t.Traits) -> tuple[str, int]:
    """The name of the function or class at node `index`, and the byte at which its head spells it, or -1.

    `text` and that byte are those of the node's own file.
    """
    node, bits = tree.nodes[index], roles.bits
    if index in roles.names:
        given = tree.nodes[roles.names[index]]
        return _tidy(given, text), given.start_byte if roles.names[index] > index else -1
    if bits[index] & (t.BLOCK | t.ANONYMOUS):
        return _bound_name(tree, bits, index, text), -1
    own = node.child_by_field_name("name") or _declared(node, traits) or node.child_by_field_name("type")
    if own is None:
        return _bound_name(tree, bits, index, text), -1
    name = _tidy(own, text)
    if (receiver := node.child_by_field_name("receiver")) and (words := _WORD.findall(_tidy(receiver, text))):
        name = f"{words[-1]}.{name}"
    while inner := own.child_by_field_name("name"):
        own = inner
    return name, own.start_byte


def is_macro_block(tree: FlatTree, bits: Ints, index: int) -> bool:
    """Whether it is a statement such as `EACH(row) { … }`, which a grammar with macros reads as a function."""
    is_nested = bits[index] & (t.FUNCTION | t.ANONYMOUS) == t.FUNCTION and bits[tree.parent[index]] & t.BLOCK
    return bool(is_nested and _CALL.match(tree.nodes[index].text or b""))


def _declared(node: Node, traits: t.Traits) -> Node | None:
    """C wraps a function's name in declarators."""
    found = node.child_by_field_name("declarator")
    while found is not None and traits.of(found.kind_id) & t.DECLARATOR and found.named_child_count:
        found = found.child_by_field_name("declarator") or found.named_children[-1]
    return found


def _bound_name(tree: FlatTree, bits: Ints, index: int, text: bytes) -> str:
    """The variable, key or property that a closure is given to."""
    start = tree.nodes[index].start_byte
    for _ in range(3):
        index = tree.parent[index]
        if bits[index] & (t.BLOCK | t.FUNCTION | t.CLASS | t.ARGUMENTS):
            break
        for field in _BINDINGS:
            target = tree.nodes[index].child_by_field_name(field)
            if target is not None and target.end_byte <= start:
                return "".join(_WORD.findall(_tidy(target, text))[-1:])
    return ""


def _tidy(node: Node, text: bytes) -> str:
    name = " ".join(text[node.start_byte : node.end_byte][:400].decode(errors="replace").split())
    if not name.startswith("operator"):
        name = _TYPE_ARGUMENTS.sub("", _TYPE_ARGUMENTS.sub("", name)) or name
    return name[:_MAX_LENGTH]

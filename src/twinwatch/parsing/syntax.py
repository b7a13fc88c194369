"""Parses one file into tokens and spans."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from twinwatch.parsing import codes, directives
from twinwatch.parsing.columns import END, FUNCTION, SORT, START, STATEMENT
from twinwatch.parsing.grammars import FlatTree, flatten
from twinwatch.parsing.index import Ints
from twinwatch.parsing.languages import Language
from twinwatch.parsing.preprocessor import without_conditionals
from twinwatch.parsing.recovery import parse_whole
from twinwatch.parsing.source import as_utf8, code_of
from twinwatch.parsing.spans import spans_of
from twinwatch.parsing.symbols import name_of
from twinwatch.parsing.tokens import Tokens, abstract_local_calls, leaves_of, tokens_of
from twinwatch.parsing.traits import traits_of


@dataclass(frozen=True, slots=True)
class Syntax:
    """All that is known of a file. Scans keep only its `FileIndex`; this is for the few files that are explained."""

    language: Language
    text: bytes
    """The file as UTF-8 with `\\n` line ends. Byte offsets refer to it."""
    line_starts: Ints
    tree: FlatTree
    bits: Ints
    """The traits of each node."""
    tokens: Tokens
    spans: NDArray[np.int32]
    span_nodes: Ints
    names: dict[int, str]
    """The name of each span that has one."""
    marks: list[directives.Mark]
    code_lines: int

    @property
    def shape(self) -> str:
        return codes.as_shape(self.tokens.code)

    def token_lines(self) -> Ints:
        return np.searchsorted(self.line_starts, self.tree.start[self.tokens.node], "right")

    def source(self, first_node: int, last_node: int | None = None) -> str:
        end = self.tree.end[first_node if last_node is None else last_node]
        return self.text[self.tree.start[first_node] : end].decode(errors="replace")

    def word(self, token: int) -> str:
        return self.source(int(self.tokens.node[token]))


def read_syntax(path: str, data: bytes) -> Syntax:
    """Raises `UnreadableError` for a file that is binary, too deeply nested or not in its language."""
    text = as_utf8(data)
    language, code = code_of(path, text)
    code, test_ranges = without_conditionals(code) if language.preprocessed else (code, [])
    parsed_as, code, parsed = parse_whole(language, code)
    table = traits_of(parsed_as)
    tree = flatten(parsed, len(table.bits) - 1)
    bits = table.bits[tree.kind]
    source = np.frombuffer(code, np.uint8)
    line_starts = np.concatenate([[0], np.flatnonzero(source == 10) + 1])

    leaves = leaves_of(tree, bits, source)
    tokens = tokens_of(tree, bits, leaves, source, parsed_as)
    span_nodes, spans, code_lines = spans_of(tree, bits, leaves, tokens, line_starts, language)
    defined = np.flatnonzero(spans[:, SORT] != STATEMENT).tolist()
    named = {span: name_of(tree, bits, int(span_nodes[span]), text) for span in defined}
    _abstract_own_names(tree, tokens, [byte for _, byte in named.values() if byte >= 0])
    if language.calls_locals:
        abstract_local_calls(tokens, _outermost_bounds(spans[spans[:, SORT] == FUNCTION]))

    marks = directives.Reader(code, tree, bits, spans, line_starts).marks(language, test_ranges)
    names = {span: name for span, (name, _) in named.items() if name}
    return Syntax(language, text, line_starts, tree, bits, tokens, spans, span_nodes, names, marks, code_lines)


def _abstract_own_names(tree: FlatTree, tokens: Tokens, name_bytes: list[int]) -> None:
    """What a definition is called is no part of its logic."""
    if name_bytes and len(tokens.node):
        starts = tree.start[tokens.node]
        found = np.minimum(np.searchsorted(starts, name_bytes), len(starts) - 1)
        own = found[starts[found] == name_bytes]
        tokens.code[own] = codes.NAME
        tokens.proper[own] = False


def _outermost_bounds(functions: NDArray[np.int32]) -> Ints:
    reached = np.maximum.accumulate(np.concatenate([[0], functions[:, END]]))[:-1]
    return functions[functions[:, START] >= reached][:, [START, END]].ravel().astype(np.int64)

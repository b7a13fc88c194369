"""Parses files into the flat tables that all else is read from: nodes, tokens and spans."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tree_sitter import Tree

from twinwatch.languages import Language
from twinwatch.parsing import codes, directives
from twinwatch.parsing.columns import END, FIRST_LINE, FUNCTION, LAST_LINE, SORT, START, STATEMENT
from twinwatch.parsing.file_index import Choices, Ints
from twinwatch.parsing.grammars import FlatTree, flatten_all, parse
from twinwatch.parsing.macro_bodies import opened
from twinwatch.parsing.markup import Range
from twinwatch.parsing.preprocessor import without_conditionals
from twinwatch.parsing.recovery import parse_whole
from twinwatch.parsing.roles import roles_of
from twinwatch.parsing.source import Source, source_of
from twinwatch.parsing.spans import spans_of
from twinwatch.parsing.symbols import is_macro_block, name_of
from twinwatch.parsing.tokens import Leaves, Tokens, abstract_local_calls, leaves_of, tokens_of
from twinwatch.parsing.traits import traits_of


@dataclass(frozen=True, slots=True)
class Tables:
    """Of one file, or of several laid end to end."""

    language: Language
    parsed_as: Language
    """The language whose grammar gave the tree."""
    text: bytes
    """The file as UTF-8 with `\\n` line ends. Byte offsets refer to it."""
    line_starts: Ints
    """Of the file's lines. In a notebook, one of them may hold several lines of `text`, or none."""
    tree: FlatTree
    bits: Ints
    """The traits of each node."""
    leaves: Leaves
    tokens: Tokens
    spans: NDArray[np.int32]
    span_nodes: Ints
    names: dict[int, str]
    """The name of each span that has one."""
    marks: list[directives.Mark]
    code_lines: Ints
    """For each line number, the lines of code up to it."""
    offsets: Ints
    """The byte at which each file starts."""

    def source(self, node: int) -> str:
        return self.text[self.tree.start.item(node) : self.tree.end.item(node)].decode(errors="replace")


@dataclass(frozen=True, slots=True)
class SourceTree:
    source: Source
    parsed_as: Language
    code: bytes
    """What was parsed."""
    tree: Tree
    test_ranges: list[Range]
    macro_calls: list[Range]
    """Those whose content was parsed as code."""

    @property
    def language(self) -> Language:
        return self.source.language

    @property
    def text(self) -> bytes:
        return self.source.text

    @property
    def is_plain(self) -> bool:
        """Whether it can be read together with other files: nothing in it reaches past its own end."""
        if self.tree.root_node.has_error or self.test_ranges or self.source.file_lines:
            return False
        return not directives.may_mark(self.text, self.language)


def source_tree(path: str, text: bytes, choices: Choices) -> SourceTree:
    """`text` is in UTF-8. Raises `UnreadableError` for a file that is not in its language, or is not wanted."""
    source = source_of(path, text, choices.format, choices.generated)
    language, calls = source.language, list[Range]()
    code, test_ranges = without_conditionals(source.code) if language.preprocessed else (source.code, [])
    parsed_as, code, tree = parse_whole(language, code)
    if language.code_in_macros:
        code, calls = opened(language, code, tree)
        tree = parse(language, code) if calls else tree
    return SourceTree(source, parsed_as, code, tree, test_ranges, calls)


def tabulate(files: Sequence[SourceTree]) -> Tables:
    """One file, or several plain ones of one grammar laid end to end, which spreads the cost of each NumPy call."""
    language, parsed_as = files[0].language, files[0].parsed_as
    code = b"\n".join(file.code for file in files)
    offsets = np.cumsum([0, *(len(file.code) + 1 for file in files[:-1])])
    table = traits_of(parsed_as)
    tree = flatten_all([file.tree for file in files], offsets, len(table.bits) - 1)
    roles = roles_of(tree, parsed_as)
    bits = roles.bits
    source = np.frombuffer(code, np.uint8)
    line_starts = np.concatenate([[0], np.flatnonzero(source == 10) + 1])

    leaves = leaves_of(tree, bits, source)
    tokens = tokens_of(tree, bits, leaves, source, parsed_as)
    span_nodes, spans, code_lines = spans_of(tree, bits, leaves, tokens, line_starts, language)
    roots = np.flatnonzero(tree.is_root)
    defined = np.flatnonzero(spans[:, SORT] != STATEMENT)
    owners = np.searchsorted(roots, span_nodes[defined]) - 1
    named = [
        name_of(tree, roles, node, files[owner].text, table)
        for node, owner in zip(span_nodes[defined].tolist(), owners.tolist(), strict=True)
    ]
    spelt_at = np.array([byte for _, byte in named], np.int64)
    _abstract_own_names(tree, tokens, (spelt_at + offsets[owners])[spelt_at >= 0])
    if language.calls_locals:
        functions = _outermost_bounds(spans[spans[:, SORT] == FUNCTION])
        abstract_local_calls(tokens, np.concatenate([functions, np.searchsorted(tokens.node, roots)]))

    reader = directives.MarkReader(code, tree, bits, spans, line_starts, files[0].source, files[0].macro_calls)
    marks = reader.marks(language, files[0].test_ranges) if len(files) == 1 else []
    if files[0].source.file_lines:
        # Lines of code are counted as the cells show them, and places as the file has them.
        line_of = np.array([0, *files[0].source.file_lines])
        spans[:, [FIRST_LINE, LAST_LINE]] = line_of[spans[:, [FIRST_LINE, LAST_LINE]]]
        marks = [directives.Mark(line_of.item(a), line_of.item(min(b, len(line_starts))), why) for a, b, why in marks]
        lines_up_to = np.searchsorted(line_of[1:], np.arange(line_of[-1] + 1), "right")
        line_starts, code_lines = line_starts[lines_up_to[:-1]], code_lines[lines_up_to]
    names = {span: name for span, (name, _) in zip(defined.tolist(), named, strict=True) if name}
    if language.macros:
        names = {span: name for span, name in names.items() if not is_macro_block(tree, bits, span_nodes.item(span))}
    text = b"\n".join(file.text for file in files)
    return Tables(
        language,
        parsed_as,
        text,
        line_starts,
        tree,
        bits,
        leaves,
        tokens,
        spans,
        span_nodes,
        names,
        marks,
        code_lines,
        offsets,
    )


def _abstract_own_names(tree: FlatTree, tokens: Tokens, name_bytes: Ints) -> None:
    """What a definition is called is no part of its logic."""
    if len(tokens.node):
        starts = tree.start[tokens.node]
        found = np.minimum(np.searchsorted(starts, name_bytes), len(starts) - 1)
        own = found[starts[found] == name_bytes]
        tokens.code[own] = codes.NAME
        tokens.proper[own] = False


def _outermost_bounds(functions: NDArray[np.int32]) -> Ints:
    reached = np.maximum.accumulate(np.concatenate([[0], functions[:, END]]))[:-1]
    return functions[functions[:, START] >= reached][:, [START, END]].ravel().astype(np.int64)

"""Gives a sibling's patch only when every name in it means there what it means in the edited copy."""

import re
from collections.abc import Iterable, Iterator, Sequence
from posixpath import dirname

from twinwatch.compare.correspondence import Correspondence
from twinwatch.compare.diff import Hunk
from twinwatch.compare.excerpt import excerpt_in
from twinwatch.compare.sites import Site
from twinwatch.errors import UnreadableError
from twinwatch.parsing.parsed_file import ParsedFile, parse_file
from twinwatch.parsing.scopes import Binding, Use
from twinwatch.parsing.words import WordKind
from twinwatch.refactor.checks import rebound
from twinwatch.refactor.layout import line_start
from twinwatch.refactor.patch import Patch
from twinwatch.refactor.port_edit import lacking, patch_for

_CONSTANTS = (b"nil", b"null", b"NULL", b"nullptr", b"true", b"false")


def checked_patch(sites: Sequence[Site], edits: Sequence[Hunk]) -> tuple[Patch | None, tuple[str, ...]]:
    """The patch, and the names that the sibling lacks for it. Where it lacks any there is no patch."""
    if lacks := tuple(name for name in lacking(sites) if not _is_of_the_package(name, sites[0])):
        return None, lacks
    if _changed_depth(sites[0].edit) or any(
        _takes_part_for_whole(site) or _may_be_out_of_reach(site) for site in sites
    ):
        return None, ()
    if (patch := patch_for(sites, edits)) is None:
        return None, ()
    other = sites[0].pair.other
    try:
        patched = parse_file(other.path, patch.stored(), other.choices)
    except UnreadableError:
        return None, ()
    if lacks := _unresolved(sites, patch, patched):
        return None, lacks
    is_sound = rebound(other, patched, patch.edits) is None and not _assigns_constant(patched, _written(patch, patched))
    is_sound = is_sound and _lost_labels(patched) <= _lost_labels(other)
    return patch if is_sound and all(map(_returns_what_fits, sites)) else None, ()


def _lost_labels(text: ParsedFile) -> set[tuple[str, str]]:
    """The labels that a function jumps to and lacks, each after the function's head."""

    def head(node: int) -> str:
        return text.source(text.scopes.scope_at(node).owner.node).partition("\n")[0]

    wanted = {(head(jump.node), jump.label) for jump in text.scopes.jumps if jump.kind == "goto" and jump.label}
    return wanted and wanted - {(head(node), label) for node, label in text.scopes.labels.items()}


def _assigns_constant(text: ParsedFile, words: Iterable[int]) -> bool:
    uses = (use for word in words if (use := _use(text, word)) and use.writes and not use.in_place)
    # One that is declared without a value may be set once.
    set_again = (use.binding.node for use in uses if use.binding and use.binding.node != use.node)
    names = (text.words_in(node).start for node in set_again if not text.marks.has("blank", node))
    heads = (text.text[line_start(text, text.starts[name]) : text.starts[name]] for name in names)
    constant = text.language.syntax.constant.encode()
    return bool(constant) and any(re.search(constant, head) for head in heads)


def _returns_what_fits(site: Site) -> bool:
    """Where the two functions have other result types, an added `return` must be like one of the sibling's."""
    after, other, own, home = site.edit.after, site.pair.other, site.edit.new_home, site.home
    added = _returns(after, site.edit.new) - _returns(site.edit.before, site.edit.old)
    if not added or not own or not home:
        return True
    functions = (excerpt_in(text, words) for text, words in ((after, own), (other, home)))
    types = {each and each.signature.result_type for each in functions}
    return len(types) == 1 or after.language.scripts or added <= _returns(other, home)


def _returns(text: ParsedFile, words: range) -> set[tuple[bytes, ...]]:
    """For each `return`, its values: a word where the value is a constant, and else nothing."""
    found = set()
    for word in (word for word in words if text.word(word) == b"return"):
        values = text.children(text.tree.parent.item(text.word_nodes[word]))[1:]
        is_row = len(values) == 1 and b"," in (text.source(each).encode() for each in text.tree.children(values[0]))
        sources = (text.source(each).encode() for each in (text.children(values[0]) if is_row else values))
        found.add(tuple(each if each in _CONSTANTS else b"" for each in sources))
    return found


def _changed_depth(edit: Hunk) -> bool:
    """Whether the function moved to another depth, as into a class, whose indentation the patch would bring along."""
    old, new = edit.home, edit.new_home
    return bool(old and new and edit.before.indent(old.start) != edit.after.indent(new.start))


def _unresolved(sites: Sequence[Site], patch: Patch, patched: ParsedFile) -> tuple[str, ...]:
    """The names that are bound where the edit uses them, and not where the patch does."""
    other = sites[0].pair.other
    needed: dict[str, Binding] = {}
    for site in sites:
        after = site.edit.after
        for word in site.edit.added:
            if (use := _use(after, word)) and use.binding and _is_bound(use):
                name = site.pair.name_for(after, word) or after.word(word)
                needed[name.decode(errors="replace")] = use.binding
    uses = (use for word in _written(patch, patched) if (use := _use(patched, word)) and use.name in needed)
    unbound = dict.fromkeys(use.name for use in uses if not _is_bound(use))
    shared = (name for name in unbound if _is_of_the_package(name, sites[0]) or _comes_from_outside(name, other))
    resolved = {name for name in shared if not needed[name].is_local}
    return tuple(name for name in unbound if name not in resolved)


def _is_of_the_package(name: str, site: Site) -> bool:
    """Whether the edited file defines the name for its whole folder, and the sibling lies there."""
    own, rewriting = site.edit.after, site.edit.after.language.rewriting
    modules = rewriting.modules if rewriting else None
    if not (modules and modules.by_folder) or dirname(own.path) != dirname(site.pair.other.path):
        return False
    bindings = (each for each in own.scopes.scope_at(0).bindings.get(name, ()) if each.kind != "import")
    return any(b"private" not in own.text_of(*[own.line_of(each.node)] * 2) for each in bindings)


def _may_be_out_of_reach(site: Site) -> bool:
    """Whether an added name may come from another file of the edited package, which is not the sibling's."""
    own, other, rewriting = site.edit.after, site.pair.other, site.edit.after.language.rewriting
    if not (rewriting and rewriting.modules and rewriting.modules.by_folder) or dirname(own.path) == dirname(
        other.path
    ):
        return False
    new = (word for word in site.edit.added if own.spelling[word] not in other.spelling)
    return any((use := _use(own, word)) and use.binding is None and not site.pair.name_for(own, word) for word in new)


def _use(text: ParsedFile, word: int) -> Use | None:
    return text.scopes.use_at(text.word_nodes[word]) if text.kinds[word] > WordKind.LITERAL else None


def _is_bound(use: Use) -> bool:
    """A local that is first set further down has no value yet."""
    binding = use.binding
    return binding is not None and not (binding.is_local and binding.is_variable and binding.node > use.node)


def _comes_from_outside(name: str, text: ParsedFile) -> bool:
    """Whether the file uses the name already without defining it, as one of its package or of a header."""
    spelt = name.encode()
    uses = (_use(text, word) for word in range(len(text)) if text.word(word) == spelt)
    return any(use and use.binding is None for use in uses)


def _written(patch: Patch, patched: ParsedFile) -> Iterator[int]:
    shift = 0
    for start, end, text in patch.edits:
        yield from patched.between(start + shift, start + shift + len(text))
        shift += len(text) - (end - start)


def _takes_part_for_whole(site: Site) -> bool:
    """Whether an added name stands for a longer expression in the sibling, as `limit` does for `options.limit`."""
    after, pair = site.edit.after, site.pair
    added = (word for word in site.edit.added if after.kinds[word] == WordKind.LOCAL)
    names = {after.spelling[word] for word in added if pair.name_for(after, word)}
    places: dict[str, list[bool]] = {}
    for word in pair.within:
        if pair.one.spelling[word] in names and word in pair.partner:
            places.setdefault(pair.one.spelling[word], []).append(_is_longer_there(pair, word))
    return any(2 * sum(longer) >= len(longer) for longer in places.values())


def _is_longer_there(pair: Correspondence, word: int) -> bool:
    one, other, partner = pair.one, pair.other, pair.partner[word]
    if other.is_accessed(partner) and not one.is_accessed(word):
        return True
    goes_on = partner + 2 < len(other) and (other.is_accessed(partner + 2) or other.word(partner + 1) in (b"(", b"["))
    return goes_on and pair.partner.get(word + 1) != partner + 1

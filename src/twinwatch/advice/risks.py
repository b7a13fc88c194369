"""Picks out the differences that look like accidents: small ones, in copies that are otherwise nearly the same."""

import re
from collections.abc import Iterator, Sequence

from twinwatch.advice.phrases import label, labels, shortened
from twinwatch.advice.unification import Extra, Hole, Unified, unify
from twinwatch.clipping import apart
from twinwatch.compare.correspondence import Correspondence
from twinwatch.compare.excerpt import Excerpt
from twinwatch.identifiers import words_in
from twinwatch.matching.purpose import of_name
from twinwatch.model import Code, Copy, Finding, Sentence
from twinwatch.parsing import traits as t
from twinwatch.parsing.codes import HANDLERS
from twinwatch.parsing.words import WordKind

NONE_FOUND = ("twinwatch knows a few kinds of accident, such as a lost check, and saw none. Others may be there.",)

_TESTS = frozenset({"if", "unless", "guard"})
_EXITS = frozenset({"return", "raise", "throw", "continue", "break", "next", "goto", "panic", "bail", "exit"})
_RELEASE = re.compile(r"(?i)close|free|unlock|release|dispose|rollback|cancel|destroy|cleanup")
_BOUNDS = ({"<", "<="}, {">", ">="}, {"-lt", "-le"}, {"-gt", "-ge"}, {"&&", "||"}, {"and", "or"})
_NEUTRAL = frozenset("and or not is len length size nil null NULL nullptr None undefined".split())
_TYPE_TESTS = frozenset("Array bool dict float hasattr int isArray isinstance list str tuple typeof".split())
_MOST = 3
_STRAYS = 2
_DETAILS = 4
"""With more statements of their own, or more differences that are not values, copies differ on purpose."""
_SMALL = 60
"""Tokens. More is a feature."""


def risks_of(finding: Finding, unified: Unified) -> tuple[Sentence, ...]:
    first, *others = unified.excerpts
    pairs = [unified] if len(others) == 1 else [unify([first, other]) for other in others]
    found: dict[str, Sentence] = {}
    for pair in filter(_is_near, pairs if finding.kind != "functional" else ()):
        for key, risk in (*_one_sided(pair, finding.copies), *_other_tests(pair, finding.copies)):
            found.setdefault(key, risk)
    return tuple(found.values())[:_MOST]


def missed_by(commit: str, changed: Copy, missed: Sequence[Copy], among: Sequence[Copy]) -> Sentence:
    return (f"Commit {commit[:10]} edited ", label(changed, among), " and left ", *labels(missed, among), " alone.")


def _is_near(pair: Unified) -> bool:
    one, other = (of_name(each.name) for each in pair.excerpts)
    are_opposites = one.subject == other.subject and one.verbs != other.verbs and pair.copies[0].scope == "function"
    details = sum(hole.sort not in ("value", "modifier", "type") for hole in pair.holes)
    is_small = len(pair.extras) + sum(hole.sort == "statement" for hole in pair.holes) <= _STRAYS
    return is_small and details <= _DETAILS and not pair.unpaired and not are_opposites


def _one_sided(pair: Unified, among: Sequence[Copy]) -> Iterator[tuple[str, Sentence]]:
    # Where each has something of its own, one may stand in for the other.
    if len({each.holders for each in pair.extras}) > 1 or any(hole.sort == "statement" for hole in pair.holes):
        return
    if not pair.is_aligned:
        return
    for extra in pair.extras:
        what = "" if extra.excerpt.in_head(extra.node) else _kind_of(extra)
        holder, lacking = pair.excerpts if extra.excerpt is pair.excerpts[0] else pair.excerpts[::-1]
        if what and _would_fit(pair, holder, lacking, extra.node):
            code, place = Code(shortened(extra.text, 100)), Code(f"{holder.copy.path}:{extra.line}")
            yield extra.text, (label(lacking.copy, among), f" lacks the {what} ", code, " of ", place, ".")


def _kind_of(extra: Extra) -> str:
    file, node = extra.excerpt.file, extra.node
    words = [file.token_text(token) for token in file.tokens_in(node)]
    if file.bits[node] & t.FUNCTION or len(words) > _SMALL:
        return ""
    if not extra.is_statement:
        holder = file.bits[file.tree.parent[node]]
        own = [file.word(word) for word in file.words_in(node)]
        is_pair = {b":", b"=>", b"="}.intersection(own[1:2]) and holder & (t.LIST | t.ARGUMENTS)
        is_shorthand = (
            holder & t.LIST and file.bits[node] & t.NAME and file.source(file.tree.parent.item(node))[0] == "{"
        )
        is_setting = re.match(r"\W{0,2}[A-Za-z_]", extra.text) and "\n" not in file.source(node)
        is_read_out = any(use.writes for use in file.scopes.uses(file.scopes.subtree(node)))
        return "key" if is_setting and not is_read_out and (is_pair or is_shorthand) else ""
    if words[0] in HANDLERS:
        return "clean-up" if words[0] in ("defer", "finally", "ensure") else "handler"
    if _TESTS.intersection(words) and (words[0] in _TESTS or words[0] in _EXITS):
        return "check" if _EXITS.intersection(words) and ("else" not in words or words[0] == "guard") else ""
    calls = [
        file.word(word).decode(errors="replace") for word in file.words_in(node) if file.kinds[word] == WordKind.CALL
    ]
    return "clean-up" if len(calls) == 1 and "=" not in words and _RELEASE.fullmatch(words_in(calls[0])[-1]) else ""


def _would_fit(pair: Unified, holder: Excerpt, lacking: Excerpt, node: int) -> bool:
    """Whether the other copy has all that this code needs, and does not see to the matter in some other way."""
    file, other = holder.file, lacking.file
    words = _condition(holder, node)
    both = pair.pairs[0] if holder is pair.excerpts[0] else unify([holder, lacking]).pairs[0]
    function = other.function_at(lacking.words.start) or lacking.words
    partners = set(both.partner.values())
    loose = {other.word(word) for word in (*function, *lacking.words) if word not in partners}
    own = set(words_in(f"{holder.copy.symbol} {holder.copy.path}")) - set(
        words_in(f"{lacking.copy.symbol} {other.path}")
    )
    for word in (word for word in words if file.kinds[word] > WordKind.LITERAL):
        use, text = file.scopes.use_at(file.word_nodes[word]), file.word(word)
        is_local = use and use.binding and use.binding.is_local and use.binding.node not in file.scopes.subtree(node)
        theirs = both.name_for(file, word)
        if (is_local and not theirs) or (theirs or text) in loose:
            return False
        if not is_local and own.intersection(words_in(text.decode(errors="replace"))):
            return False
        if not is_local and not theirs and text not in other.text and _is_its_own(holder, word):
            return False
    return not _follows_difference(both, holder, node)


def _condition(excerpt: Excerpt, node: int) -> range:
    """The words of a test without those of its block."""
    file, words = excerpt.file, excerpt.file.words_in(node)
    block = next((each for each in file.scopes.subtree(node)[1:] if file.bits[each] & t.BLOCK), None)
    return (
        words if block is None or file.word(words.start) == b"defer" else range(words.start, file.words_in(block).start)
    )


def _is_its_own(excerpt: Excerpt, word: int) -> bool:
    """Whether a name is a field of the copy's object, or is defined in its file."""
    file, use = excerpt.file, excerpt.file.scopes.use_at(excerpt.file.word_nodes[word])
    is_field = file.is_accessed(word) and file.word(word - 2).decode(errors="replace") in file.language.selves.split()
    return is_field or bool(use and use.binding and use.binding.kind != "import")


def _follows_difference(both: Correspondence, holder: Excerpt, node: int) -> bool:
    """Whether it serves a call that the other copy does not make: the one before it, or the one that it is given to."""
    file = holder.file
    siblings = [each for each in file.children(file.tree.parent.item(node)) if each < node]
    statement = next(each for each in (node, *file.scopes.ancestors(node)) if file.is_statement(each) or not each)
    near = [file.scopes.subtree(each) for each in (siblings[-1:] if statement == node else [statement])]
    others = (each for each in both.mismatches if each.node not in (None, node) and each.sort != "value")
    return any(each.node in nodes for each in others for nodes in near)


def _other_tests(pair: Unified, among: Sequence[Copy]) -> Iterator[tuple[str, Sentence]]:
    first, other = pair.excerpts
    operators = [hole for hole in pair.holes if hole.sort == "operator"]
    for hole in pair.holes:
        node = hole.nodes[0]
        is_bound = pair.is_aligned and operators == [hole] and len(hole.nodes) == 1 and set(hole.texts) in _BOUNDS
        if is_bound or _is_swapped(pair, hole):
            node = first.file.tree.parent.item(node)
        elif not _is_narrower(pair, hole):
            continue
        inside = [each for each in pair.holes if any(at in first.file.scopes.subtree(node) for at in each.nodes)]
        if node in pair.pairs[0].node_partner and (len(inside) == 1 or not is_bound):
            texts = map(Code, apart((first.file.one_line(node), pair.pairs[0].text_for(node)), 100))
            place = Code(f"{first.copy.path}:{first.file.line_of(node)}")
            yield (
                str(node),
                (place, " has ", next(texts), " where ", label(other.copy, among), " has ", next(texts), "."),
            )


def _is_swapped(pair: Unified, hole: Hole) -> bool:
    """Whether one copy has `a - b` and the other `b - a`."""
    file = pair.excerpts[0].file
    parent = file.tree.parent.item(hole.nodes[0])
    own, other = file.one_line(parent).split(), pair.pairs[0].text_for(parent).split()
    return (
        len(own) == 3 and own[1] in ("-", "/", "%", "<", ">") and own == other[::-1] != other and len(pair.holes) == 2
    )


def _is_narrower(pair: Unified, hole: Hole) -> bool:
    """Whether one copy tests more than the other, or awaits what the other does not."""
    if hole.sort != "expression" or not all(hole.texts) or len(hole.nodes) > 1 or not pair.is_parallel:
        return False
    longer = int(len(hole.texts[1]) > len(hole.texts[0]))
    long, short = hole.texts[longer], hole.texts[1 - longer]
    holder, lacking = pair.excerpts[longer], pair.excerpts[1 - longer]
    if long == f"await {short}":
        return "await" in lacking.source()
    rest = long.replace(short.removeprefix("(").removesuffix(")"), "", 1)
    if rest == long or not re.search(r"&&|\|\||\b(?:and|or)\b", rest):
        return False
    # The added test must be about things that the other copy has too. Within one function, it tells two cases apart.
    theirs = {names[longer]: names[1 - longer] for names in pair.renames}
    neutral = _NEUTRAL | _TYPE_TESTS
    names = (theirs.get(name, name) for name in re.findall(r"[A-Za-z_]\w*", rest) if name not in neutral)
    known = {lacking.file.word(word).decode(errors="replace").lstrip("$") for word in lacking.words}
    is_one_function = (holder.copy.path, holder.copy.symbol) == (lacking.copy.path, lacking.copy.symbol)
    return known.issuperset(names) and not is_one_function

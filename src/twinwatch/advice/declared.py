"""Reads what functions declare of themselves, by their names and comments, and judges whether that is enough."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from twinwatch.advice.comments import doc_of, purpose_in
from twinwatch.advice.definitions import CONSTRUCTORS
from twinwatch.advice.subjects import is_component, is_misread, owners_of, with_object
from twinwatch.advice.topics import is_topic, stem
from twinwatch.compare.excerpt import Excerpt
from twinwatch.matching.naming import own_name
from twinwatch.matching.purpose import Purpose, as_noun, doing, is_telling, merged, of_name, of_names, spoken
from twinwatch.model import Copy

READ = 4
"""Copies that are read for a title."""
_ANY_JOB = frozenset("call execute handle invoke perform process run".split())
_BROAD = frozenset("add build change check create get initialize make set update use".split())
"""Verbs that need a telling subject."""
_GESTURES = frozenset("action change changed click clicked confirm created event press submit success".split())


def by_names(functions: Sequence[Excerpt], copies: Sequence[Copy]) -> Purpose | None:
    """`functions` are the first few of `copies`, or lie around them."""
    names = [own_name(copy) for copy in copies]
    if all(each.name in (each.owner, *CONSTRUCTORS) for each in functions):
        return replace(owners_of(functions) or doing("", ()), verbs=("initialize",))
    if not all(names):
        return None
    if all(map(is_component, functions)):
        nouns = merged([as_noun(name) for name in names])
        nouns = owners_of(functions) if nouns and nouns.subject in (("body",), ("content",)) else nouns
        return replace(nouns, verbs=("render",)) if nouns and nouns.has_subject else None
    if all(map(is_misread, functions)):
        return merged([as_noun(name) for name in names])
    found = of_names(names)
    # Beside `apply`, the subject of `apply_subquery` may be true of that function alone.
    is_borrowed = found and found.verbs and not found.common and not all(of_name(name).subject for name in names)
    return replace(found, subject=()) if found and is_borrowed and not all_mention(found.subject, functions) else found


def all_mention(words: Iterable[str], functions: Sequence[Excerpt]) -> bool:
    """Whether each has all these words in its code, its name or its class's."""
    texts = [f"{each.copy.symbol} {each.source()}".lower() for each in functions]
    return all(stem(word) in text for word in words if is_telling(word) for text in texts)


def is_job(purpose: Purpose | None) -> bool:
    """`handling click` and `updating state` fit almost any code."""
    if not purpose or not purpose.verbs or _GESTURES.issuperset(purpose.subject):
        return False
    is_long = len(purpose.subject) > 1 and purpose.has_subject and purpose.subject[0] not in ("from", "whether")
    is_specific = is_long or any(map(is_topic, purpose.subject)) or _BROAD.isdisjoint(purpose.verbs)
    return is_specific and _ANY_JOB.isdisjoint(purpose.verbs)


def placed(named: Purpose, functions: Sequence[Excerpt]) -> Purpose | None:
    """A name that says little alone, with what its class adds. None for one such as `onClick`."""
    if named.verbs and not named.subject:
        found = with_object(named, functions)
        return found if found and (found.verbs or (_ANY_JOB | _BROAD).isdisjoint(named.verbs)) else None
    own = [word for word in named.subject if word not in _GESTURES and (is_topic if named.verbs else is_telling)(word)]
    if not own and not is_job(named):
        return None
    owners = owners_of(functions) if not named.verbs or all(each.owner for each in functions) else None
    is_enough = any(map(is_topic, own)) and (len(named.subject) > 1 or is_job(named))
    if not owners or is_enough or set(map(stem, owners.subject)) & set(map(stem, named.subject)):
        return named if len(own) > 1 or is_job(named) else None
    start = owners.subject if named.subject == named.common else owners.common
    found = Purpose(named.verbs, (*start, *named.subject), (*owners.common, *named.common))
    return found if len(found.subject) > 1 or is_job(named) else None


def by_members(rows: Sequence[Sequence[Excerpt]]) -> Purpose:
    """Functions that are named by nouns or events, with their class: `popup event and commands`."""
    names = ([w for w in spoken(row[0].name) if w != "on" and all(w in spoken(e.name) for e in row)] for row in rows)
    words = " and ".join(" ".join(each) for each in names if each).split()
    owners = owners_of(rows[0])
    return doing("", [*(word for word in (owners.common if owners else ()) if word not in words), *words])


def _suits_all(purpose: Purpose, functions: Sequence[Excerpt]) -> bool:
    """Whether it has no word that only some of them have."""
    texts = ([each.source().lower() for each in functions], [each.copy.symbol.lower() for each in functions])
    words = (stem(word) for word in purpose.subject if is_topic(word))
    return all(len({word in text for text in row}) == 1 for word in words for row in texts)


def by_comments(functions: Sequence[Excerpt]) -> Purpose | None:
    """What their comments agree on. One alone counts where the functions have one name."""
    found = [purpose for each in functions if (purpose := purpose_in(doc_of(each), each.name))]
    if not found or (len(found) < len(functions) and len({each.name for each in functions}) > 1):
        return None
    if len(found) < len(functions) and not _suits_all(found[0], functions):
        return None
    purpose = merged(found)
    if purpose and len(functions) == READ:  # There may be more copies, each with words of its own.
        # Leaving those out must not leave an article on its own, as in `a element`.
        pairs = set(pairwise(found[0].subject))
        is_whole = all(pair in pairs for pair in pairwise(purpose.common) if pair[0] in ("a", "an"))
        purpose = replace(purpose, subject=purpose.common) if is_whole else purpose
    return purpose if purpose and purpose.is_clear else None

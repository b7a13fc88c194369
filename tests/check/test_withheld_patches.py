"""Each rule by which a missed twin is named without a patch, and a like edit whose patch is right."""

import pytest

from tests.check.changes import GUARD, STORE, edited, missed
from tests.check.siblings import above, edit_of, swapped
from tests.support.code import COSTS, PRICES, texts

FRAME = texts("renamed-c")["net/frame.c"]
TWICE = (
    '        if code in prices and prices[code] != amount:\n            raise ValueError(f"two prices for {code}")\n'
)
TWIN = PRICES.replace("load_prices", "load_costs")
"""The same names as the edited copy, so that the right patch is the edit itself."""
RULES = {}
"""By rule: a change that gets no patch, a like change, and the sibling as that one's patch must leave it."""


def rule(name, withheld, own, other, *swaps, paths=("a.py", "b.py")):
    RULES[name] = withheld, edit_of(own, other, *swaps, paths=paths), swapped(other, *swaps)


GUARDED = above(STORE, GUARD)
ACCENTED = "# Coûts par pièce\n" + TWIN
for saved_as, data in {
    "Latin-1": ACCENTED.encode("latin-1"),
    "UTF-16": ACCENTED.encode("utf-16"),
}.items():
    rule(saved_as, edit_of(PRICES, data, GUARDED), PRICES, ACCENTED, GUARDED)
C_FILES = ("a.c", "b.c")
BOUND = ("len >= cap", "len > cap")
rule(
    "old Mac line ends",
    edit_of(FRAME, FRAME.replace("\n", "\r"), BOUND, paths=C_FILES),
    FRAME,
    FRAME,
    BOUND,
    paths=C_FILES,
)

LABELLED = edited(FRAME, "    out[got] = 0;", "    trace_frame(c, got);\ndone:\n    out[got] = 0;")
rule(
    "a label that the sibling still jumps to",
    edit_of(LABELLED, edited(LABELLED, "continue;", "goto done;"), ("done:\n", ""), paths=C_FILES),
    LABELLED,
    LABELLED,
    ("done:\n", ""),
    paths=C_FILES,
)
rule(
    "result does not parse",
    edit_of(PRICES, TWIN, ("!= amount", "!= amount +")),
    PRICES,
    TWIN,
    ("!= amount", "!= amount + 1"),
)

AUDIT = "        audit(row)\n"
rule(
    "half a move",
    edit_of(edited(PRICES, *above(STORE, AUDIT)), TWIN, (AUDIT, ""), above("        try:", AUDIT)),
    edited(PRICES, *above(STORE, AUDIT)),
    edited(TWIN, *above(STORE, AUDIT)),
    (AUDIT, ""),
    above("        try:", AUDIT),
)

# In C, where macros keep the parser from judging the result.
END = "    out[got] = 0;\n"
LOGGED = edited(FRAME, END, END + "    log_frame(c->peer, FRAME_IN);\n    c->frames++;\n    touch(&c->idle_timer);\n")
rule(
    "bracket left open",
    edit_of(LOGGED, FRAME, above(END, "    if (out) {\n"), above("    touch(", "    }\n"), paths=C_FILES),
    LOGGED,
    FRAME,
    (END, "    if (out) { out[got] = 0; }\n"),
    paths=C_FILES,
)

PARTS = PRICES.replace("code", "part")
rule(
    "new local takes a name of the sibling's",
    edit_of(PRICES, PARTS, above(STORE, "        part = amount / 2\n        audit(part)\n")),
    PRICES,
    PARTS,
    above("        try:", "        half = row.width / 2\n        audit(half)\n"),
)

CLEANED = (', ".")', ', ".").removeprefix(currency.symbol).strip(" ")')
rule(
    "one of the edited words is another there",
    edit_of(PRICES, COSTS, CLEANED, ('row["price"]', 'row["net"]')),
    PRICES,
    TWIN,
    CLEANED,
    ('row["price"]', 'row["net"]'),
)
rule(
    "removed lines have a word more there",
    edit_of(PRICES, edited(TWIN, "!= amount", "!= -amount"), (TWICE, "")),
    PRICES,
    TWIN,
    (TWICE, ""),
)
rule(
    "removed lines have another operator there",
    edit_of(PRICES, edited(TWIN, "prices and", "prices or"), (TWICE, "")),
    PRICES,
    TWIN,
    (TWICE, ""),
)

COUNT = "        seen += 1\n"
COUNTED = edited(PRICES, *above("    return", COUNT))
LAST = f"{STORE}(amount, currency)\n"
WRAPPED = (LAST + COUNT, f"        if amount:\n    {LAST}    {COUNT}")
rule("a line to indent is missing there", edit_of(COUNTED, TWIN, WRAPPED), COUNTED, COUNTED, WRAPPED)

LOG = "        log.debug(row)\n"
TRACED = edited(PRICES, *above("        try:", LOG))
AROUND = (f"continue\n{LOG}        try:", f"break\n{LOG}        stats.count(code)\n        try:")
rule("two edits meet there", edit_of(TRACED, TWIN, AROUND), TRACED, TRACED, AROUND)

FLOORED = ("convert(amount,", "convert(floor(amount),")
IMPORT = "from math import floor\n\n\n"
rule(
    "a name is spelt there, but not bound",
    edit_of(IMPORT + PRICES, TWIN + "\n\ndef area(floor):\n    return floor.size\n", FLOORED),
    IMPORT + PRICES,
    IMPORT + TWIN,
    FLOORED,
)
RATED = ("convert(amount,", "convert(amount * rate,")
EARLY, LATE = (above(line, "    rate = rates.today()\n") for line in ("    for row", "    return"))
rule(
    "a local is set there only further down",
    edit_of(edited(PRICES, *EARLY), edited(TWIN, *LATE), RATED),
    edited(PRICES, *EARLY),
    edited(TWIN, *EARLY),
    RATED,
)
NOTED = above("        try:", "        audit(currency)\n")
rule(
    "a name is part of an expression there",
    edit_of(PRICES, swapped(TWIN, ("(amount, currency)", "(amount, shop.currency)"), ("currency):", "shop):")), NOTED),
    PRICES,
    TWIN,
    NOTED,
)
ORDERS, _ = texts("renamed-go").values()
HELPED = ORDERS + "\nfunc backlog() int {\n\treturn 3\n}\n"
rule(
    "a function of another package",
    edit_of(HELPED, ORDERS, (":= 0", ":= backlog()"), paths=("a/a.go", "b/b.go")),
    HELPED,
    ORDERS,
    (":= 0", ":= backlog()"),
    paths=("a/a.go", "a/b.go"),
)
rule(
    "a name from another file of the edited package",
    edit_of(ORDERS, ORDERS, (":= 0", ":= backlog()"), paths=("a/a.go", "b/b.go")),
    ORDERS,
    ORDERS,
    (":= 0", ":= backlog()"),
    paths=("a/a.go", "a/b.go"),
)
rule(
    "the edit changes nothing in the sibling's names",
    edit_of(
        edited(PRICES, "convert(amount,", "convert(amount, RAW,").replace("log.warning(", "log.warning(NET, "),
        edited(TWIN, "convert(amount,", "convert(amount, RAW,").replace("log.warning(", "log.warning(RAW, "),
        ("RAW", "NET"),
    ),
    PRICES,
    TWIN,
    ("(amount, currency)", "(amount, NET)"),
)
rule(
    "a local stands where the sibling has a literal",
    edit_of(PRICES, swapped(TWIN, ("(amount, currency)", '(amount, "EUR")'), (", currency):", "):")), NOTED),
    PRICES,
    TWIN,
    NOTED,
)


def test_a_closing_brace_on_a_line_of_its_own_is_part_of_the_patch(work):
    wrapped = above(END, "    if (out) {\n"), above("    touch(", "    }\n")
    [sibling] = missed(work.change(*edit_of(LOGGED, LOGGED, *wrapped, paths=C_FILES)))
    work.apply(sibling["patch"])
    assert work.read("b.c") == swapped(LOGGED, *wrapped)


@pytest.mark.parametrize("name", RULES)
def test_the_sibling_is_named_without_a_patch(work, name):
    [sibling] = missed(work.change(*RULES[name][0]))
    assert sibling["patch"] is None


@pytest.mark.parametrize("name", RULES)
def test_a_like_edit_that_carries_over_gets_its_patch(work, name):
    _, change, patched = RULES[name]
    [sibling] = missed(work.change(*change))
    work.apply(sibling["patch"])
    assert work.read(sibling["path"]) == patched


def test_a_syntax_error_that_the_sibling_had_already_costs_no_patch(work):
    broken = TWIN + "\n\ndef unfinished(:\n    pass\n"
    [sibling] = missed(work.change(*edit_of(PRICES, broken, GUARDED)))
    work.apply(sibling["patch"])
    assert work.read("b.py") == swapped(broken, GUARDED)


def test_a_patch_for_c_must_parse_too(work):
    files = texts("renamed-c")
    repo_file = files["net/frame.c"]
    sound = work.change(files, {"net/frame.c": edited(repo_file, "(len >= cap)", "(len >= cap + 1)")})
    work.repo.write({"net/frame.c": edited(repo_file, "(len >= cap)", "(len >= cap +)")})
    assert [bool(sibling["patch"]) for document in (sound, work.check()) for sibling in missed(document)] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("own", "other"),
    [
        pytest.param('    """Prices."""\n', '    """Costs."""\n', id="both have a docstring"),
        pytest.param("", '    """Costs."""\n', id="only the sibling has one"),
        pytest.param('    """Prices."""\n', "", id="only the edited copy has one"),
    ],
)
def test_lines_added_at_the_top_go_below_the_siblings_one_docstring(work, own, other):
    first, guard = "    prices = {}", "    if source is None:\n        raise NoSource(currency)\n"
    copies = edited(PRICES, *above(first, own)), edited(TWIN, *above(first, other))
    [sibling] = missed(work.change(*edit_of(*copies, above(first, guard))))
    work.apply(sibling["patch"])
    assert work.read("b.py") == edited(TWIN, *above(first, other + guard))


def test_a_comment_that_differs_is_not_repeated(work):
    copies = [edited(text, *above(STORE, f"        # {word}\n")) for text, word in ((PRICES, "net"), (TWIN, "gross"))]
    [sibling] = missed(work.change(*edit_of(*copies, above("        # net", GUARD))))
    work.apply(sibling["patch"])
    assert work.read("b.py") == edited(copies[1], *above("        # gross", GUARD))


def test_a_member_takes_no_counterpart_that_is_not_one(work):
    own = edited(PRICES, "    return prices", "    log(source.ready)\n    return prices")
    other = edited(TWIN, "    return prices", "    log(source.wait())\n    return prices")
    [sibling] = missed(work.change(*edit_of(own, other, ("if not code", "if not source.ready or not code"))))
    assert "wait or" not in (sibling["patch"] or "")

import textwrap

import numpy as np
import pytest

from tests.support.code import (
    COSTS,
    LANGUAGES,
    PRICES,
    SUMMARY,
    as_class,
    findings,
    function,
    hidden,
    places,
    steps,
    texts,
    verdicts,
)
from twinwatch.matching.groups import find_groups
from twinwatch.model import pattern_key
from twinwatch.settings import Settings


def test_layout_and_comments_leave_a_copy_exact():
    other = PRICES.replace("prices = {}", '"""Reads them."""\n    prices = {  }  # by code\n').replace(", c", ",\n c")
    assert [finding.kind for finding in findings({"a.py": PRICES, "b.py": other})] == ["exact"]


@pytest.mark.parametrize("other", [COSTS, PRICES.replace('"#"', '";"'), PRICES.replace("load_prices", "load")])
def test_another_name_or_value_makes_a_copy_structural(other):
    assert [(f.kind, f.similarity) for f in findings({"a.py": PRICES, "b.py": other})] == [("structural", 1)]


@pytest.mark.parametrize("case", ["functional-loop-or-comprehension", "functional-guard-or-nesting"])
def test_a_rewrite_is_functional(case):
    assert [finding.kind for finding in findings(texts(case))] == ["functional"]


def test_the_same_calls_put_to_another_use_are_no_rewrite():
    files = texts("functional-loop-or-comprehension")
    files["dashboard/stats.py"] = textwrap.dedent("""\
        def audit(case, start):
            try:
                alerts.send(case.number, Summary.empty())
            except OSError:
                log.info("failed")
            owners = Counter(start).most_common(1)
            name = case.owner.lower()
            first = sorted(case.opened_at, case.closed_at)
            middle = statistics.median(start)
            age = case.deadline.total_seconds()
            return Summary(owners, name, first, middle, age)
    """)
    assert findings(files) == []


@pytest.mark.parametrize(("lines", "found"), [(10, 0), (11, 1)])
def test_two_copies_need_more_than_ten_lines(lines, found):
    body = steps(lines - 2) + "\n    # Comments and blank lines do not count.\n"
    assert len(findings({"a.py": function("a", body), "b.py": function("b", body)})) == found


def test_short_code_needs_three_copies():
    files = texts("three-short-copies")
    assert len(findings(files)[0].copies) == 3
    del files["src/rate.js"]
    assert findings(files) == []
    assert hidden(files) == {"too short"}


def test_a_language_can_have_its_own_size_limit():
    files = texts("renamed-python") | texts("renamed-go")
    assert [f.copies[0].language for f in findings(files, language_min_lines={"python": 16})] == ["go"]


def test_reordered_statements_are_still_one_copy():
    swapped = steps(3) + steps(1, 8) + steps(5, 3) + steps(3, 9)
    assert places({"a.py": function("a", steps(12)), "b.py": function("b", swapped)}) == [["a.py:1-14", "b.py:1-14"]]


def test_a_block_is_cut_at_whole_statements_and_spans_an_added_one():
    one = function("a", steps(14, 100) + steps(14) + steps(14, 200))
    other = function("b", steps(9, 300) + steps(7) + "    note(x)\n" + steps(7, 7) + steps(20, 400))
    assert places({"a.py": one, "b.py": other}) == [["a.py:16-29", "b.py:11-25"]]


def test_a_chain_of_likenesses_does_not_join_its_ends():
    files = {f"{n}.py": function("f", steps(16, 3 * n)) for n in range(6)}
    assert findings(files)
    assert not any({"0.py", "5.py"} <= set(finding.file_paths) for finding in findings(files))


def test_a_copied_class_is_one_finding():
    files = {"a.py": as_class("A", PRICES, SUMMARY) + "\n" + function("own", steps(30))}
    files["b.py"] = as_class("B", COSTS, SUMMARY)
    [found] = findings(files)
    assert [(copy.scope, copy.symbol) for copy in found.copies] == [("class", "A"), ("class", "B")]


def test_a_copied_file_is_one_finding():
    [found] = findings({"a.py": f"import csv\n{PRICES}\n{SUMMARY}", "b.py": f"{COSTS}\n{SUMMARY}"})
    assert [(copy.scope, copy.place) for copy in found.copies] == [("file", "a.py:2-39"), ("file", "b.py:1-38")]


def test_a_row_of_short_functions_counts_together():
    row = "\n".join(function(f"f{n}", steps(3, 3 * n)) for n in range(3))
    files = {"a.py": f"{row}\n{function('a', steps(30, 50))}", "b.py": f"{row}\n{function('b', steps(30, 90))}"}
    assert places(files) == [["a.py:1-17", "b.py:1-17"]]


def test_a_part_of_a_finding_is_reported_only_with_more_copies():
    files = {"a.py": as_class("A", PRICES, SUMMARY), "b.py": as_class("B", PRICES, SUMMARY), "c.py": COSTS}
    assert sorted(len(finding.copies) for finding in findings(files)) == [2, 3]


def test_c_and_cpp_are_compared_but_unrelated_languages_are_not():
    frame, reply = texts("renamed-c").values()
    assert len(findings({"a.c": frame, "b.cpp": reply})) == 1
    body = "class A {\n void f(int x, int y) {\n" + "".join(f"  if (ok{n}(x)) go{n}(y);\n" for n in range(12)) + "}}"
    assert len(findings({"A.java": body, "B.java": body})) == 1
    assert findings({"A.java": body, "B.cs": body}) == []


def test_a_block_in_fifty_unlike_functions_is_one_finding():
    files = {f"{n}.py": function("f", steps(9, 100 * n + 100) + steps(12) + steps(9, 100 * n + 150)) for n in range(50)}
    assert [len(finding.copies) for finding in findings(files)] == [50]


def test_copies_that_each_use_other_members_are_one_finding():
    files = {f"{n}.py": PRICES.replace("(source)", f"(source.feed{n})") for n in range(300)}
    assert [len(finding.copies) for finding in findings(files)] == [300]


def test_places_with_one_shape_join_even_when_the_index_paired_them_apart():
    files = {f"{n}.py": function("f", steps(n + 1, 100 * n + 100) + steps(12)) for n in range(4)}
    corpus, _ = verdicts(files)
    form = {corpus.paths[corpus.file_of[body]]: number for number, body in enumerate(corpus.samples)}

    def block(n):
        return n + 2, n + 13

    pairs = [[form[f"{a}.py"], form[f"{b}.py"], *block(a), *block(b), 1000, 0] for a, b in ((0, 1), (2, 3))]
    assert [len(group.places) for group in find_groups(corpus, np.array(pairs))] == [4]


def test_the_id_survives_moves_renames_and_one_more_copy():
    [before] = findings({"a.py": PRICES, "b.py": COSTS})
    edited = PRICES.replace("    return prices", "    audit(prices)\n    return prices")
    [after] = findings({"z/moved.py": "import csv\n\n" + PRICES, "b.py": COSTS, "c.py": edited})
    assert len(after.copies) == 3
    assert after.id == before.id != findings(texts("renamed-go"))[0].id


def test_pattern_key():
    assert pattern_key(["src/api/users.py", "lib/orders.py"]) == "api-users-lib-orders"
    assert pattern_key(["main.go"]) == "root-main"
    assert len(pattern_key([f"folder/file{n}.py" for n in range(9)])) == 60


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_renamed_function_is_worth_an_issue(language):
    assert findings(texts(f"renamed-{language}"))[0].worth >= Settings().min_worth


def test_more_lines_rank_higher_and_are_more_severe():
    large = function("large", steps(60))
    found = findings({"a.py": PRICES, "b.py": COSTS, "c.py": large, "d.py": large})
    assert [finding.file_paths for finding in found] == [("c.py", "d.py"), ("a.py", "b.py")]
    assert found[0].severity == "high" != found[1].severity

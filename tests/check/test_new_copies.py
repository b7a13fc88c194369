"""Only the duplication that a change adds is reported."""

import textwrap

import pytest

from tests.check.changes import edited, guarded, new_copies
from tests.support.code import COSTS, LANGUAGES, PRICES, as_class, function, steps, texts
from twinwatch.errors import UsageError

BOTH = {"a.py": PRICES, "b.py": COSTS}
RENAMED = PRICES.replace("code", "key").replace("amount", "n").replace("def load_prices", "def read")
RENAMED = RENAMED.replace("source", "stream")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_renamed_copy_is_reported_in_every_language(work, language):
    (old, text), (new, copy) = texts(f"renamed-{language}").items()
    document = work.change({old: text}, {new: copy})
    [finding] = document["findings"]
    assert (new_copies(document), finding["existing"]["path"]) == ([[new]], old)
    assert finding["score"] >= 0.85 and finding["steps"]


def test_a_copy_that_differs_in_names_alone_is_told_to_call_the_original(work):
    [finding] = work.change({"a.py": PRICES}, {"b.py": RENAMED})["findings"]
    assert (finding["remedy"], finding["steps"][0]["text"]) == ("call", "Call load_prices in a.py instead.")
    assert list(finding["score_parts"]) == ["structure", "calls", "size", "names", "signature"]


def test_a_body_pasted_into_another_function_is_told_to_call_the_original(work):
    body = "".join(PRICES.splitlines(keepends=True)[1:-1])
    pasted = f"def sync(source, currency, shop):\n{steps(6)}{body}{steps(6, 6)}"
    [finding] = work.change({"a.py": PRICES}, {"b.py": pasted})["findings"]
    assert (finding["remedy"], finding["steps"][0]["text"]) == ("call", "Call load_prices in a.py instead.")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        pytest.param("@admin\n" + PRICES, "@cached\n" + PRICES, id="decorators"),
        pytest.param("@admin\n" + PRICES, PRICES, id="one decorator"),
        pytest.param("Decimal = float\n" + PRICES, "Decimal = int\n" + PRICES, id="a global"),
        pytest.param("from x import Decimal\n" + PRICES, "from y import Decimal\n" + PRICES, id="an import"),
        pytest.param(PRICES, PRICES.replace('"#"', '"# "'), id="a space in a string"),
    ],
)
def test_a_copy_that_behaves_differently_is_not_exact_and_is_not_told_to_call_the_original(work, old, new):
    [finding] = work.change({"a.py": old}, {"b.py": new})["findings"]
    assert (finding["remedy"], finding["grade"], finding["kind"]) == ("merge", "similar", "structural")
    assert finding["differences"]


def test_a_copy_with_other_values_gets_the_differences_and_a_name_for_the_shared_code(work):
    [finding] = work.change({"a.py": PRICES}, {"b.py": COSTS})["findings"]
    assert finding["remedy"] == "merge"
    assert ('"cost"', '"price"') in [(each["new"], each["existing"]) for each in finding["differences"]]
    assert "load_prices_or_costs" in finding["steps"][0]["text"]


def test_weights_and_grades_are_settings(work):
    assert work.change({"a.py": PRICES}, {"b.py": PRICES})["findings"][0]["grade"] == "exact"
    work.repo.write({"b.py": edited(COSTS, "    return", "    if not costs:\n        raise Empty(source)\n    return")})
    assert work.check()["findings"][0]["grade"] == "similar"
    assert work.check(weights="structure=0,calls=0,size=0,names=0")["findings"][0]["score"] == 1
    strict = work.check(similar_score=0.99, exact_score=1)
    assert (strict["findings"], strict["hidden"]) == ([], {"score too low": 1})
    with pytest.raises(UsageError, match="All weights are 0"):
        work.check(weights="structure=0,calls=0,size=0,names=0,signature=0")


def test_a_copy_that_is_only_renamed_is_reported_whatever_the_weights(work):
    assert new_copies(work.change({"a.py": PRICES}, {"b.py": COSTS}, weights="names=100")) == [["b.py"]]


@pytest.mark.parametrize(
    "after",
    [
        pytest.param({"a.py": function("other", steps(12)) + PRICES}, id="other code in the file"),
        pytest.param({"a.py": guarded(PRICES), "b.py": guarded(PRICES)}, id="both edited"),
        pytest.param({"a.py": RENAMED}, id="locals renamed"),
        pytest.param({"a.py": None, "pkg/c.py": PRICES}, id="file renamed"),
        pytest.param({"a.py": None, "pkg/c.py": guarded(PRICES)}, id="file renamed and edited"),
        pytest.param({"a.py": "x = 1\n", "b.py": COSTS + RENAMED}, id="function moved beside its copy"),
        pytest.param({"a.py": "x = 1\n", "c.py": as_class("Loader", RENAMED)}, id="function moved into a class"),
        pytest.param({"a.py": None, "b.py": None, "c.py": PRICES + COSTS}, id="both moved"),
        pytest.param({"a.py": None}, id="copy removed"),
    ],
)
def test_old_duplication_stays_quiet(work, after):
    assert work.change(BOTH, after)["findings"] == []


def test_a_change_that_leaves_fewer_copies_stays_quiet(work):
    after = {"a.py": "x = 1\n", "c.py": "x = 2\n", "shared.py": RENAMED}
    assert work.change(BOTH | {"c.py": PRICES}, after)["findings"] == []


def test_a_third_copy_is_new_and_the_moved_one_is_not(work):
    document = work.change(BOTH, {"a.py": None, "moved.py": PRICES, "third.py": guarded(PRICES)})
    assert (new_copies(document), len(document["findings"][0]["copies"])) == ([["third.py"]], 3)


def test_a_copy_beside_its_original_is_the_new_one(work):
    [finding] = work.change({"a.py": PRICES}, {"a.py": COSTS + "\n\n" + PRICES})["findings"]
    assert [(copy["symbol"], copy["new"]) for copy in finding["copies"]] == [
        ("load_costs", True),
        ("load_prices", False),
    ]


def test_two_copies_that_arrive_together_are_both_new(work):
    assert new_copies(work.change({"x.py": "x = 1\n"}, BOTH)) == [["a.py", "b.py"]]


def test_a_copied_class_is_one_warning(work):
    methods = [function(f"m{n}", steps(12, 20 * n)) for n in range(3)]
    document = work.change({"a.py": as_class("A", *methods)}, {"b.py": as_class("B", *methods)})
    assert new_copies(document) == [["b.py"]]


def test_a_short_copy_counts_once_it_is_the_third(work):
    first, second, third = ({path: text} for path, text in texts("three-short-copies").items())
    assert work.change(first, second)["findings"] == []
    assert new_copies(work.change({}, third)) == [list(third)]


def test_the_ignore_comment_that_is_shown_silences_the_warning(work):
    [finding] = work.change({"a.py": PRICES}, {"b.py": COSTS})["findings"]
    work.repo.write({"b.py": f"{finding['ignore_comment']}\n{COSTS}"})
    assert work.check()["findings"] == []


@pytest.mark.parametrize(("name", "head"), [(".twinwatch.toml", ""), ("pyproject.toml", "[tool.twinwatch]\n")])
def test_the_allow_entry_that_is_shown_silences_the_warning(work, name, head):
    [finding] = work.change({"a.py": PRICES, name: head}, {"b.py": COSTS})["findings"]
    work.repo.write({name: head + finding["allow_entry"], "b.py": edited(COSTS, ".upper()", ".lower()")})
    document = work.check()
    assert (document["findings"], document["hidden"]) == ([], {"allowed": 1})


def test_folders_that_are_kept_apart_and_tests_stay_quiet(work):
    after = {"apps/b/x.py": COSTS, "tests/test_x.py": COSTS}
    assert work.change({"apps/a/x.py": PRICES}, after, keep_apart="apps/*")["findings"] == []
    assert new_copies(work.check()) == [["apps/b/x.py"]]


def test_a_path_limits_the_warnings_and_not_the_comparison(work):
    work.change({"lib/a.py": PRICES, "web/x.py": "x = 1\n"}, {"app/b.py": COSTS, "web/x.py": "x = 2\n"})
    assert (new_copies(work.check(path="app")), new_copies(work.check(path="web"))) == ([["app/b.py"]], [])


def test_a_file_that_cannot_be_parsed_is_named(work):
    after = {"b.py": b"\0\1\2" * 50, "c.py": textwrap.indent(COSTS[:200], "  ") + "((("}
    assert {"path": "b.py", "reason": "binary"} in work.change({"a.py": PRICES}, after)["skipped_files"]


def test_nobody_is_told_to_call_into_a_page(work):
    script = texts("renamed-javascript")["web/profiles.js"]
    [finding] = work.change({"a.html": f"<script>\n{script}</script>\n"}, {"b.js": script})["findings"]
    assert finding["remedy"] != "call"


@pytest.mark.parametrize(
    "hiding", ["#if 0\n{}#endif\n", "// Code generated by a tool. DO NOT EDIT.\n{}"], ids=["blanked", "skipped"]
)
def test_copies_that_were_not_read_at_the_base_are_not_new(work, hiding):
    both = "".join(texts("renamed-c").values())
    document = work.change({"a.c": hiding.format(both)}, {"a.c": both})
    assert (document["findings"], document["hidden"]["alike before the change"]) == ([], 1)

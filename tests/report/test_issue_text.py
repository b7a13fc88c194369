import re
from dataclasses import replace
from html.parser import HTMLParser

import cmarkgfm
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.findings import COMMIT, advice, draft, finding, shape, unwritten
from twinwatch.errors import UsageError
from twinwatch.marker import encode, find
from twinwatch.model import Code
from twinwatch.output.issue import check_template
from twinwatch.output.markdown import code_span, fenced, phrase, sentence
from twinwatch.output.templating import Templates
from twinwatch.triage.identity import mark

USERS = finding("users", "api/users.py", "lib/orders.py", name="retry loop in fetch_user and Orders.fetch")
HOSTILE = [
    "@trap",
    "trap#12",
    "`trap` @trap ``",
    "--> <b>trap</b> <!--",
    "{{ trap }}",
    "\n::error::trap",
    "x\r\r# @trap\n\n- [ ] @trap",
    "a | @trap \\| @trap \\\\| @trap \\",
    "[trap](https://trap.example) www.trap.example __trap__ :trap: $trap$ GH-1trap",
    "\n```\n@trap\n~~~\n@trap",
    "\n" + "`" * 300 + "\n@trap",
    " ".join("`" * n for n in range(1, 90)) + " @trap",
    "\x1b[2J\x00\u202e\x0c\u2028@trap\udcff",
]


class Page(HTMLParser):
    """Markdown as GitHub's renderer shows it."""

    def __init__(self, markdown):
        super().__init__()
        self.prose, self.code, self.tags, self.comments, self.depth = "", [], [], [], 0
        self.feed(cmarkgfm.github_flavored_markdown_to_html(markdown, cmarkgfm.Options.CMARK_OPT_UNSAFE))

    def handle_starttag(self, tag, _):
        self.tags.append(tag)
        self.depth += tag == "code"

    def handle_endtag(self, tag):
        self.depth -= tag == "code"

    def handle_data(self, data):
        if self.depth:
            self.code.append(data)
        else:
            self.prose += data

    def handle_comment(self, data):
        self.comments.append(f"<!--{data}-->")


def test_issue_has_the_promised_title_and_parts_in_order():
    written = draft(USERS, link=lambda copy: f"https://github.example/{copy.path}")
    assert written.title == "[duplicate-code] Duplicate Code: retry loop in fetch_user and Orders.fetch"
    parts = f"""# Duplicate Code Detected: {USERS.name}|## Summary|## Duplication Details|Severity: High|Occurrences: 2
        |Locations:|api/users.py (lines 10-24)|(https://github.example/api/users.py)|lib/orders.py (lines 30-44)
        |## Impact|Maintainability|Bug Risk|Code Bloat|## Refactoring Recommendations|1. |## Implementation Checklist
        |- [ ] Review findings|- [ ] Agree extraction target or shared utility|- [ ] Implement refactor
        |- [ ] Update tests|- [ ] Verify behavior parity|## Analysis Metadata|Analyzed Files: 12"""
    assert re.match(".*".join(re.escape(part.strip()) for part in parts.split("|")), written.body, re.DOTALL)
    tags = Page(written.body).tags
    assert (tags.count("ol"), tags.count("td"), tags.count("input"), tags.count("a")) == (1, 3, 5, 3)


@pytest.mark.parametrize("text", HOSTILE, ids=range(len(HOSTILE)))
def test_repository_text_lands_in_code_elements_and_changes_no_structure(text):
    def written(text):
        about = finding("odd", f"{text}/a.py", f"b/{text}", symbol=text, name=f"loop in {text}, twice")
        return draft(about, advice(about, text, code=f"x = 1\n{text}", entries=11), link=lambda copy: "../a.py")

    issue = written(text)
    page, harmless = Page(issue.body), Page(written("plain").body)
    assert "trap" in "".join(page.code)
    assert "trap" not in page.prose.partition("Summary")[2]
    assert not re.search(r"[@#<>`:{}\[\]$]trap|trap[#<`\]]|www\.|GH-1", page.prose + Page(issue.title).prose)
    assert [tag for tag in page.tags if tag != "code"] == [tag for tag in harmless.tags if tag != "code"]
    assert page.comments == [encode(find(issue.body))]
    assert re.sub("\u200b", "", issue.title + issue.body.replace("\n", "")).isprintable()


@settings(deadline=None)
@given(st.text("`|\\ a@<*\n", min_size=1).filter(str.strip))
def test_spans_and_blocks_show_their_text_exactly(text):
    line = " ".join(filter(None, map(str.strip, text.split("\n"))))
    assert Page(f"a {code_span(text)} b").code == [line]
    assert Page(f"| a |\n|---|\n| {code_span(text, in_table=True)} |").code == [line]
    assert Page(fenced(text, "c`pp\n")).code == [text.strip("\n") + "\n"]


def test_sentence_keeps_neighbouring_code_parts_and_our_own_signs_apart():
    page = Page(sentence(("Takes *args <T> \\", Code("@a"), "", Code("`@b"), ".")))
    assert (page.prose.strip(), page.code) == ("Takes *args <T> \\.", ["@a`@b"])


def test_only_the_words_of_a_name_that_could_act_are_set_as_code():
    assert phrase("loop in größe, Foo.__init__, a::b and 2 more") == "loop in größe, `Foo.__init__`, `a::b` and 2 more"


def test_marker_in_the_duplicated_code_does_not_pass_for_the_issues():
    body = draft(USERS, advice(USERS, code=encode(mark(finding("other"), None)))).body
    assert find(body).finding == USERS.id
    assert find(body.rpartition("<!--")[0].replace("```", "")) is None


def test_largest_finding_fits_with_every_section_and_the_marker_whole():
    paths = (f"{shape(n, 20)}/{n}.py" for n in range(2000))
    huge = finding("huge", *paths, name="𝕏@ " * 400, code=[shape(n, 60) for n in range(2000)])  # noqa: RUF001
    issue = draft(huge, advice(huge, "价" * 5000, ("价" * 900 + "\n") * 100, 30), link=lambda copy: "x" * 900)
    assert len(issue.body.encode()) <= 65_536 and len(issue.title.encode("utf-16-le")) <= 2 * 256
    assert Page(issue.body).comments == [encode(find(issue.body))]
    assert unwritten(find(issue.body)) == mark(huge, COMMIT)
    assert "Occurrences: 2000" in issue.body and "Analyzed Files: 12" in issue.body


def test_sixty_copies_are_all_listed():
    assert "f59.py (lines" in draft(finding("many", *(f"f{n}.py" for n in range(60)))).body


@pytest.fixture
def custom(tmp_path):
    def write(source):
        (tmp_path / "own").mkdir(exist_ok=True)
        (tmp_path / "own" / "issue.md.j2").write_bytes(source if isinstance(source, bytes) else source.encode())
        return tmp_path / "own"

    return write


def test_custom_template_can_replace_one_section(custom):
    folder = custom('{% extends "builtin/issue.md.j2" %}{% block checklist %}Ask @team.\n{% endblock %}')
    body = draft(USERS, templates=folder).body
    assert "Ask @team." in body and "## Impact" in body and "Review findings" not in body


@pytest.mark.parametrize(
    "source",
    [
        "`{{ name }}` `in {{ copies[0].path }}` {{ copies[0].symbol | replace('`', '') }} {{ name[:-1] }}",
        "{{ name }} {{ copies[0].path | lower }} {{ 'In ' ~ copies[0].symbol }} {{ summary[0] }}",
        "````\nnever closed",
        "- item\n\n  ```\n  never closed",
        "~~~\n{% for n in range(50000) %}{{ name }}\n{% endfor %}~~~",
        "{% for n in range(50000) %}{{ name }} {% endfor %}",
    ],
)
def test_custom_template_cannot_break_the_marker_the_size_or_inertness(custom, source):
    about = finding("odd", "@trap/a.py", "b.py", symbol="@trap", name="@trap")
    body = draft(about, advice(about, "@trap"), custom(source)).body
    page = Page(body)
    assert len(body) <= 65_536 and "@trap" not in page.prose
    assert page.comments == [encode(find(body))] and unwritten(find(body)) == mark(about, COMMIT)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\n{% if %}", r"issue.md.j2, line 2, is broken"),
        ("\n\n{{ nmae }}", "line 3, is broken: 'nmae' is undefined"),
        ("{% for step in steps %}{{ step.txet }}{% endfor %}", "txet"),
        ("{{ name | shout }}", "shout"),
        ("{{ 1 / 0 }}", "division by zero"),
        ("{{ name.__class__.__mro__ }}", "unsafe"),
        ("{% include 'issue.md.j2' %}", "recursion"),
        ("{% include 'none.j2' %}", "no template none.j2"),
        ("{% include '../private.j2' %}", "lies outside"),
        ("{% include 'link.j2' %}", "lies outside"),
        ("{% include 'notes.txt' %}", "not a template"),
        ("{# nothing #}\n", "empty issue"),
        (b"caf\xe9", "not UTF-8"),
    ],
)
def test_broken_template_is_named_with_its_fault(custom, source, message):
    folder = custom(source)
    (folder.parent / "private.j2").write_text("private")
    (folder / "notes.txt").write_text("private")
    (folder / "link.j2").symlink_to("../private.j2")
    with pytest.raises(UsageError, match=message):
        check_template(Templates(folder))


def test_templates_folder_that_would_have_no_effect_is_an_error(tmp_path):
    with pytest.raises(UsageError, match="does not exist"):
        Templates(tmp_path / "none")
    with pytest.raises(UsageError, match=r"Name yours .*issue\.md\.j2"):
        Templates(tmp_path)


def test_templates_in_the_working_directory_are_not_used(custom, monkeypatch):
    folder = custom("Planted")
    monkeypatch.chdir(folder.rename(folder.with_name("templates")).parent)
    assert "Planted" not in draft(USERS).body


def test_issue_without_differences_has_no_empty_table():
    assert "table" not in Page(draft(USERS, replace(advice(USERS), differences=())).body).tags

"""How many findings get a patch from `fix`, and whether patches break real projects.

`share` only reads the clones. `apply` installs each project's dependencies and runs its code, so give it a machine that
you can throw away.
"""

import json
import os
import posixpath
import shlex
import subprocess
import sys
from collections import Counter, defaultdict
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from benchmarks import clones
from benchmarks.fix_projects import PROBES, PROJECTS, Project
from twinwatch.advice.title import helper_name
from twinwatch.commands.request import open_request
from twinwatch.commands.scan import Analysis, analyse
from twinwatch.languages import LANGUAGES
from twinwatch.model import Finding
from twinwatch.output.fix import fix_document
from twinwatch.refactor.fix import Fix, fix_for

REPOSITORIES = {
    "2dust/v2rayN": "af0eb9ed14",
    "advplyr/audiobookshelf": "1b46d68027",
    "i3/i3": "47cab33aa8",
    "janeczku/calibre-web": "7ec475e1fe",
    "kanboard/kanboard": "2cba210dba",
    "Kozea/Radicale": "f02ff33d82",
    "libre-tube/LibreTube": "fb7dc11e75",
    "lobsters/lobsters": "57268d762e",
    "rxhanson/Rectangle": "64a9186852",
    "sct/overseerr": "46a9b244ef",
    "sqlitebrowser/sqlitebrowser": "57a3e6e95f",
    "sxyazi/yazi": "e8b53ece27",
    "termux/termux-app": "30ebb2dee3",
    "usememos/memos": "76a7629243",
}
"""For `share`. None took part in tuning the patches."""
KINDS = ("twin", "parameters", "block")
SECONDS = 600
TOP, FINDINGS = 20, 100
MIN_LINES = 5
"""Below the default, as long functions are seldom the same to the letter."""
Entry = dict[str, Any]


def fix_of(analysis: Analysis, finding: Finding) -> Fix:
    return fix_for(finding, analysis.codebase, suggested=helper_name(finding, analysis.parsed))


def share(folder: Path, names: list[str]) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    causes: Counter[str] = Counter()
    for name in names:
        settings = {"all": True, "rev": REPOSITORIES.get(name, "HEAD")}
        with analyse(open_request(clones.clone(folder, name), settings)) as analysis:
            findings = [each for each in analysis.scan.findings if each.worth >= analysis.settings.min_worth]
            fixes = [fix_of(analysis, each) for each in findings]
        print(f"{name}: {sum(bool(fix.patch) for fix in fixes)} of {len(fixes)}", file=sys.stderr)
        for fix in fixes:
            title = LANGUAGES[fix.finding.copies[0].language].title.replace("TSX", "TypeScript")
            is_first = title in ("Python", "JavaScript", "TypeScript")
            for row in (title, "~all", *["~Python, JavaScript, TypeScript"] * is_first):
                counts[row].update(findings=1, patched=bool(fix.patch), whole=fix.is_whole)
            causes.update([fix.cause] if fix.cause else [])
    print("| language | findings | with a patch | of which merge all |\n|---|---|---|---|")
    for row, count in sorted(counts.items()):
        part = count["patched"] / count["findings"]
        print(f"| {row.lstrip('~')} | {count['findings']} | {count['patched']} ({part:.0%}) | {count['whole']} |")
    print("refusals:", ", ".join(f"{cause} {count}" for cause, count in causes.most_common()))


def shell(command: str, tree: Path) -> tuple[bool, str]:
    done = subprocess.run(["timeout", str(SECONDS), "sh", "-c", command], cwd=tree, capture_output=True)
    return done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")


def restore(tree: Path, fix: Entry) -> None:
    clones.git(tree, "checkout", "--quiet", "--", ".")
    clones.git(tree, "clean", "--quiet", "--force", "--", *(helper["path"] for helper in fix["helpers"]))


def filled(template: str, tree: Path, project: Project, paths: list[str]) -> str:
    """Empty if it needs tests, and none is named after one of the files."""
    stems = {posixpath.basename(path.removesuffix("/__init__.py")).partition(".")[0].strip("_") for path in paths}
    tests = sorted({str(each.relative_to(tree)) for stem in stems for each in tree.glob(project.tests.format(stem))})
    folders = sorted({f"./{posixpath.dirname(path)}" for path in paths})
    if "{tests}" in template and not tests:
        return ""
    return template.format(files=shlex.join(paths), folders=shlex.join(folders), tests=shlex.join(tests[:3]))


def ranges_of(fix: Entry) -> list[Entry]:
    return [each for helper in fix["helpers"] for each in helper["replaces"]]


def reached(tree: Path, project: Project, command: str, fixes: list[Entry]) -> list[int]:
    """How many ranges of each patch the tests run, told by a line that prints at the start of each."""
    starts = [[(each["path"], each["start_line"]) for each in ranges_of(fix)] for fix in fixes]
    try:
        for path, number in sorted({start for own in starts for start in own}, reverse=True):
            lines = (tree / path).read_bytes().split(b"\n")
            line, probe = lines[number - 1], PROBES[project.language].format(f"<reached {path}:{number}>")
            lines.insert(number - 1, line[: len(line) - len(line.lstrip())] + probe.encode())
            (tree / path).write_bytes(b"\n".join(lines))
        passes, output = shell(command, tree)
    finally:
        clones.git(tree, "checkout", "--quiet", "--", ".")
    if not passes and len(fixes) > 1:  # One line that does not fit must not hide the others.
        return [reached(tree, project, command, [fix])[0] for fix in fixes]
    return [sum(f"<reached {path}:{number}>\n" in output for path, number in own) for own in starts]


def attempt(tree: Path, project: Project, fix: Entry) -> Entry:
    """A patch is `unchecked` if the project has no command for its files that passes without it."""
    paths = sorted({each["path"] for each in (*ranges_of(fix), *fix["helpers"])})
    old = [path for path in paths if (tree / path).exists()]
    result = {"finding": fix["finding"], "kind": fix["helpers"][0]["kind"], "ranges": len(ranges_of(fix))}
    for how, template in (("tests", project.test), ("compiler", project.compile)):
        if not (command := template and filled(template, tree, project, old)):
            continue
        try:
            subprocess.run(["git", "apply", "--whitespace=nowarn"], cwd=tree, input=fix["patch"].encode(), check=True)
            passes, output = shell(command, tree)
        finally:
            restore(tree, fix)
        if passes:
            return result | {"outcome": how, "command": command}
        result["output"] = output[-1500:]
        if passes_as_it_is(command, tree):
            return result | {"outcome": "broken"}
    return result | {"outcome": "unchecked"}


@cache
def passes_as_it_is(command: str, tree: Path) -> bool:
    return shell(command, tree)[0]


def may_be_twin(finding: Finding) -> bool:
    return finding.kind == "exact" and finding.copies[0].scope != "block"


def sample(tree: Path, project: Project, each_kind: int) -> list[Entry]:
    """Patches of each kind, whatever their worth: of the top findings, of possible twins, and of those most alike."""
    chosen: dict[str | None, list[Fix]] = defaultdict(list)
    settings = {"all": True, "include": list(project.include), "min_lines": MIN_LINES}
    with analyse(open_request(tree, settings)) as analysis:
        top, rest = analysis.scan.findings[:TOP], analysis.scan.findings[TOP:]
        rest_in_turn = sorted(rest, key=lambda each: (not may_be_twin(each), -round(each.similarity, 1)))
        for finding in [*top, *rest_in_turn][:FINDINGS]:
            may_be = ("block",) if finding.copies[0].scope == "block" else ("parameters", "block")
            if any(len(chosen[kind]) < each_kind for kind in (*may_be, *["twin"] * may_be_twin(finding))):
                fix = fix_of(analysis, finding)
                chosen[fix.kind] += [fix] if all(fix.patch != each.patch for each in chosen[fix.kind]) else []
    entries: list[Entry] = fix_document([fix for kind in KINDS for fix in chosen[kind][:each_kind]])["fixes"]
    return entries


def outcomes_in(tree: Path, project: Project, fixes: list[Entry]) -> list[Entry]:
    """They are kept beside the tree, so a later run tries only the patches that broke or have changed."""
    log, commit = tree.parent / f"{tree.name}.json", clones.git(tree, "rev-parse", "HEAD")
    known: dict[str, Entry] = json.loads(log.read_text(encoding="utf-8")) if log.exists() else {}
    keys = [sha256(repr((commit, project, fix["patch"])).encode()).hexdigest() for fix in fixes]
    untold: dict[str, dict[str, Entry]] = defaultdict(dict)
    for key, fix in zip(keys, fixes, strict=True):
        if known.get(key, {}).get("outcome") in (None, "broken"):
            known[key] = attempt(tree, project, fix)
            log.write_text(json.dumps(known), encoding="utf-8")
        print(tree.name, json.dumps(known[key]), file=sys.stderr)
        if known[key]["outcome"] == "tests" and "reached" not in known[key]:
            untold[known[key]["command"]][key] = fix
    for command, own in untold.items():
        for key, count in zip(own, reached(tree, project, command, list(own.values())), strict=True):
            known[key]["reached"] = count
        log.write_text(json.dumps(known), encoding="utf-8")
    return [known[key] for key in keys]


def apply(folder: Path, work: Path, names: list[str], each_kind: int) -> None:
    rows = []
    for name in names:
        project, tree = PROJECTS[name], work / name.replace("/", "+")
        if not tree.exists():
            subprocess.run(["git", "clone", "--quiet", str(clones.clone(folder, name)), str(tree)], check=True)
            subprocess.run(project.setup or "true", shell=True, cwd=tree, check=True)
        rows += [{"project": name} | row for row in outcomes_in(tree, project, sample(tree, project, each_kind))]
    print("| project | language | twin | parameters | block | by its tests | broken | unchecked | ranges reached |")
    print("|---" * 9 + "|")
    for name in (*names, "all"):
        own = [row for row in rows if name in (row["project"], "all")]
        outcomes = Counter(row["outcome"] for row in own)
        kinds = Counter(row["kind"] for row in own if row["outcome"] != "unchecked")
        tested = [row for row in own if row["outcome"] == "tests"]
        hit = f"{sum(row['reached'] for row in tested)} of {sum(row['ranges'] for row in tested)}" if tested else ""
        cells = [name, PROJECTS[name].language if name in PROJECTS else "", *(kinds[kind] for kind in KINDS)]
        print(
            "|", " | ".join(map(str, [*cells, outcomes["tests"], outcomes["broken"], outcomes["unchecked"], hit])), "|"
        )


def main() -> None:
    parser = clones.parser(__doc__)
    parser.add_argument("what", choices=("share", "apply"))
    parser.add_argument("--only", action="append", metavar="OWNER/NAME", help="these repositories, not the usual ones")
    parser.add_argument("--work", type=Path, help="for apply: a folder for the working trees")
    parser.add_argument("--each-kind", type=int, default=12, help="for apply: patches of each kind in a project")
    arguments = parser.parse_args()
    if arguments.what == "share":
        share(arguments.clones, arguments.only or list(REPOSITORIES))
    elif arguments.work is None:
        parser.error("apply needs --work")
    else:
        os.makedirs(arguments.work, exist_ok=True)
        apply(arguments.clones, arguments.work.resolve(), arguments.only or list(PROJECTS), arguments.each_kind)


if __name__ == "__main__":
    main()

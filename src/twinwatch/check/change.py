"""The files of one change, before and after it."""

from collections.abc import Collection, Mapping
from functools import cached_property

from twinwatch.compare.diff import Hunk, edits_between
from twinwatch.compare.excerpt import Excerpt, excerpt_of
from twinwatch.compare.fingerprints import fingerprint, likeness
from twinwatch.errors import UnreadableError
from twinwatch.index.store import Store
from twinwatch.model import Copy, Progress
from twinwatch.parsing.codes import as_shape
from twinwatch.parsing.parsed_file import ParsedFile
from twinwatch.parsing.source import as_utf8
from twinwatch.repository import Snapshot
from twinwatch.settings import Settings

_SAME_FILE = 0.6
"""The likeness from which an added file counts as a deleted one, renamed."""
_MAX_PAIRS = 250_000


class Version:
    """Some files of one tree. Each is parsed when it is first needed."""

    def __init__(self, snapshot: Snapshot, store: Store, progress: Progress | None = None) -> None:
        self.snapshot, self.store = snapshot, store
        files = store.indexes(snapshot, progress)
        self.files = {path: index for path, index in files.items() if index.language}
        self.unreadable = {path: index.skipped for path, index in files.items() if not index.language}
        self._skipped_texts: dict[str, bytes] = {}

    def parsed(self, path: str) -> ParsedFile:
        return self.store.parsed(self.snapshot, path)

    def text_if_unparsed(self, path: str) -> bytes:
        """The text of a file that was skipped for its content, or that the parser did not see whole."""
        if path in self.files:
            file = self.parsed(path)
            return file.text if file.tree.nodes[0].has_error or file.seen != file.text else b""
        if path not in self._skipped_texts:
            try:
                self._skipped_texts[path] = as_utf8(self.snapshot.read(path))
            except UnreadableError:
                self._skipped_texts[path] = b""
        return self._skipped_texts[path]


class Change:
    def __init__(self, before: Version, after: Version, changed: Collection[str], own: Collection[str]) -> None:
        """`before` holds the files that were changed or deleted, and `after` every file. Warnings are for `own`."""
        self.before, self.after = before, after
        self.changed = sorted(after.files.keys() & changed)
        self.in_scope = [path for path in self.changed if path in own]
        self._edits: dict[str, list[Hunk]] = {}

    @cached_property
    def former(self) -> Mapping[str, str]:
        """The path that each changed file had. A new file has none."""
        found = {path: path for path in self.changed if path in self.before.files}
        deleted = [path for path in self.before.files if path not in self.after.snapshot.files]
        by_blob: dict[str, list[str]] = {}
        for path in deleted:
            by_blob.setdefault(self.before.snapshot.files[path], []).append(path)
        for path in self.changed:
            if path not in found and (same := by_blob.get(self.after.snapshot.files[path])):
                found[path] = same.pop()
        added = [path for path in self.changed if path not in found]
        return found | self._renamed([path for paths in by_blob.values() for path in paths], added)

    def _renamed(self, deleted: list[str], added: list[str]) -> dict[str, str]:
        if not 0 < len(deleted) * len(added) <= _MAX_PAIRS:
            return {}
        old = {path: fingerprint(as_shape(self.before.files[path].codes)) for path in deleted}
        new = {path: as_shape(self.after.files[path].codes) for path in added}
        shares = ((likeness(old[a], new[b]), a, b) for b in new for a in old)
        found: dict[str, str] = {}
        for _, source, path in sorted((each for each in shares if each[0] >= _SAME_FILE), reverse=True):
            if path not in found and source in old:
                found[path] = source
                del old[source]
        return found

    def is_edited(self, path: str) -> bool:
        """Whether the file was there before, with other content."""
        return path in self.former and self.before.snapshot.files[self.former[path]] != self.after.snapshot.files[path]

    def edits(self, path: str) -> list[Hunk]:
        if path not in self._edits and self.is_edited(path):
            self._edits[path] = edits_between(self.before.parsed(self.former[path]), self.after.parsed(path))
        return self._edits.get(path, [])

    def excerpt(self, copy: Copy) -> Excerpt:
        return excerpt_of(copy, self.after.parsed(copy.path))

    def is_new(self, path: str) -> bool:
        return path not in self.former and path in self._changed

    @cached_property
    def _changed(self) -> frozenset[str]:
        return frozenset(self.changed)

    def added_share(self, path: str, first_token: int, end_token: int) -> float:
        """How much of a run of tokens the change wrote, or moved there."""
        if not self.is_edited(path):
            return float(self.is_new(path))
        text = self.after.parsed(path)
        start, end = text.token_words[first_token], text.token_words[end_token - 1] + 1
        near = (edit for edit in self.edits(path) if edit.new.start < end and edit.new.stop > start)
        added = (min(end, new.stop) - max(start, new.start) for edit in near for _, new in edit.swaps)
        return sum(count for count in added if count > 0) / (end - start)

    def stood_unparsed(self, copy: Copy) -> bool:
        """Whether its file had a copy's text as often before, when the parser could not read all of that file."""
        if not (before := self.before.text_if_unparsed(self.former.get(copy.path, copy.path))):
            return False
        after = self.after.parsed(copy.path).text
        own = after[copy.start_byte : copy.end_byte]
        return before.count(own) >= after.count(own)

    def former_shape(self, path: str, first_token: int, end_token: int) -> str:
        """The tokens that stood in the place of a run. There are none where the change only inserted it."""
        if not self.is_edited(path):
            return ""
        text = self.after.parsed(path)
        start, end = text.token_words[first_token], text.token_words[end_token - 1] + 1
        old_start, old_end = start, end
        for edit in self.edits(path):
            if edit.new.start <= start:
                old_start = edit.old.start if start < edit.new.stop else edit.old.stop + start - edit.new.stop
            if edit.new.start < end:
                old_end = edit.old.stop + max(0, end - edit.new.stop)
        return self.before.parsed(self.former[path]).token_shape(range(old_start, old_end))


def open_change(
    before: Snapshot,
    after: Snapshot,
    changed: Collection[str],
    own: Collection[str],
    settings: Settings,
    progress: Progress | None = None,
) -> Change:
    store = Store(settings)
    now = Version(after, store, progress)
    return Change(Version(before, store), now, changed, own)

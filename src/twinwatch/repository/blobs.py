"""Reads file contents, from git's objects or from disk, so that the bytes always match the blob id."""

import contextlib
import hashlib
import os
import stat
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from twinwatch.errors import UnreadableError
from twinwatch.repository.git import OFFLINE, Git

_CHUNK = 1 << 20
_MISSING = "missing from git's objects"


def object_id(data: bytes, algorithm: str, kind: bytes = b"blob") -> str:
    return hashlib.new(algorithm, b"%s %d\0%s" % (kind, len(data), data), usedforsecurity=False).hexdigest()


def hash_file(path: Path, algorithm: str) -> str:
    """The blob id of the bytes on disk. No filter is applied, as they are what will be read."""
    with opened(path) as (file, size):
        digest = hashlib.new(algorithm, b"blob %d\0" % size, usedforsecurity=False)
        while chunk := file.read(_CHUNK):
            digest.update(chunk)
    return digest.hexdigest()


def read_file(path: Path, blob: str, algorithm: str, limit: int) -> bytes:
    with opened(path) as (file, size):
        if size > limit:
            raise _too_large(limit)
        data = file.read(size + 1)
    if object_id(data, algorithm) != blob:
        raise UnreadableError("changed during the scan")
    return data


@contextlib.contextmanager
def opened(path: Path) -> Iterator[tuple[BinaryIO, int]]:
    """A regular file and its size. It neither follows a symlink nor waits on a FIFO."""
    flags = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
    try:
        status = os.lstat(path)
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("symlink" if stat.S_ISLNK(status.st_mode) else "not a regular file")
        with open(path, "rb", opener=lambda name, mode: os.open(name, mode | flags)) as file:
            yield file, status.st_size
    except OSError as error:
        raise UnreadableError((error.strerror or "unreadable").lower()) from None


def _too_large(limit: int) -> UnreadableError:
    return UnreadableError(f"larger than {limit:,} bytes")


class Objects:
    """One `git cat-file --batch`, started at the first read. It never fetches."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._process: Any = None
        self._owner = 0
        self._lock = threading.Lock()

    def read(self, blob: str, limit: int) -> bytes:
        with self._lock:
            try:
                return self._ask(blob, limit)
            except OSError:
                self.close()
                raise UnreadableError(_MISSING) from None

    def _ask(self, blob: str, limit: int) -> bytes:
        # A forked worker must not talk through its parent's pipes.
        if self._process is None or self._owner != os.getpid():
            self._process, self._owner = self._git.start("cat-file", "--batch", variables=OFFLINE), os.getpid()
        self._process.stdin.write(f"{blob}\n".encode())
        self._process.stdin.flush()
        header = self._process.stdout.readline().split()
        if len(header) != 3:
            # git may have died, or complained on a pipe that nobody empties. The next read starts afresh.
            self.close()
            raise UnreadableError(_MISSING)
        size = int(header[2])
        if size > limit:
            self.close()  # cheaper than reading past it
            raise _too_large(limit)
        data: bytes = self._process.stdout.read(size)
        if self._process.stdout.read(1) != b"\n":
            self.close()
            raise UnreadableError("damaged in git's objects")
        return data

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None and self._owner == os.getpid():
            # Forked workers may hold the pipes open, so git might never see the end of its input.
            process.proc.kill()
            process.proc.wait()
            for pipe in (process.stdin, process.stdout, process.stderr):
                with contextlib.suppress(OSError):
                    pipe.close()

"""Tiles a rectangle with a repository's folders and files, each as large as its lines of code."""

import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

WIDTH, HEIGHT = 1200, 340
_HEADING, _GAP = 17, 2
_SMALLEST_OPEN_FOLDER = 2500
"""The area under which a folder is one tile. It bounds the tiles, however large the repository."""
_SMALLEST_TILE = 60
_LETTER = 6.6


class Size(NamedTuple):
    lines: int
    duplicated: int


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True, slots=True)
class Tile:
    path: str
    """Ends with `/` for a folder."""
    label: str
    size: Size
    box: Box
    is_frame: bool = False
    """Whether other tiles lie in it."""

    @property
    def caption(self) -> str:
        """As much of the label as fits."""
        room = int((self.box.width - 8) / _LETTER)
        if room < 5 or self.box.height < _HEADING:
            return ""
        return self.label if len(self.label) <= room else f"{self.label[: room - 1]}…"


def tiles(files: Mapping[str, Size]) -> list[Tile]:
    files = {path: size for path, size in files.items() if size.lines}
    return list(_folder("", files, Box(0, 0, WIDTH, HEIGHT))) if files else []


def _total(files: Mapping[str, Size]) -> Size:
    return Size(*map(sum, zip(*files.values(), strict=True)))


def _folder(folder: str, files: Mapping[str, Size], box: Box) -> Iterator[Tile]:
    children: dict[str, dict[str, Size]] = {}
    for path, size in files.items():
        children.setdefault(path[: path.find("/", len(folder)) + 1 or None], {})[path] = size
    yield from _split(folder, sorted(children.values(), key=lambda child: -_total(child).lines), box)


def _split(folder: str, children: list[dict[str, Size]], box: Box) -> Iterator[Tile]:
    if len(children) == 1 or box.width * box.height < _SMALLEST_TILE:
        yield from _tile(folder, {path: size for child in children for path, size in child.items()}, box)
        return
    reached = list(accumulate(_total(child).lines for child in children))
    cut = min(range(1, len(children)), key=lambda count: abs(2 * reached[count - 1] - reached[-1]))
    share, (x, y, width, height) = reached[cut - 1] / reached[-1], box
    if width >= height:
        first, second = box._replace(width=width * share), Box(x + width * share, y, width * (1 - share), height)
    else:
        first, second = box._replace(height=height * share), Box(x, y + height * share, width, height * (1 - share))
    yield from _split(folder, children[:cut], first)
    yield from _split(folder, children[cut:], second)


def _tile(folder: str, files: Mapping[str, Size], box: Box) -> Iterator[Tile]:
    path = posixpath.commonpath(list(files))
    path += "/" if path and len(files) > 1 else ""
    x, y, width, height = box
    opens = len(files) > 1 and path != folder and width * height >= _SMALLEST_OPEN_FOLDER and min(width, height) > 20
    headed = opens and width > 60 and height > 3.5 * _HEADING
    yield Tile(path, path[len(folder) :] if headed or not opens else "", _total(files), box, opens)
    if opens:
        top = _HEADING if headed else _GAP
        yield from _folder(path, files, Box(x + _GAP, y + top, width - 2 * _GAP, height - top - _GAP))

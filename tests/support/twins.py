"""Source files with duplicates that are unlike those of any other number."""

from tests.support.code import function, steps


def logic(number, name="load", lines=20):
    return function(name, steps(lines, 100 * number))


def pair(number, lines=20):
    return {f"p{number}/{side}.py": logic(number, f"load{number}_{side}", lines) for side in "ab"}


def pairs(*numbers):
    return {path: text for number in numbers for path, text in pair(number).items()}


def fix(number):
    """The second copy calls the first."""
    return {f"p{number}/b.py": f"from .a import *\n\n\ndef load{number}_b(x, y):\n    return load{number}_a(x, y)\n"}


def touched(files, note="touched"):
    return {path: f"{text}\n# {note}\n" for path, text in files.items()}

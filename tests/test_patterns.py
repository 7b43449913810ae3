"""Python before 3.11.5 goes on from the wrong place after a possessive group, unless that is atomic too."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PIECES = re.compile(
    r"\\.|\[\^?\]?(?:\\.|[^]\\])*\]|(?P<open>\((?:\?>)?)|(?P<close>\)(?:(?:[*+?]|\{[\d,]+\})\+)?)"
)


def unsafe(line):
    opened = []
    for piece in PIECES.finditer(line):
        if piece["open"]:
            opened.append(piece["open"])
        elif piece["close"] and (opened.pop() if opened else "(") == "(" and piece["close"] != ")":
            return True
    return False


@pytest.mark.parametrize(
    ("line", "expected"),
    [(r"(?:a|[)])*+", True), (r"(?>(?:a){2,}+)", True), (r"(?>a|(b))*+", False), (r"(?:a)*\)++", False)],
)
def test_the_check_itself(line, expected):
    assert unsafe(line) == expected


def test_every_possessive_group_is_atomic():
    lines = [line for path in ROOT.glob("palace_*/**/*.py") for line in path.read_text("utf-8").splitlines()]
    assert sum(")*+" in line for line in lines) > 10
    assert list(filter(unsafe, lines)) == []

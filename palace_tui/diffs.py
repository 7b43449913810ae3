"""Unified diffs as pages: numbered, coloured as code, with the changed words picked out."""

import re
from difflib import SequenceMatcher
from itertools import groupby

from rich.text import Text

from palace_core.index.languages import language_of
from palace_core.text import plural, split_lines
from palace_tui.syntax import coloured
from palace_tui.widgets.page import Line, say

_MOST_LINES = 600
_ALIKE = 0.5  # below this, two lines are different lines, not one line edited
_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)")
_WORD = re.compile(r"\w+|\s+|.")
_LOOKS = {"+": ("good", "added"), "-": ("bad", "removed"), " ": ("faint", "")}


def diff_lines(diff: str, path: str) -> list[Line]:
    """This is slow: keep it off the interface's thread."""
    rows = split_lines(diff)
    hunks: list[list[tuple[str, int, str]]] = []
    cut, old, new = [], 0, 0
    for row in rows[:_MOST_LINES]:
        if start := _HUNK.match(row):
            old, new = int(start[1]), int(start[2])
            hunks.append([])
        elif hunks and row[:1] in _LOOKS:
            hunks[-1].append((row[0], old if row[0] == "-" else new, row[1:]))
            old, new = old + (row[0] != "+"), new + (row[0] != "-")
        else:
            cut.append(say((row, "muted")))
    if len(rows) > _MOST_LINES:
        cut = [say((f"… {plural(len(rows) - _MOST_LINES, 'more line')}", "muted"))]
    digits = max(3, len(str(max(old, new))))
    lines: list[Line] = []
    for hunk in hunks:
        if lines:
            lines.append(say((f"{'⋮':>{digits}}", "faint")))
        for (sign, number, _), text in zip(hunk, _texts(hunk, language_of(path)), strict=True):
            ink, fill = _LOOKS[sign]
            lines.append(Line(text, [(f"{number:>{digits}} {sign} ", ink)], fill, code=True))
    return lines + cut


def tally(diff: str) -> str:
    """`+3 −1`."""
    signs = [row[:1] for row in split_lines(diff)]
    return f"+{signs.count('+')} −{signs.count('-')}"


def first_change(diff: str) -> int:
    """The line of today's file at which a diff's first change is."""
    line = 1
    for row in split_lines(diff):
        if start := _HUNK.match(row):
            line = int(start[2])
        elif row.startswith(" "):
            line += 1
        else:
            break
    return max(line, 1)


def _texts(hunk: list[tuple[str, int, str]], language: str) -> list[Text]:
    before = iter(coloured([text for sign, _, text in hunk if sign != "+"], language))
    after = iter(coloured([text for sign, _, text in hunk if sign != "-"], language))
    texts: list[Text] = []
    removed: list[Text] = []
    for sign, rows in groupby(hunk, key=lambda row: row[0]):
        run = [next(before if sign == "-" else after) for _ in rows]
        if sign == " ":
            for _ in run:
                next(before)
        elif sign == "+":
            for old, new in zip(removed, run, strict=False):
                _pick_out(old, new)
        removed = run if sign == "-" else []
        texts += run
    return texts


def _pick_out(old: Text, new: Text) -> None:
    was, now = _WORD.findall(old.plain), _WORD.findall(new.plain)
    matcher = SequenceMatcher(None, was, now)
    if matcher.ratio() < _ALIKE:
        return
    for tag, old_from, old_to, new_from, new_to in matcher.get_opcodes():
        if tag != "equal":
            old.stylize("removedWord", len("".join(was[:old_from])), len("".join(was[:old_to])))
            new.stylize("addedWord", len("".join(now[:new_from])), len("".join(now[:new_to])))

"""Unified diffs as pages: numbered, coloured as code, with the changed words picked out."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate, groupby

from palace_core.location import split_label
from palace_core.text import plural, split_lines
from palace_tui.styling.highlighting import coloured, language_of
from palace_tui.styling.runs import Runs, overlaid, plain
from palace_tui.widgets.page import Line, text_line

_MOST_LINES = 600
_CONTEXT = 6  # unchanged lines beside a change; a diff of a symbol comes with all of it
_AROUND = 3  # unchanged lines that are added to a diff without any
_ALIKE = 0.5  # below this, two lines are different lines, not one line edited
_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)(?:.*? @@ (.+))?")  # a constant's hunk ends with its place

_WORD = re.compile(r"\w+|\s+|.")
_LOOKS = {"+": ("good", "added"), "-": ("bad", "removed"), " ": ("faint", "")}


def diff_lines(diff: str, path: str) -> list[Line]:
    """Render a unified diff as coloured, numbered lines. This is slow: keep it off the UI thread."""
    rows = split_lines(diff)
    hunks: list[list[tuple[str, int, str]]] = []
    places: list[str | None] = []
    cut, old, new = [], 0, 0
    for row in rows[:_MOST_LINES]:
        if start := _HUNK.match(row):
            old, new = int(start[1]), int(start[2])
            hunks.append([])
            places.append(start[3])
        elif hunks and row[:1] in _LOOKS:
            hunks[-1].append((row[0], old if row[0] == "-" else new, row[1:].expandtabs(4)))
            old, new = old + (row[0] != "+"), new + (row[0] != "-")
        else:
            cut.append(text_line((row, "muted")))
    if len(rows) > _MOST_LINES:
        cut = [text_line((f"… {plural(len(rows) - _MOST_LINES, 'more line')}", "muted"))]
    digits = max(3, len(str(max(old, new))))
    # The indentation that every line shares only takes room from what differs.
    margin = min((_indent(text) for hunk in hunks for *_, text in hunk if text.strip()), default=0)
    lines: list[Line] = []
    gap = text_line((f"{'⋮':>{digits}}", "faint"))
    for place, whole in zip(places, hunks, strict=True):
        hunk = [(sign, number, text[margin:]) for sign, number, text in whole]
        if place:
            path = split_label(place)[0]
            lines.append(text_line((place, "muted")))
        elif lines:
            lines.append(gap)
        changed = [at for at, (sign, _, _) in enumerate(hunk) if sign != " "]
        near = {at + step for at in changed for step in range(-_CONTEXT, _CONTEXT + 1)}
        for at, text in enumerate(_texts(hunk, language_of(path))):
            sign, number, _ = hunk[at]
            ink, fill = _LOOKS[sign]
            if at in near or not changed:
                lines.append(
                    Line(text, [(f"{number:>{digits}} {sign} ", ink)], fill, code=True, at=(path, number))
                )
            elif at - 1 in near and at < changed[-1]:
                lines.append(gap)
    return lines + cut


def with_context(diff: str, today: Sequence[str], last: int) -> str:
    """Return a diff with context lines added from `today`, the new file; unchanged if it has any.

    They are numbered as a review's are: a removal has the line that follows it. One that has the `last` line
    of the code may lie on either side of that, so it is left without context.
    """
    hunks: list[tuple[int, int, list[str]]] = []  # the first old line, the first new line, and the rows
    remarks = []  # such as that the diff was cut
    for row in split_lines(diff):
        if start := _HUNK.match(row):
            hunks.append((int(start[1]), int(start[2]), []))
        elif hunks and row[:1] in ("+", "-"):
            hunks[-1][2].append(row)
        elif row.startswith(" "):
            return diff
        else:
            remarks.append(row)
    rows: list[str] = []
    reached = None  # the first new line that is not among the rows yet

    def unchanged(first: int, end: int) -> list[str]:
        return [f" {line}" for line in today[first - 1 : end - 1]]

    for old, new, changes in hunks:
        added = [row[1:] for row in changes if row[0] == "+"]
        if list(today[new - 1 : new - 1 + len(added)]) != added or (not added and new >= last):
            return diff
        if reached is None or new - reached > 2 * _AROUND:
            rows += unchanged(reached, reached + _AROUND) if reached else []
            reached = max(new - _AROUND, 1)
            rows.append(f"@@ -{max(old - (new - reached), 1)} +{reached} @@")
        rows += [*unchanged(reached, new), *changes]
        reached = new + len(added)
    return "\n".join([*rows, *(remarks or unchanged(reached, reached + _AROUND))]) if reached else diff


def first_change(diff: str) -> int | None:
    """Returns the line of today's file at which a diff's first change is; None if only constants changed."""
    line = 1
    for row in split_lines(diff):
        if start := _HUNK.match(row):
            if start[3]:
                return None
            line = int(start[2])
        elif row.startswith(" "):
            line += 1
        else:
            break
    return max(line, 1)


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip(" "))


def _texts(hunk: list[tuple[str, int, str]], language: str) -> list[Runs]:
    before = iter(coloured([text for sign, _, text in hunk if sign != "+"], language))
    after = iter(coloured([text for sign, _, text in hunk if sign != "-"], language))
    texts: list[Runs] = []
    removed: Sequence[int] = ()  # where the lines just removed are among the texts
    for sign, rows in groupby(hunk, key=lambda row: row[0]):
        first = len(texts)
        for _ in rows:
            old = next(before) if sign != "+" else []
            texts.append(old if sign == "-" else next(after))
        here = range(first, len(texts))
        for was, now in zip(removed, here if sign == "+" else (), strict=False):
            texts[was], texts[now] = _picked_out(texts[was], texts[now])
        removed = here if sign == "-" else ()
    return texts


def _picked_out(old: Runs, new: Runs) -> tuple[Runs, Runs]:
    was, now = _WORD.findall(plain(old)), _WORD.findall(plain(new))
    matcher = SequenceMatcher(None, was, now)
    if matcher.ratio() < _ALIKE:
        return old, new
    changes = [change for change in matcher.get_opcodes() if change[0] != "equal"]
    at_old, at_new = [0, *accumulate(map(len, was))], [0, *accumulate(map(len, now))]
    return (
        overlaid(old, [(at_old[start], at_old[end]) for _, start, end, _, _ in changes], "removedWord"),
        overlaid(new, [(at_new[start], at_new[end]) for _, _, _, start, end in changes], "addedWord"),
    )

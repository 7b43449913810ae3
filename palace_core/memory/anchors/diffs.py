"""The difference between confirmed code and today's."""

import difflib
from typing import NamedTuple

_CONTEXT = 3


class Diff(NamedTuple):
    text: str
    added: int
    removed: int


def nearest_diff(olds: list[str], new: str, first_line: int) -> Diff:
    """Unified hunks from the closest of the old texts, numbered as if both began at `first_line`."""
    diffs = (
        _diff(old.split("\n") if old else [], new.split("\n") if new else [], first_line)
        for old in olds[::-1]
    )
    return min(diffs, key=lambda diff: diff.added + diff.removed)


def _diff(old: list[str], new: list[str], first_line: int) -> Diff:
    lines: list[str] = []
    added = removed = 0
    for hunk in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT):
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = hunk[0], hunk[-1]
        before = f"{first_line + old_start},{old_end - old_start}"
        lines.append(f"@@ -{before} +{first_line + new_start},{new_end - new_start} @@")
        for tag, old_from, old_to, new_from, new_to in hunk:
            if tag == "equal":
                lines += [f" {line}" for line in old[old_from:old_to]]
            else:
                lines += [f"-{line}" for line in old[old_from:old_to]]
                lines += [f"+{line}" for line in new[new_from:new_to]]
                added, removed = added + new_to - new_from, removed + old_to - old_from
    return Diff("\n".join(lines), added, removed)

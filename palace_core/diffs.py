"""Unified diffs."""

from collections.abc import Sequence

_CONTEXT = 3


def common_start(first: Sequence[object], second: Sequence[object]) -> int:
    """Return how many items at the start of two sequences are equal."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((count for count, (left, right) in pairs if left != right), min(len(first), len(second)))


def hunks(old: list[str], new: list[str], first_line: int = 1, *, like_git: bool = True) -> list[str]:
    """The lines of a unified diff's hunks, numbered as if both texts began at `first_line`.

    `like_git` numbers an empty range by the line before it.
    """
    import difflib

    def span(start: int, end: int) -> str:
        return f"{first_line + start - (like_git and start == end)},{end - start}"

    lines = []
    for hunk in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT):
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = hunk[0], hunk[-1]
        lines.append(f"@@ -{span(old_start, old_end)} +{span(new_start, new_end)} @@")
        for tag, old_from, old_to, new_from, new_to in hunk:
            lines += [(" " if tag == "equal" else "-") + line for line in old[old_from:old_to]]
            lines += ["+" + line for line in new[new_from:new_to] if tag != "equal"]
    return lines


def indented_like(old: list[str], new: list[str]) -> list[str]:
    """Return the old lines re-indented to the margin of the new ones, if that makes the diff smaller.

    They are returned as they are if that would leave no difference, since the margin is then the change.
    """
    old_margin, new_margin = _margin(old), _margin(new)
    shifted = [new_margin + line.removeprefix(old_margin) if line.strip() else line for line in old]
    kept, kept_if_shifted = (len(set(lines).intersection(new)) for lines in (old, shifted))
    return shifted if kept_if_shifted > kept and shifted != new else old


def _margin(lines: list[str]) -> str:
    """Returns the indentation of the first line that has text."""
    return next((line[: len(line) - len(line.lstrip())] for line in lines if line.strip()), "")

"""Deciding which file a file was renamed to or from, where git has not said so.

Like the matcher of symbols, it has no sense of time: the others may be earlier or later than the file.
"""

import posixpath
from collections import Counter
from collections.abc import Iterable, Mapping

RENAMED = 0.5  # of their code is common to two files, as git has it

_MOST_CANDIDATES = 30

LineCounts = Counter[bytes]
"""How often a file has each line, formatting aside."""


def plausible_paths(path: str, others: Iterable[str]) -> list[str]:
    """Return the few other paths that are worth reading, the most like `path` first."""
    ranked = sorted(others, key=lambda other: _resemblance(path, other), reverse=True)
    return [other for other in ranked[:_MOST_CANDIDATES] if any(_resemblance(path, other)[:2])]


def same_file(
    path: str, lines: LineCounts, others: Mapping[str, LineCounts], least_for_namesake: float = RENAMED
) -> str | None:
    """Return the other file that shares most code with this one, if that is enough. Paths settle a tie."""
    shares = {other: _shared(lines, other_lines) for other, other_lines in others.items()}
    best = max(shares, key=lambda other: (shares[other], _resemblance(path, other)), default=None)
    if best is None:
        return None
    is_namesake = _resemblance(path, best)[0]
    return best if shares[best] >= (least_for_namesake if is_namesake else RENAMED) else None


def _resemblance(path: str, other: str) -> tuple[bool, bool, int]:
    """Return whether two paths have the same name, the same extension, and how many folders in common."""
    name, ending = posixpath.splitext(posixpath.basename(path))
    other_name, other_ending = posixpath.splitext(posixpath.basename(other))
    folders = set(path.split("/")[:-1]).intersection(other.split("/"))
    return name == other_name, ending == other_ending, len(folders)


def _shared(first: LineCounts, second: LineCounts) -> float:
    """Return the share of their code, by length, that two files have in common."""
    total = _length(first) + _length(second)
    return 2 * _length(first & second) / total if total else 0


def _length(lines: LineCounts) -> int:
    return sum(len(line) * count for line, count in lines.items())

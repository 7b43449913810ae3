"""Recognising a passage, a file or a folder by its text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from palace_core.changes.parsed_file import ParsedFile
from palace_core.changes.similarity import likeness, words_in

_PASSAGE_REACH = 8  # lines on each side of the one asked for
_LONGEST_RESPELLING = 1000  # words
_MOST_RESPELLINGS = 20
_LANDMARKS = 10
_LONGEST_LANDMARK = 160


def occurrences(file: ParsedFile, text: str) -> Iterator[int]:
    """Yields the lines at which `text` starts, as whole lines."""
    whole, wanted = f"\n{file.source.text}", f"\n{text}\n"
    at = -1
    while (at := whole.find(wanted, at + 1)) >= 0:
        yield whole.count("\n", 0, at) + 1


def _paragraph(file: ParsedFile, line: int) -> tuple[int, int]:
    first = last = line
    while first > max(1, line - _PASSAGE_REACH) and file.lines[first - 2].strip():
        first -= 1
    while last < min(len(file.lines), line + _PASSAGE_REACH) and file.lines[last].strip():
        last += 1
    return first, last


def respellings(file: ParsedFile, text: str) -> Iterator[tuple[int, int]]:
    """Yield the line ranges that may be `text` reformatted: they have its words in the same order."""
    words = words_in(text)
    if not 0 < len(words) <= _LONGEST_RESPELLING:
        return
    pattern = r"\b" + r"\W+".join(map(re.escape, words)) + r"\b"
    for found in islice(re.finditer(pattern, file.source.text), _MOST_RESPELLINGS):
        first, last = (file.source.text.count("\n", 0, at) + 1 for at in found.span())
        for before in range(min(3, first)):  # brackets may stand on lines of their own
            yield from ((first - before, last + after) for after in range(min(4, len(file.lines) - last + 1)))


def nearest_passage(
    file: ParsedFile, text: str, line: int, avoid: Sequence[tuple[int, int]]
) -> tuple[float, int, int]:
    """Returns the likeness and range of the lines most like `text`. Ties go to those nearest to `line`."""
    wanted, size = Counter(words_in(text)), text.count("\n") + 1
    avoided = {at for first, last in avoid for at in range(first, last + 1)}
    shared = [
        (sum(word in wanted for word in set(words_in(each))), -abs(at - line), at)
        for at, each in enumerate(file.lines, 1)
        if at not in avoided
    ]
    ranges = set()
    for _, _, at in sorted(shared, reverse=True)[:10]:
        ranges.add(_paragraph(file, at))
        ranges.update(
            (first, min(first + size - 1, len(file.lines)))
            for first in range(max(1, at - min(size, 20) + 1), at + 1)
        )
    scored = [
        (likeness(text, file.text(first, last)), -abs(first - line), first, last)
        for first, last in ranges
        if avoided.isdisjoint(range(first, last + 1))
    ]
    best, _, first, last = max(scored, default=(0.0, 0, 1, 1))
    return best, first, last


def landmarks(file: ParsedFile) -> str:
    """Returns a few lines by which to recognise a file. Definitions come first, since imports repeat."""
    defining = [
        file.lines[symbol.line_start - 1]
        for symbol in file.source.symbols
        if symbol.line_start <= len(file.lines)
    ]
    chosen: dict[str, None] = {}
    for lines in (defining, file.lines):
        fit = [
            line for line in dict.fromkeys(map(str.strip, lines)) if line not in chosen and _is_landmark(line)
        ]
        room = min(len(fit), _LANDMARKS - len(chosen))
        chosen |= dict.fromkeys(fit[at * len(fit) // room] for at in range(room))
    return "\n".join(chosen)


def folder_landmarks(paths: list[str], folder: str) -> str:
    """Return a sample of a folder's files, one relative path a line, to recognise it by after a move."""
    inside = sorted(path.removeprefix(f"{folder}/") for path in paths if path.startswith(f"{folder}/"))
    count = min(len(inside), _LANDMARKS)
    return "\n".join(inside[at * len(inside) // count] for at in range(count))


def _is_landmark(line: str) -> bool:
    return len(line) <= _LONGEST_LANDMARK and len(words_in(line)) > 1


def share_of_lines(file: ParsedFile, text: str) -> float:
    """Returns the share of the lines of `text` that the file has, indentation aside."""
    wanted = set(map(str.strip, text.split("\n"))) - {""}
    return len(wanted.intersection(map(str.strip, file.lines))) / len(wanted) if wanted else 0.0

"""Which lines of one version of a file are which lines of another, formatting aside.

Lines are compared by their keys: their text without white space, quotes, commas and semicolons. Long runs of
equal lines are matched wherever they stand. What lies between those runs is matched nearby, also where a
formatter has split or joined lines. Lines count from 1.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from palace_core.changes.parsed_file import Lines
from palace_core.diffs import common_start

DISTINCTIVE = 30  # characters of keys; shorter code is easily equal by chance

_LAYOUT = b" \t\r\f\"'`,;"
_WRAPPING = b"(){}[]\\"  # what a formatter adds around lines that it splits
_COMMENT_MARKS = b"#/*"
_NEARBY = 40  # lines, on each side of where a line is expected


def keys_of(text: bytes) -> list[bytes]:
    """Return each line of UTF-8 text as a key for comparing: the line without its layout characters."""
    keys = text.translate(None, _LAYOUT).split(b"\n")
    return keys[:-1] if text.endswith(b"\n") or not text else keys


def content_of(key: bytes) -> bytes:
    """Returns a key without brackets and comment marks. It is empty for a line that says nothing."""
    return key.translate(None, _WRAPPING).lstrip(_COMMENT_MARKS)


class FileVersion:
    """A file's text at one point, as UTF-8 with `\\n` line ends. It is not masked, so it is never shown."""

    def __init__(self, text: bytes) -> None:
        self.text = text

    @cached_property
    def keys(self) -> list[bytes]:
        return keys_of(self.text)

    def lines(self, first: int, last: int) -> list[bytes]:
        return self.text.split(b"\n", last)[first - 1 : last]

    def has_content(self, line: int) -> bool:
        return 0 < line <= len(self.keys) and bool(content_of(self.keys[line - 1]))


class LineMap:
    """Finds the lines of `source` in `target`. Only as much is compared as the questions need."""

    def __init__(self, source: FileVersion, target: FileVersion) -> None:
        self._source, self._target = source.keys, target.keys
        self._start = common_start(self._source, self._target)
        equal_end = common_start(self._source[self._start :][::-1], self._target[self._start :][::-1])
        self._source_end, self._target_end = len(self._source) - equal_end, len(self._target) - equal_end
        self._rewrapped: dict[int, dict[int, range]] = {}

    def find(self, line: int) -> range:
        """Return the target's lines that hold a source line's code. Empty if it was edited or removed."""
        at = line - 1
        if at < self._start:
            return range(line, line + 1)
        if at >= self._source_end:
            line += self._target_end - self._source_end
            return range(line, line + 1)
        if (found := self._runs.get(at)) is not None:
            return range(found + 1, found + 2)
        source, target = self._gap(at)
        if source.start not in self._rewrapped:
            self._rewrapped[source.start] = self._match_gap(source, target)
        return self._rewrapped[source.start].get(at, range(0))

    def replacement(self, line: int) -> range:
        """Returns the lines that hold this line's code or, if none do, those that stand in its place."""
        if found := self.find(line):
            return found
        source, target = self._gap(line - 1)
        above = [other for at in range(source.start, line - 1) for other in self.find(at + 1)]
        first = max(above, default=target.start) + 1
        below = [other for at in range(line, source.stop) for other in self.find(at + 1) if other >= first]
        return range(first, min(below, default=target.stop + 1))

    def lost_around(self, line: int) -> list[int]:
        """Return the source lines with no match in the target, in the edited stretch around a line."""
        return [at + 1 for at in self._gap(line - 1)[0] if not self.find(at + 1)]

    @cached_property
    def _runs(self) -> dict[int, int]:
        """Map source to target line indexes, for the distinctive runs of equal lines around unique lines."""
        source, target, start = self._source, self._target, self._start
        in_source = Counter(source[start : self._source_end])
        in_target = Counter(target[start : self._target_end])
        index_of = dict(zip(target[start : self._target_end], range(start, self._target_end), strict=True))
        runs: dict[int, int] = {}
        at = floor = start
        while at < self._source_end:
            key = source[at]
            if in_source[key] != 1 or in_target.get(key) != 1:
                at += 1
                continue
            shift, first, end = index_of[key] - at, at, at + 1
            while first > max(floor, start - shift) and source[first - 1] == target[first - 1 + shift]:
                first -= 1
            stop = min(self._source_end, self._target_end - shift)
            while end < stop and source[end] == target[end + shift]:
                end += 1
            if sum(map(len, source[first:end])) >= DISTINCTIVE:
                runs.update(zip(range(first, end), range(first + shift, end + shift), strict=True))
                floor = end
            at = end
        return runs

    @cached_property
    def _matched(self) -> tuple[list[int], list[int]]:
        """The sorted indexes of the matched lines in the source and the target, with a bound at each end."""
        return (
            [self._start - 1, *self._runs, self._source_end],
            [self._start - 1, *sorted(self._runs.values()), self._target_end],
        )

    def _gap(self, at: int) -> tuple[range, range]:
        """Return the unmatched source indexes around `at`, and the target indexes in their place."""
        in_source, in_target = self._matched
        position = bisect_left(in_source, at)
        above, below = in_source[position - 1], in_source[position]
        top = self._runs.get(above, self._start - 1)
        target = range(top + 1, in_target[bisect_left(in_target, top + 1)])
        if not target:  # the run above may have moved
            bottom = self._runs.get(below, self._target_end)
            target = range(in_target[bisect_left(in_target, bottom) - 1] + 1, bottom)
        return range(above + 1, below), target

    def _match_gap(self, source: range, target: range) -> dict[int, range]:
        """Map source indexes to target lines that hold the same content, only wrapped differently."""
        ours, theirs = _contents(self._source, source), _contents(self._target, target)
        found: dict[int, range] = {}
        taken: set[int] = set()
        at = expected = 0
        while at < len(ours):
            nearby = range(expected, min(expected + _NEARBY, len(theirs)))
            for other in (*nearby, *range(expected - 1, max(expected - _NEARBY, 0) - 1, -1)):
                ends = None if other in taken else _common_end(ours, at, theirs, other)
                if ends is None:
                    continue
                first, last = ours[at][0], ours[ends[0]][0]
                other_first, other_last = theirs[other][0], theirs[ends[1]][0]
                is_one_line = first == last and other_first == other_last
                if is_one_line and self._source[first].strip(b"{}") != self._target[other_first].strip(b"{}"):
                    continue  # within one line, brackets are code
                found |= dict.fromkeys(range(first, last + 1), range(other_first + 1, other_last + 2))
                taken.update(range(other, ends[1] + 1))
                at, expected = ends[0], ends[1] + 1
                break
            at += 1
        return found


def runs_of(lines: Iterable[int], within: int = 1) -> list[Lines]:
    """Group line numbers into sorted (first, last) runs, joining lines at most `within` apart."""
    runs: list[Lines] = []
    for line in sorted(lines):
        if runs and line - runs[-1][1] <= within:
            runs[-1] = runs[-1][0], line
        else:
            runs.append((line, line))
    return runs


def _contents(keys: list[bytes], indexes: range) -> list[tuple[int, bytes]]:
    return [(at, content) for at in indexes if (content := content_of(keys[at]))]


def _common_end(
    ours: list[tuple[int, bytes]], at: int, theirs: list[tuple[int, bytes]], other: int
) -> tuple[int, int] | None:
    """Returns the first positions, from `at` and `other`, up to which the joined contents are equal."""
    left, right = ours[at][1], theirs[other][1]
    for _ in range(_NEARBY):
        if left == right:
            return at, other
        if right.startswith(left) and at + 1 < len(ours):
            at += 1
            left += ours[at][1]
        elif left.startswith(right) and other + 1 < len(theirs):
            other += 1
            right += theirs[other][1]
        else:
            break
    return None

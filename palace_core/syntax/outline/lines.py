"""Making definitions from lines and offsets, for the languages that are read by patterns."""

from bisect import bisect_right
from itertools import accumulate

from palace_core.syntax.language import Language
from palace_core.syntax.outline.definition import LONGEST_NAME, VALUE_SIGNATURE_LIMIT, Definition
from palace_core.text import shorten


class Lines:
    """A text and its lines, which count from 1."""

    def __init__(self, language: Language, text: str) -> None:
        self.text = text
        self.all = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.all)]
        self._comments = tuple(marker.decode() for marker in language.dialect.line_comments)

    def offset(self, line: int) -> int:
        return self._starts[line - 1]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def definition(
        self, name: str, kind: str, first: int, last: int, parent: str | None = None
    ) -> Definition:
        """Return a definition that covers whole lines, with the first line as its signature."""
        lead = first
        while lead > 1 and self.all[lead - 2].lstrip().startswith(self._comments):
            lead -= 1
        signature = _signature(self.all[first - 1])
        return Definition(shorten(name, LONGEST_NAME), kind, signature, parent, first, last, lead, False)

    def part(self, name: str, kind: str, start: int, end: int, parent: str | None) -> Definition:
        """A definition between two offsets, which may share its lines with others."""
        first, last = self.line_at(start), self.line_at(end - 1)
        return self.definition(name, kind, first, last, parent)._replace(
            signature=_signature(self.text[start : min(end, self.offset(first + 1))]),
            columns=(self._column(first, start), self._column(last, end)),
        )

    def _column(self, line: int, offset: int) -> int:
        return len(self.text[self.offset(line) : offset].encode(errors="replace"))


def _signature(line: str) -> str:
    return shorten(line[: 4 * VALUE_SIGNATURE_LIMIT].rstrip(" \t\n{([,;:\\"), VALUE_SIGNATURE_LIMIT)

"""What a search gives."""

from typing import TYPE_CHECKING

from palace_core.index.records import IndexState
from palace_core.record import Record

if TYPE_CHECKING:
    from palace_core.learning import Learning


class Signal(Record):
    """One term of a score. `group` is bm25, meaning, entry_point, path, symbol or prior."""

    name: str
    group: str
    reason: str
    value: float
    points: float


class Place(Record):
    """A matching line, with the symbol that it is in and the passage around it."""

    line: int
    line_start: int
    line_end: int
    symbol: str | None
    text: str


class Hit(Record):
    """A file, with its best passage and its other matching `places`.

    `line` is the best line of the passage, and `snippet` the few lines around it, from `snippet_line`.
    `signals` add up to `score`. `origin` names the linked workspace that the file is in, if any.
    """

    rank: int
    path: str
    line_start: int
    line_end: int
    score: float
    symbol: str | None
    snippet: str
    snippet_line: int
    line: int
    room: str
    language: str
    entry_point: bool = False
    read_only: bool = False
    places: tuple[Place, ...] = ()
    signals: tuple[Signal, ...] = ()
    origin: str | None = None


class SearchResult(Record):
    """Hits, best first. `more` says that a higher limit would give more.

    `unmatched` words are found nowhere, and `suggestions` pairs such words with near spellings that are.
    An answer is `weak` when the query's telling words missed. An `exact` search, of which `regex` and
    `ignore_case` are variants, gives the `total` number of files that match.
    `meaning` says whether the model helped.
    """

    query: str
    hits: tuple[Hit, ...]
    index: IndexState
    unmatched: tuple[str, ...] = ()
    suggestions: tuple[tuple[str, str], ...] = ()
    weak: bool = False
    exact: bool = False
    more: bool = False
    learnings: "tuple[Learning, ...]" = ()
    warnings: tuple[str, ...] = ()
    regex: bool = False
    ignore_case: bool = False
    total: int | None = None
    meaning: bool = False

    @property
    def rooms(self) -> dict[str, tuple[Hit, ...]]:
        """The hits by room, with the rooms in the order of their best hits."""
        names = dict.fromkeys(hit.room for hit in self.hits)
        return {name: tuple(hit for hit in self.hits if hit.room == name) for name in names}

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where the query matches in any text, as start and end offsets, for marking it."""
        from palace_core.search.marks import spans
        from palace_core.search.patterns import Pattern
        from palace_core.search.query import completed

        if self.exact:
            lines = self.query.split("\n")  # of which there is one, unless nothing was searched for
            found = Pattern(lines[0], regex=self.regex, ignore_case=self.ignore_case).spans(text)
            return [(start, end) for start, end in found if start < end]
        return spans(completed(self.query, self.suggestions), text)

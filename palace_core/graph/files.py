"""The files of the stored graph as queries see them: each one's outline, role and lines."""

import re
from functools import cached_property
from typing import NamedTuple

from palace_core.graph.edges import Edge, Outline, OutlineSymbol
from palace_core.graph.linking import Linking
from palace_core.graph.records import RESOLVED, Use
from palace_core.index import kinds
from palace_core.index.reader import Chunk
from palace_core.index.records import Symbol
from palace_core.syntax.languages import COMPONENTS
from palace_core.workspace.roles import GENERATED, TEST, is_migration, roles_of

LONGEST_TEXT = 500  # characters; a minified file is one line


class GraphFile:
    """There is one for each path, from `GraphFiles`. Its outline is empty until the file has been linked."""

    def __init__(self, linking: Linking, path: str) -> None:
        self.path, self.row = path, linking.reader.file(path)
        roles = roles_of(path)
        self.is_test = TEST in roles
        self.is_generated = bool(self.row and self.row.kind == GENERATED)
        # The project's own code is listed first.
        self.rank = 2 if self.is_generated else int(bool(roles) or is_migration(path))
        self._linking = linking
        self._outline = Outline.unpack(None)
        self._chunk = Chunk(0, 1, 0, "")
        self._lines: list[str] = []

    @property
    def outline(self) -> Outline:
        if not self._outline.is_known:
            self._outline = Outline.unpack(self._linking.store.outline(self.path))
        return self._outline

    def node(self, number: int) -> "Node | None":
        """The symbol with this number in the outline; None for -1."""
        return Node(self, number) if number >= 0 else None

    @property
    def is_component(self) -> bool:
        """Whether the file is markup with a script in it, which is used as a whole."""
        return self.row is not None and self.row.kind == kinds.INTERFACE and self.row.language in COMPONENTS

    def node_of(self, symbol: Symbol) -> "Node":
        number = self._numbers.get((symbol.qualified, symbol.line_start))
        return Node(self, -1, symbol) if number is None or not self.outline.is_known else Node(self, number)

    def text_at(self, line: int) -> str:
        """A line's text, trimmed. Lines that are asked for in order are read quickly."""
        if self.row is None or not 1 <= line <= self.row.lines:
            return ""
        if not self._chunk.line_start <= line <= self._chunk.line_end:
            reader = self._linking.reader
            self._chunk = reader.chunk(reader.chunk_at(self.row, line))
            self._lines = self._chunk.content.split("\n")
        return self._lines[line - self._chunk.line_start].strip()[:LONGEST_TEXT]

    @cached_property
    def _numbers(self) -> dict[tuple[str, int], int]:
        outline = self._linking.reader.outline(self.path)
        return {(name, start): number for number, (name, _, start, _) in reversed(list(enumerate(outline)))}


class Node(NamedTuple):
    """A symbol of a linked file, by its number in the outline.

    The number is -1 for an `unlisted` one, such as a whole template or a table, which code cannot name.
    """

    file: GraphFile
    number: int
    unlisted: Symbol | None = None

    @property
    def symbol(self) -> OutlineSymbol:
        if found := self.unlisted:
            lines = found.line_start, found.line_end
            return OutlineSymbol(found.name, found.qualified, found.kind, *lines, -1, False, False, ())
        return self.file.outline[self.number]

    @property
    def outer(self) -> "Node | None":
        return self.file.node(self.symbol.outer)

    @property
    def location(self) -> str:
        return f"{self.file.path}::{self.symbol.qualified}"


class GraphFiles(dict[str, GraphFile]):
    """The `GraphFile` for any path, and the records that show edges."""

    def __init__(self, linking: Linking) -> None:
        self._linking = linking

    def __missing__(self, path: str) -> GraphFile:
        file = self[path] = GraphFile(self._linking, path)
        return file

    def node_at(self, path: str, key: str) -> Node | None:
        """The symbol that a key stands for, if the outline has one."""
        file = self[path]
        return file.node(file.outline.number_of(key))

    def use(self, edge: Edge) -> Use:
        """Return a `Use` for the line on which an edge starts."""
        file = self[edge.path]
        name = file.outline[edge.symbol].qualified if edge.symbol >= 0 else None
        text = file.text_at(edge.line)
        return Use(edge.path, edge.line, name, text, edge.certainty, edge.column, edge.via, file.is_generated)

    def pointer(self, path: str, key: str, certainty: str, via: str) -> Use:
        """A `Use` that points at the declaration with this key, or at the start of the file without one."""
        file = self[path]
        if not key:
            return Use(path, 1, None, "", certainty, 1, via, file.is_generated)
        name, _, place = key.rpartition("@")
        if key in file.outline.places:
            line, column, number = file.outline.places[key]
            name = file.outline[number].qualified if number >= 0 else key.rpartition("#")[0]
        elif re.fullmatch(r"\d+:\d+", place):  # a local declaration, whose key is its place
            line, column = map(int, place.split(":"))
        else:  # a guess at a symbol of a file that is not linked yet, whose key is its name
            starts = (
                symbol.line_start for symbol in self._linking.reader.symbols(path) if symbol.qualified == key
            )
            name, line, column = key, next(starts, 1), 1
        return Use(path, line, name, file.text_at(line), certainty, column, via, file.is_generated)

    def one_per_line(self, edges: list[Edge]) -> list[Edge]:
        """Keep one edge per line, sorted with resolved edges and own code first, and generated code last."""

        def order(edge: Edge) -> tuple[bool, bool, int, Edge]:
            file = self[edge.path]
            return file.is_generated, edge.certainty != RESOLVED, file.rank, edge

        lines: dict[tuple[str, int], Edge] = {}
        for edge in sorted(edges, key=order):
            lines.setdefault(edge[:2], edge)
        return list(lines.values())

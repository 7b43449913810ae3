"""What the index knows about code."""

from palace_core.record import Record


class Symbol(Record):
    """A definition or a heading. `parent` is the dotted chain of the symbols around it."""

    path: str
    name: str
    kind: str
    signature: str
    parent: str | None
    line_start: int
    line_end: int
    declaration: bool = False

    @property
    def qualified(self) -> str:
        return f"{self.parent}.{self.name}" if self.parent and self.kind != "heading" else self.name


class SourceFile(Record):
    """A file's decoded, masked text and its symbols.

    `parsed` is False if its symbols are unknown: the parser failed, or the file was `skipped`.
    """

    path: str
    sha256: str | None
    language: str
    text: str
    symbols: tuple[Symbol, ...]
    parsed: bool = True
    skipped: str | None = None


class IndexState(Record):
    """How far an answer can be trusted: `pending` files were still to be indexed when it was given."""

    complete: bool
    pending: int = 0

"""What the index knows about code."""

from palace_core.record import Record


def qualified(name: str, kind: str, parent: str | None) -> str:
    return f"{parent}.{name}" if parent and kind != "heading" else name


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
        return qualified(self.name, self.kind, self.parent)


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

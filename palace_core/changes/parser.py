"""Questions to the parser about any version of a file. Parsers run in workers, so answers are cached."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from palace_core.changes.parsed_file import ParsedFile
from palace_core.index.records import SourceFile, Symbol
from palace_core.record import replace
from palace_core.syntax.languages import LANGUAGES

if TYPE_CHECKING:
    from palace_core.index.service import Index


T = TypeVar("T")


class KeptAnswers(Protocol):
    """Answers that are kept between runs, each under a question that names all its inputs."""

    def get(self, question: object) -> Any: ...

    def put(self, question: object, answer: object) -> None: ...

    def remember(self, question: object, work_out: Callable[[], T]) -> T: ...

    def batch(self) -> AbstractContextManager[None]: ...


class Parser:
    def __init__(self, index: "Index", memos: KeptAnswers) -> None:
        self._index = index
        self._memos = memos

    def with_symbols(self, source: SourceFile) -> SourceFile:
        """Returns a file that was read from git, with its symbols."""
        if source.skipped:
            return source
        with self._index.read() as reader:
            row = reader.file(source.path)
            if row and row.sha256 == source.sha256:
                return reader.source(row)
        question = ("symbols", source.path, source.sha256)
        if (kept := self._memos.get(question)) is not None:
            return replace(source, symbols=tuple(kept), parsed=True)
        symbols = self._index.symbols_in(source.path, source.language, source.text)
        if symbols is None:
            return source
        self._memos.put(question, symbols)
        return replace(source, symbols=symbols, parsed=True)

    def blocks(self, file: ParsedFile) -> list[tuple[int, int]]:
        """Returns, for each line, the statement or block that it belongs to. Empty if the parser failed."""
        if file.blocks is None:
            file.blocks = self._ask("blocks", file.source.language, file.source.text) or []
        return file.blocks

    def excerpts(self, file: ParsedFile, name: str) -> list[tuple[int, int, str]]:
        """Returns the lines and text of whatever a name may mean, without other code on those lines."""
        found = self._memos.remember(
            ("excerpts", file.source.sha256, file.source.language, name),
            lambda: self._ask("excerpts", file.source.language, file.source.text, name),
        )
        return [(first, last, text) for first, last, text in found or ()]

    def own_text(self, file: ParsedFile, name: str) -> str:
        """Return a symbol's text, without other code on its lines, as in `enum Door { Ajar, Bolted }`."""
        if file.may_share_lines(name) and (found := self.excerpts(file, name)):
            return found[0][2]
        return file.text_of(name)

    def implied_value(self, file: ParsedFile, symbol: Symbol) -> str:
        """Returns the value that a constant gets from its place in a list. Empty if its own text gives it."""
        language = LANGUAGES.get(file.source.language)
        numbering = language and language.numbering
        if not numbering or symbol.kind not in ("constant", "member"):
            return ""
        text = file.text(symbol.line_start, symbol.line_end)
        if numbering.counter and "=" in text and numbering.counter not in text:
            return ""
        values = self._memos.remember(
            ("implied values", file.source.sha256, file.source.language),
            lambda: self._ask("implied_values", file.source.language, file.source.text),
        )
        keys = (f"{line}:{symbol.name}" for line in range(symbol.line_start, symbol.line_end + 1))
        return next((values[key] for key in keys if key in (values or ())), "")

    def entries(
        self, file: ParsedFile, lines: tuple[int, int], keys: Sequence[str]
    ) -> list[tuple[int, int, str]]:
        """Return the lines and text of the entries for `keys` in the table on these lines; all or none."""
        found = self._memos.remember(
            ("entries", file.source.sha256, file.source.language, lines, keys),
            lambda: self._ask("entries", file.source.language, file.source.text, *lines, keys),
        )
        return [(first, last, text) for first, last, text in found or ()]

    def minor_kinds(self, file: ParsedFile, old: str, new: str, *, whole: bool) -> tuple[str, ...]:
        """Returns the kinds of minor change from `old` to `new`, which is in `file`.

        Empty if any part of the change is not minor.
        """
        kinds = self._memos.remember(
            ("minor", old, new, file.path, file.source.sha256, whole),
            lambda: self._ask("minor", file.source.language, old, new, file.path, file.source.text, whole),
        )
        return tuple(kinds or ())

    def same(self, language: str, old: str, new: str, names: tuple[str, str] | None = None) -> bool:
        """Whether two texts are the same code, formatting aside. Their own `names` are ignored too."""
        if old == new:
            return True
        old_name, new_name = names or (None, None)
        before = self._fingerprint(language, old, old_name)
        return before is not None and before == self._fingerprint(language, new, new_name)

    def _fingerprint(self, language: str, text: str, name: str | None) -> str | None:
        snippet = (language, text, name)
        return self._memos.remember(("fingerprint", snippet), lambda: self._index.fingerprints([snippet])[0])

    def _ask(self, task: str, *arguments: object) -> Any:
        """Run a task in a parser worker and return its result, or None if the parser failed."""
        return self._index.workers().call(task, [arguments])[0]

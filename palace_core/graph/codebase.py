"""The files of one snapshot of the index, as the resolver sees them. Every read is noted in `reads`."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Set
from contextlib import closing
from functools import cached_property
from posixpath import basename, dirname
from typing import Any, TypeVar

from palace_core.graph import reads
from palace_core.graph.code_file import CodeFile as CodeFile, Declaration as Declaration, dotted as dotted
from palace_core.graph.outline import outline_of
from palace_core.graph.reads import Reads
from palace_core.graph.store import Store
from palace_core.groups import grouped
from palace_core.index.names import files_spelling
from palace_core.index.reader import FileRow, Reader
from palace_core.index.records import Symbol
from palace_core.syntax.references.facts import Facts, pack_facts
from palace_core.syntax.referencing import scoping_of
from palace_core.text import split_lines

T = TypeVar("T")
Parser = Callable[[str, str], bytes | None]  # from a language and a text to packed facts; None if it failed

_MOST_HELD = 4_000_000  # bytes of source whose facts stay in memory from one linked file to the next
_MOST_CACHED = 16_000  # results of `cached`; with more, all are dropped before the next file


class Codebase:
    """Facts are made on first need and stored."""

    def __init__(self, reader: Reader, store: Store, parse: Parser) -> None:
        self.reader, self.store = reader, store
        self.reads = Reads()
        self.unparsed: set[str] = set()  # the files on which the parser crashed or hung
        self._parse = parse
        self._files: dict[str, CodeFile | None] = {}  # the least recently used first
        self._cached: dict[tuple[Hashable, ...], tuple[Any, set[str]]] = {}
        self._namesakes: dict[str, dict[str, list[Symbol]]] = {}
        self._held = 0

    def begin(self, path: str) -> None:
        """Start recording what the linking of `path` reads. Earlier `CodeFile`s must not be reused."""
        self._drop(self.reads.subject or "")  # linking has unpacked all its terms
        while self._held > _MOST_HELD:
            self._drop(next(iter(self._files)))
        if len(self._cached) + len(self._namesakes) > _MOST_CACHED:
            self._cached, self._namesakes = {}, {}
        self.reads.subject, self.reads.tokens = path, set()

    def cached(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """Return `function(self, *arguments)`, computed once. Its reads count for each file that asks.

        The result must hold no `CodeFile`, since it outlives them.
        """
        key, noted = (function, *arguments), self.reads
        if key not in self._cached:
            outer = noted.subject, noted.tokens
            noted.subject, noted.tokens = None, set()
            try:
                self._cached[key] = (function(self, *arguments), noted.tokens)
            finally:
                noted.subject, noted.tokens = outer
        result: T
        result, tokens = self._cached[key]
        noted.tokens |= tokens
        return result

    # Files

    def file(self, path: str) -> CodeFile | None:
        """The file at a path, or None if it is not indexed."""
        if path not in self._files:
            row = self.reader.file(path)
            self._files[path] = self._load(row) if row and not row.skipped else None
        file = self._files[path] = self._files.pop(path)
        self.reads.tokens.add(file.interface_token if file else reads.existence_token(path))
        return file

    def files(self, paths: Iterable[str]) -> list[CodeFile]:
        """The files at those of the paths that are indexed, each once."""
        return [file for path in dict.fromkeys(paths) if (file := self.file(path))]

    def text(self, path: str) -> str:
        """A file's text, which is empty if it is not indexed."""
        self.reads.tokens.add(reads.TEXT + path)
        return self.reader.text(path) or ""

    def lines(self, path: str) -> list[str]:
        return self.cached(_lines, path)

    def symbols(self, path: str) -> tuple[Symbol, ...]:
        return self.cached(_symbols, path)

    def around(self, path: str, line: int) -> list[Symbol]:
        """The symbols that contain a line, outermost first."""
        return [symbol for symbol in self.symbols(path) if symbol.line_start <= line <= symbol.line_end]

    # Names

    def definitions(self, name: str, family: str) -> list[Symbol]:
        """The symbols with this name in a family of languages, by path and line."""
        self.reads.tokens.add(reads.NAMESAKES + name)
        return self.definitions_by_family(name).get(family, [])

    def definitions_by_family(self, name: str) -> dict[str, list[Symbol]]:
        """Return the symbols with this name by language family, without recording the read."""
        if name not in self._namesakes:
            by_family = self._namesakes[name] = defaultdict(list)
            for row in self.reader.files(self.reader.defining(name)):
                by_family[scoping_of(row.language).family] += self.reader.symbols_named(row, name)
        return self._namesakes[name]

    def declarations_of(self, symbol: Symbol) -> list[Declaration]:
        """The declarations that a symbol stands for. A route or a heading has none."""
        file = self.file(symbol.path)
        return file.declarations_of(symbol) if file else []

    def symbol_of(self, declaration: Declaration) -> Symbol | None:
        """The symbol that stands for a declaration; None for what the outline leaves out, such as a local."""
        binding = declaration.binding
        for symbol in reversed(self.around(declaration.file.path, binding.line)):
            if symbol.name == binding.name and declaration in self.declarations_of(symbol):
                return symbol
        return None

    def spelling(self, name: str, family: str | None) -> list[FileRow]:
        """The files of a family of languages, or of any, whose text has a name."""
        self.reads.tokens.add(reads.ALL_TEXT)
        rows = files_spelling(self.reader, name)
        return [row for row in rows if family in (None, scoping_of(row.language).family)]

    # Paths

    @cached_property
    def paths(self) -> Set[str]:
        """The indexed paths. A file whose linking iterates over them is linked again when any is added."""
        return _Paths(frozenset(self._sorted_paths), self.reads)

    @cached_property
    def folders(self) -> Mapping[str, list[str]]:
        """The paths of the files in each folder. Iterating makes a link depend on all paths."""
        return _Folders(grouped(self._sorted_paths, dirname), self.reads)

    def paths_named(self, name: str) -> list[str]:
        """The files in any folder whose paths end with this name or these last parts, in order."""
        last = name.rpartition("/")[2]
        self.reads.tokens.add(reads.LAST_PART + last)
        return [path for path in self._paths_by_name.get(last, ()) if f"/{path}".endswith(f"/{name}")]

    def folders_named(self, name: str) -> list[str]:
        """The folders with this name that have a file at any depth, in order."""
        self.reads.tokens.add(reads.LAST_PART + name)
        return self._folders_by_name.get(name, [])

    def has_files(self, folder: str, extension: str) -> bool:
        """Whether a folder has a file with this extension, such as ".py", at any depth."""
        token = reads.below_token(folder, extension)
        self.reads.tokens.add(token)
        return token in self._below

    @cached_property
    def _sorted_paths(self) -> list[str]:
        return self.reader.paths()

    @cached_property
    def _paths_by_name(self) -> dict[str, list[str]]:
        return grouped(self._sorted_paths, basename)

    @cached_property
    def _below(self) -> set[str]:
        return reads.below_tokens(self._sorted_paths)

    @cached_property
    def _folders_by_name(self) -> dict[str, list[str]]:
        folders = {token.removeprefix(reads.BELOW).rpartition("/")[0] for token in self._below}
        return grouped(sorted(folders - {""}), basename)

    def _drop(self, path: str) -> None:
        if file := self._files.pop(path, None):
            self._held -= file.row.size
            file.close()

    def _load(self, row: FileRow) -> CodeFile:
        self._held += row.size
        if packed := self.store.facts(row):
            return CodeFile(row, Facts(packed), self.reads)
        text = self.reader.text(row.path) or ""
        packed = self._parse(row.language, text) if row.parsed else None
        if packed is None:
            self.unparsed.add(row.path)
            return CodeFile(row, Facts(pack_facts()), self.reads)
        facts = Facts(packed)
        with closing(CodeFile(row, facts, Reads())) as unrecorded:
            outline = outline_of(unrecorded, self.reader.symbols_of(row), text)
        self.store.keep_facts(row, packed, outline.pack())
        return CodeFile(row, facts, self.reads)


def _lines(code: Codebase, path: str) -> list[str]:
    return split_lines(code.text(path))


def _symbols(code: Codebase, path: str) -> tuple[Symbol, ...]:
    code.reads.tokens.add(reads.TEXT + path)
    return code.reader.symbols(path)


class _Paths(Set[str]):
    def __init__(self, paths: frozenset[str], noted: Reads) -> None:
        self._paths, self._noted = paths, noted

    def __contains__(self, path: object) -> bool:
        self._noted.tokens.add(reads.existence_token(str(path)))
        return path in self._paths

    def __iter__(self) -> Iterator[str]:
        self._noted.tokens.add(reads.ALL_PATHS)
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


class _Folders(Mapping[str, list[str]]):
    def __init__(self, folders: dict[str, list[str]], noted: Reads) -> None:
        self._folders, self._noted = folders, noted

    def __getitem__(self, folder: str) -> list[str]:
        self._noted.tokens.add(reads.FOLDER + folder)
        return self._folders[folder]

    def __iter__(self) -> Iterator[str]:
        self._noted.tokens.add(reads.ALL_PATHS)
        return iter(self._folders)

    def __len__(self) -> int:
        return len(self._folders)

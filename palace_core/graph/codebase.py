"""The files of one snapshot of the index, with their facts, which are made on first need and kept."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from palace_core.index.derived import Derived
from palace_core.index.names import files_spelling
from palace_core.index.reader import FileRow, Reader
from palace_core.index.records import Symbol
from palace_core.index.reports import ScanProgress
from palace_core.index.service import Index, Progress
from palace_core.syntax.references.facts import NONE, Binding, Facts, Kind, Op, Scope, Term
from palace_core.syntax.referencing import scoping_of
from palace_core.text import split_lines
from palace_core.workspace.roles import is_test

T = TypeVar("T")

_BATCH = 400  # files whose text is held at once
_LONGEST_TEXT = 500  # characters; a minified file is one line
_WORTH_SHOWING = 20  # files to parse


class CodeFile:
    """A file's facts, with the tables that looking names up needs. There is one for each path."""

    def __init__(self, row: FileRow, facts: Facts) -> None:
        self.row, self.path, self.facts = row, row.path, facts
        self.scopes, self.bindings = facts.scopes, facts.bindings
        self.scoping = scoping_of(row.language)
        self.folder = posixpath.dirname(row.path)
        self._terms: dict[int, Term] = {}

    def __repr__(self) -> str:
        return self.path

    def term(self, index: int) -> Term:
        return self._terms.get(index) or self._terms.setdefault(index, self.facts.term(index))

    def declared(self, scope: int, name: str) -> list["Declaration"]:
        """What a scope binds to a name, in source order."""
        return [Declaration(self, n) for n in self._by_name.get(name, ()) if self.bindings[n].scope == scope]

    def named(self, name: str) -> list["Declaration"]:
        """What any scope binds to a name, in source order."""
        return [Declaration(self, n) for n in self._by_name.get(name, ())]

    def within(self, scope: int, kind: int | None = None) -> list["Declaration"]:
        """All that a scope binds, or all of one kind, in source order."""
        return [Declaration(self, n) for n in self._by_scope[scope] if kind in (None, self.bindings[n].kind)]

    def type_parameters(self, scope: int) -> list[str]:
        """Their names in order. An older Python class only names them in its bases, as in `Generic[T]`."""
        names = [one.binding.name for one in self.within(scope, Kind.TYPE_PARAMETER)]
        if names or not self.scoping.class_body_runs:
            return names
        bases = [self.term(base) for base in reversed(self.scopes[scope].bases) if base != NONE]
        return list(
            dict.fromkeys(self.term(part).name for base in bases for part in base.parts if part != NONE)
        )

    def naming(self, scope: int) -> "Declaration | None":
        """The declaration that gives a scope its name."""
        named = self.named(self.scopes[scope].name)
        return next((one for one in named if one.binding.inner == scope), None)

    def package_of(self, scope: int) -> str:
        """The dotted name of the package or namespace that a scope is in."""
        names = []
        while scope != NONE:
            if self.scopes[scope].kind in (Kind.FILE, Kind.NAMESPACE):
                names.append(self.scopes[scope].name)
            scope = self.scopes[scope].parent
        return dotted(".".join(filter(None, reversed(names))))

    @cached_property
    def is_test(self) -> bool:
        return is_test(self.path)

    @cached_property
    def headers(self) -> dict[int, int]:
        """The terms that name a scope's bases or owner, each with that scope."""
        found = {}
        for number, scope in enumerate(self.scopes):
            pending = [*scope.bases, scope.owner]
            while pending:
                if (index := pending.pop()) != NONE and (term := self.term(index)).op != Op.SCOPE:
                    found[index] = number
                    pending += (term.of, *term.parts)
        return found

    @cached_property
    def calls(self) -> dict[int, Term]:
        """The call that each called term is the callee of."""
        calls = [self.term(index) for op in (Op.CALL, Op.NEW) for index in self.facts.with_op(op)]
        found = {call.of: call for call in calls if call.of != NONE}
        return found | {
            self.term(of).of: call for of, call in found.items() if self.term(of).op == Op.GENERIC
        }

    @cached_property
    def imported(self) -> set[int]:
        """The terms that an import or export passes on, whatever they mean."""
        return {one.value for one in self.bindings if one.kind in (Kind.IMPORT, Kind.EXPORT)}

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for number, binding in enumerate(self.bindings):
            found[binding.name].append(number)
        return found

    @cached_property
    def _by_scope(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for number, binding in enumerate(self.bindings):
            found[binding.scope].append(number)
        return found


class Declaration(NamedTuple):
    """One of a file's bindings."""

    file: CodeFile
    number: int

    @property
    def binding(self) -> Binding:
        return self.file.bindings[self.number]

    @property
    def scope(self) -> Scope:
        """The scope that it is declared in."""
        return self.file.scopes[self.binding.scope]

    @property
    def inner(self) -> Scope | None:
        """The function or type that it names."""
        return None if self.binding.inner == NONE else self.file.scopes[self.binding.inner]

    @property
    def owner(self) -> int:
        """The term for the type that it is a member of, if it is written outside that type."""
        inner = self.inner
        if inner and inner.owner != NONE:
            return inner.owner
        return self.scope.owner if self.scope.kind == Kind.EXTENSION else NONE


def dotted(name: str) -> str:
    return name.replace("::", ".").replace("\\", ".").strip(".")


def family_of(file: FileRow) -> str:
    return scoping_of(file.language).family


class Codebase:
    def __init__(self, index: Index, reader: Reader, progress: Progress | None) -> None:
        self.reader = reader
        self.unparsed: set[str] = set()  # the files on which the parser crashed or hung
        self._index, self._progress = index, progress
        self._store = Derived(index, reader)
        self._files: dict[str, CodeFile | None] = {}
        self._cached: dict[tuple[Hashable, ...], Any] = {}
        self._unsaved: dict[FileRow, bytes] = {}
        self._symbols: dict[str, tuple[Symbol, ...]] = {}
        self._lines: dict[str, list[str]] = {}
        self._definitions: dict[tuple[str, str], list[Symbol]] = {}

    def file(self, path: str) -> CodeFile | None:
        """None if the file is not indexed."""
        if path not in self._files:
            row = self.reader.file(path)
            self._files[path] = self.load([row])[0] if row and not row.skipped else None
        return self._files[path]

    def files(self, paths: Iterable[str]) -> list[CodeFile]:
        """Those of the paths that are indexed."""
        paths = list(dict.fromkeys(paths))
        rows = [self.reader.file(path) for path in paths if path not in self._files]
        self.load([row for row in rows if row and not row.skipped])
        return [file for path in paths if (file := self._files.get(path))]

    def load(self, rows: Sequence[FileRow]) -> list[CodeFile]:
        if wanted := [row for row in rows if row.path not in self._files]:
            packed = self._store.facts(wanted)
            packed |= self._extract([row for row in wanted if row.path not in packed])
            for row in wanted:
                data = packed.get(row.path)
                self._files[row.path] = CodeFile(row, Facts.unpack(data) if data else Facts())
        return [file for row in rows if (file := self._files[row.path])]

    def cached(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """Return `function(self, *arguments)`, computed once."""
        key = (function, *arguments)
        if key not in self._cached:
            self._cached[key] = function(self, *arguments)
        result: T = self._cached[key]
        return result

    def text(self, path: str) -> str:
        return self.reader.text(path) or ""

    def folders_named(self, name: str) -> list[str]:
        return sorted({folder for folder, _ in self._below if folder.rpartition("/")[2] == name})

    def has_files(self, folder: str, extension: str) -> bool:
        return (folder, extension) in self._below

    @cached_property
    def _below(self) -> set[tuple[str, str]]:
        direct = {(posixpath.dirname(path), posixpath.splitext(path)[1]) for path in self.paths}
        return {
            ("/".join(folder.split("/")[:depth]), extension)
            for folder, extension in direct
            for depth in range(folder.count("/") + 2)
        }

    def save(self) -> None:
        """Keep the facts that were made."""
        if self._unsaved:
            self._store.keep_facts(self._unsaved)
            self._unsaved = {}

    def report(self, task: str, done: int, total: int) -> None:
        if self._progress and total >= _WORTH_SHOWING:
            self._progress(ScanProgress(done, total, task=task))

    def spelling(self, name: str, family: str | None) -> list[FileRow]:
        """The files of a family of languages, or of any, whose text has a name."""
        return [row for row in files_spelling(self.reader, name) if family in (None, family_of(row))]

    def definitions(self, name: str, family: str) -> list[Symbol]:
        """The symbols with this name in a family of languages, by path and line."""
        if (name, family) not in self._definitions:
            rows = [row for row in self.reader.files(self.reader.defining(name)) if family_of(row) == family]
            self._definitions[name, family] = [
                s for row in rows for s in self.reader.symbols_named(row, name)
            ]
        return self._definitions[name, family]

    def symbols(self, path: str) -> tuple[Symbol, ...]:
        if path not in self._symbols:
            self._symbols[path] = self.reader.symbols(path)
        return self._symbols[path]

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            self._lines[path] = split_lines(self.reader.text(path) or "")
        return self._lines[path]

    def text_at(self, path: str, line: int) -> str:
        return "".join(self.lines(path)[line - 1 : line]).strip()[:_LONGEST_TEXT]

    def around(self, path: str, line: int) -> list[Symbol]:
        """The symbols that have a line, outermost first."""
        return [symbol for symbol in self.symbols(path) if symbol.line_start <= line <= symbol.line_end]

    def symbol_of(self, declaration: Declaration) -> Symbol | None:
        """None for what the outline leaves out, such as a local variable."""
        binding = declaration.binding
        for symbol in reversed(self.around(declaration.file.path, binding.line)):
            if symbol.name == binding.name and declaration in self.declarations_of(symbol):
                return symbol
        return None

    def declarations_of(self, symbol: Symbol) -> list[Declaration]:
        """The bindings that a symbol stands for. A route or a heading has none."""
        file = self.file(symbol.path)
        found = [
            one
            for one in (file.named(symbol.name) if file else ())
            if symbol.line_start <= one.binding.line <= symbol.line_end
        ]
        outermost = min((one.binding.scope for one in found), default=0)
        return [one for one in found if one.binding.scope == outermost]

    @cached_property
    def paths(self) -> frozenset[str]:
        return frozenset(self.reader.paths())

    @cached_property
    def folders(self) -> dict[str, list[str]]:
        """The paths of the files in each folder, in order."""
        found: dict[str, list[str]] = {}
        for path in sorted(self.paths):
            found.setdefault(path.rpartition("/")[0], []).append(path)
        return found

    def paths_named(self, name: str) -> list[str]:
        """The files with this name in any folder, in order."""
        return sorted(path for path in self.paths if path == name or path.endswith(f"/{name}"))

    def _extract(self, rows: list[FileRow]) -> dict[str, bytes]:
        made = {}
        for start in range(0, len(rows), _BATCH):
            batch = rows[start : start + _BATCH]
            calls = [(row.language, self.reader.text(row.path) or "") for row in batch]
            for done, (position, data) in enumerate(
                self._index.workers().map("references", calls), start + 1
            ):
                self.report("Reading references", done, len(rows))
                if data is None:
                    self.unparsed.add(batch[position].path)
                else:
                    made[batch[position].path] = self._unsaved[batch[position]] = data
            if len(self._unsaved) >= _WORTH_SHOWING:
                self.save()
        return made

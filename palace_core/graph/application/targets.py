"""`Targets`: finding the definition, or the router, that a rule's `Target` stands for."""

import re
from collections.abc import Callable, Iterable, Sequence

from palace_core.graph import reads
from palace_core.graph.application.places import WHOLE_FILE, Outlines
from palace_core.graph.codebase import Codebase, CodeFile, Declaration
from palace_core.graph.resolve.paths import shared_depth
from palace_core.graph.resolve.resolver import Resolver
from palace_core.graph.resolve.values import Function, Module, Object, Resolution
from palace_core.index.records import Symbol
from palace_core.index.terms import key_of
from palace_core.syntax.application.facts import Target
from palace_core.syntax.references.facts import TYPES, Op
from palace_core.syntax.referencing import scoping_of
from palace_core.workspace.roles import is_test

RouterId = tuple[str, int, int]  # a file, and the line and column in it; or a shared label and two zeros

_CALLABLE = ("function", "method", "class", "struct", "route", WHOLE_FILE)
_PIECE = r'\$?"[^"$\s]*"|[A-Za-z_]\w*+'
_DEEPEST_CONSTANT = 4
_ASSIGNED_STRING = r"""[=:]\s*["'`]([^"'`$\s]*)["'`]"""


class Targets:
    """`prepare` makes the facts of many files at once, which is quicker than one by one."""

    def __init__(self, code: Codebase, prepare: Callable[[Iterable[str]], None]) -> None:
        self._code, self.prepare = code, prepare
        self._resolver = Resolver(self._code)
        self.outlines = Outlines(code.reader)
        self._references: dict[CodeFile, dict[tuple[int, int], int]] = {}
        self._routers: dict[tuple[str, Target], RouterId] = {}

    def inputs(self) -> tuple[set[str] | None, set[str]]:
        """Return the paths of the files that were read (None for all), and the names looked up."""
        tokens = self._code.reads.tokens
        names = {token.removeprefix(reads.NAMESAKES) for token in tokens if token.startswith(reads.NAMESAKES)}
        paths = {
            token.partition(":")[2] for token in tokens if token.startswith((reads.INTERFACE, reads.TEXT))
        }
        for name in names:
            paths |= {symbol.path for of in self._code.definitions_by_family(name).values() for symbol in of}
        return None if reads.ALL_TEXT in tokens else paths | self.outlines.paths, names

    def first_found(self, path: str, targets: Sequence[Target], name: str, kind: str) -> Symbol | None:
        """Return the first target that is a function or a class, or else the first that is anything."""
        found = []
        for target in targets:
            if symbol := self._symbol(path, target, name, kind):
                if symbol.kind in _CALLABLE:
                    return symbol
                if len(targets) == 1 or symbol.line_end > symbol.line_start:  # not a wrapper's setting
                    found.append(symbol)
        return found[0] if found else None

    def router(self, path: str, target: Target) -> RouterId:
        """Return an id for the router that a target names, the same from every file that refers to it."""
        if (path, target) not in self._routers:
            self._routers[path, target] = self._identify(path, target)
        return self._routers[path, target]

    def text_of(self, path: str, target: Target) -> str | None:
        """Return the string that a constant in another file is given, if its line shows one."""
        for declaration in self._resolve(path, target).declarations[:1]:
            lines = self._code.lines(declaration.file.path)[: declaration.binding.line]
            if (text := _joined_constant(lines, declaration.binding.name)) is not None:
                return text
            line = lines[-1]
            if match := re.search(re.escape(declaration.binding.name) + r"\b.*?" + _ASSIGNED_STRING, line):
                return match[1]
        return None

    def _identify(self, path: str, target: Target) -> RouterId:
        if target.kind == "shared":
            return target.text, 0, 0
        if target.kind == "here" and not target.member:
            return path, target.line, target.column
        if target.kind == "written" and not target.member:
            resolution = self._resolve(path, target)
            for declaration in resolution.declarations[:1]:
                return declaration.file.path, declaration.binding.line, 0
            for module in resolution.values:
                if isinstance(module, Module):
                    return module.file.path, 0, 0
        symbol = self._symbol(path, target, "", "")
        if symbol is None:
            return f"{path} {target.text}", target.line, target.column  # nothing else can mean it
        declarations = self._code.declarations_of(symbol) if symbol.kind != WHOLE_FILE else []
        return symbol.path, declarations[0].binding.line if declarations else 0, 0

    def _symbol(self, path: str, target: Target, name: str, kind: str) -> Symbol | None:
        if target.kind == "here":
            symbol: Symbol | None = self.outlines.defined(path, target, name, kind)
        elif target.kind == "file":
            found = _nearest(self._files_ending(target.text), path)
            symbol = self.outlines.whole_file(found) if found else None
        elif target.kind == "named":
            symbol = self._named(path, target.text)
        else:
            symbol = self._written(path, target)
        return self._member(symbol, target.member) if symbol and target.member else symbol

    def _written(self, path: str, target: Target) -> Symbol | None:
        resolution = self._resolve(path, target)
        if symbol := self._declared(resolution):
            return symbol
        files = [value.file for value in resolution.values if isinstance(value, Module)]
        files += [found.file for found in resolution.declarations if found.file.path != path]
        if files:
            return self.outlines.whole_file(files[0].path)
        return None if resolution.values or resolution.found else self._only_method(path, target)

    def _declared(self, resolution: Resolution) -> Symbol | None:
        found = (
            held for named in resolution.declarations for held in (*self._functions_held_by(named), named)
        )
        return next(filter(None, map(self._code.symbol_of, found)), None)

    def _functions_held_by(self, variable: Declaration) -> list[Declaration]:
        """For `view = list_pets` and `export default Page`, return the definition on the right."""
        values = self._resolver.value_of(variable) if variable.inner is None else ()
        held = [value for value in values if isinstance(value, Function) or getattr(value, "is_class", False)]
        is_plain = bool(held) and variable.file.term(variable.binding.value).op in (Op.NAME, Op.MEMBER)
        named = [value.file.naming(value.scope) for value in held if isinstance(value, Function | Object)]
        return [found for found in named if found] if is_plain else []

    def _only_method(self, path: str, target: Target) -> Symbol | None:
        """For a member of a value of unknown type, return the repository's one function of that name."""
        file, index = self._reference(path, target)
        if file is None or index is None or file.term(index).op != Op.MEMBER:
            return None
        found = self._code.definitions(file.term(index).name, file.scoping.family)
        found = [
            symbol for symbol in found if symbol.kind in ("function", "method") and not is_test(symbol.path)
        ]
        return found[0] if len(found) == 1 else None

    def _named(self, path: str, qualified: str) -> Symbol | None:
        """Return the symbol that best fits a qualified name, whose first parts may name folders."""
        *owners, name = re.split(r"::|[.\\]", qualified)
        row = self._code.reader.file(path)
        found = self._code.definitions(name, scoping_of(row.language).family) if row else []
        found = found or [symbol for of in self._code.definitions_by_family(name).values() for symbol in of]

        def fit(symbol: Symbol) -> tuple[bool, bool, int, int]:
            around = re.split(r"::|[./\\]", f"{symbol.path}/{symbol.parent or ''}".lower().replace("_", ""))
            has_owners = all(owner.lower() in around for owner in owners)
            is_exact = re.split(r"::|[.\\]", symbol.qualified) == [*owners, name]
            return has_owners, is_exact, shared_depth(symbol.path, path) - is_test(symbol.path), -len(around)

        best = max(found, key=fit, default=None)
        return best if best and fit(best)[0] else None

    def _member(self, owner: Symbol, name: str) -> Symbol | None:
        parent = None if owner.kind == WHOLE_FILE else owner.qualified
        for symbol in self.outlines.symbols(owner.path):
            if (symbol.parent, symbol.name) == (parent, name):
                return symbol
        if owner.kind == WHOLE_FILE:
            file = self._code.file(owner.path)  # it may export a definition under another name
            if exported := file and self._declared(self._resolver.members.of((Module(file),), name)):
                return exported
            stem = key_of(owner.name.partition(".")[0])
            classes = (symbol for symbol in self.outlines.symbols(owner.path) if symbol.kind == "class")
            return next((self._member(found, name) for found in classes if key_of(found.name) == stem), None)
        for declaration in self._code.declarations_of(owner)[:1]:
            if declaration.binding.kind in TYPES:
                instance = Object(declaration.file, declaration.binding.inner)
                for inherited in self._resolver.members.of((instance,), name).declarations:
                    return self._code.symbol_of(inherited)
        return None

    def _resolve(self, path: str, target: Target) -> Resolution:
        file, index = self._reference(path, target)
        return Resolution() if file is None or index is None else self._resolver.resolve(file, index)

    def _reference(self, path: str, target: Target) -> tuple[CodeFile | None, int | None]:
        file = self._code.file(path)
        if file is None:
            return None, None
        if file not in self._references:
            self._references[file] = file.facts.by_place()
        # A name may start with a sigil or a quote, on one side or the other.
        columns = (target.column, target.column - 1, target.column + 1)
        found = (self._references[file].get((target.line, column)) for column in columns)
        return file, next((index for index in found if index is not None), None)

    def _files_ending(self, endings: str) -> list[str]:
        return [path for ending in endings.split("|") for path in self._code.paths_named(ending.lstrip("/"))]


def _joined_constant(lines: Sequence[str], name: str, depth: int = 0) -> str | None:
    """Return the last value of a name in some lines, if it is joined from strings and earlier constants."""
    assignment = re.compile(
        rf"\b{re.escape(name)}(?:: ?\w+)?\s*=\s*+((?:{_PIECE})(?:\s*\+\s*(?:{_PIECE})){{0,3}})(?![.(\w])"
    )
    for number in reversed(range(len(lines)) if depth < _DEEPEST_CONSTANT else ()):
        if found := assignment.search(lines[number]):
            texts: list[str | None] = []
            for piece in re.findall(_PIECE, found[1]):
                # After a `$`, a string's braces hold names.
                parts = re.split(r"\{(\w+)\}", piece[2:-1]) if piece[0] == "$" else [piece[1:-1]]
                for position, part in enumerate(parts[:7] if piece[-1] == '"' else ["", piece]):
                    texts.append(_joined_constant(lines[:number], part, depth + 1) if position % 2 else part)
            return None if None in texts else "".join(filter(None, texts))
    return None


def _nearest(paths: list[str], near: str) -> str | None:
    others = [path for path in paths if path != near]
    return max(others, key=lambda path: (shared_depth(path, near), -path.count("/")), default=None)

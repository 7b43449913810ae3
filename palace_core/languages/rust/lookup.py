"""Rust's modules (`mod`, `#[path]`, `crate`, `super`, a workspace's crates), and what enum variants hold."""

import tomllib
from functools import cached_property
from posixpath import basename, dirname, join, normpath
from typing import Any

from palace_core.graph.codebase import Codebase, CodeFile, Declaration
from palace_core.graph.resolve.paths import module_name, shared_depth
from palace_core.graph.resolve.rules import LanguageRules
from palace_core.graph.resolve.usage import Usage
from palace_core.graph.resolve.values import (
    Context,
    ExternalType,
    Module,
    Object,
    Resolution,
    Values,
    resolution_of,
)
from palace_core.syntax.references.facts import NONE, Kind, Op, Term

_ROOTS = ("lib.rs", "main.rs")
_FOLDERS_OF_CRATES = ("tests", "examples", "benches", "bin")  # each file in them is a crate's root


class _Crates:
    """What the repository's `Cargo.toml` files say."""

    def __init__(self, code: Codebase) -> None:
        self.libraries: dict[str, list[str]] = {}  # the root files, by the name that code uses
        self.roots: set[str] = set()  # of libraries, programs and tests
        renamed: dict[str, str] = {}
        for path in code.paths_named("Cargo.toml"):
            try:
                manifest = tomllib.loads(code.text(path))
            except (tomllib.TOMLDecodeError, RecursionError):
                continue
            folder, library = dirname(path), _table(manifest, "lib")
            root = normpath(join(folder, str(library.get("path", "src/lib.rs"))))
            if name := library.get("name") or _table(manifest, "package").get("name"):
                self.libraries.setdefault(_identifier(name), []).append(root)
            targets = [manifest.get(kind) for kind in ("bin", "test", "example", "bench")]
            tables = [table for listed in targets if isinstance(listed, list) for table in listed]
            paths = [str(table["path"]) for table in tables if isinstance(table, dict) and "path" in table]
            self.roots |= {root, *(normpath(join(folder, target)) for target in paths)}
            dependencies = _table(manifest, "dependencies") | _table(
                _table(manifest, "workspace"), "dependencies"
            )
            for alias in dependencies:
                if package := _table(dependencies, alias).get("package"):
                    renamed[_identifier(alias)] = _identifier(package)
        for alias, package in renamed.items():
            self.libraries.setdefault(alias, self.libraries.get(package, []))


class RustRules(LanguageRules):
    def find_module(self, file: CodeFile, scope: int, spelling: str) -> Resolution:
        return Resolution(values=self._find(file, scope, spelling))

    def unbound_name(self, file: CodeFile, term: Term, usage: Usage) -> Resolution:
        roots = self._crates.libraries.get(term.name, [])
        return Resolution(values=self._first(*sorted(roots, key=lambda root: -shared_depth(root, file.path))))

    def resolve_first(self, file: CodeFile, term: Term, context: Context) -> Resolution | None:
        """Resolve the field in `Shape::Circle { radius }`, which is the variant's and not the enum's."""
        is_field = term.op == Op.MEMBER and term.arity == NONE
        if variant := is_field and self._variant(file, term.of):
            for field in variant.file.named(term.name):
                if (field.scope.parent, field.scope.line) == (variant.binding.scope, variant.binding.line):
                    return resolution_of([field])
        return None

    def narrow(self, file: CodeFile, index: int, resolution: Resolution) -> Resolution:
        """Prefer a trait's own method to that of a blanket impl, as in `impl<S: Sink> Sink for &mut S`."""
        if not any(found.scope.kind == Kind.INTERFACE for found in resolution.declarations):
            return resolution
        return resolution.only(
            [found for found in resolution.declarations if found.owner == NONE or not found.scope.bases]
        )

    def call_result(self, file: CodeFile, call: Term, context: Context) -> Values:
        """Return the enum for `Shape::Square(side)`. The variant's declared type is that of its contents."""
        variant = self._variant(file, call.of)
        return (Object(variant.file, variant.binding.scope),) if variant else ()

    def declared_value(self, declaration: Declaration, context: Context) -> Values:
        """Give an unknown type to a variable that a pattern binds, as `x` in `Wrapper(x)`.

        Returns nothing for any other variable, or if the pattern names one of the repository's enum variants.
        """
        file, binding = declaration.file, declaration.binding
        if binding.kind != Kind.VARIABLE or binding.value == NONE:
            return ()
        index = file.term(binding.value).of if file.term(binding.value).op == Op.PICK else binding.value
        if index == NONE or not (name := file.term(index)).name[:1].isupper():
            return ()
        is_pattern = (name.line, name.column) < (binding.line, binding.column)
        return (ExternalType(certain=False),) if is_pattern and not self._variant(file, index) else ()

    def _variant(self, file: CodeFile, index: int) -> Declaration | None:
        """Return the enum variant that a term names, if it names one."""
        if index == NONE or not file.term(index).name[:1].isupper():
            return None
        for found in self.resolver.resolve(file, index).declarations:
            if found.binding.value != NONE and found.file.term(found.binding.value).op == Op.SELF:
                return found
        return None

    def _find(self, file: CodeFile, scope: int, spelling: str) -> Values:
        inline = _inline_modules(file, scope)
        if spelling == "self":
            return (Module(file, inline[0] if inline else 0),)
        if spelling == "super" and inline:
            return (Module(file, inline[1] if inline[1:] else 0),)
        if spelling == "super":
            return (parent,) if (parent := self._parent(file)) else ()
        if spelling == "crate":
            chain = [file]
            while (parent := self._parent(chain[-1])) and parent.file not in chain:
                chain.append(parent.file)
            return (Module(chain[-1]),)
        return self._first(*self._paths_of(file, scope, spelling))

    def _paths_of(self, file: CodeFile, scope: int, spelling: str) -> list[str]:
        """Return where the file of `mod name;` may be. With `#[path]`, the spelling is that path."""
        inline = [file.scopes[number].name for number in reversed(_inline_modules(file, scope))]
        owns_folder = self._is_root(file) or basename(file.path) == "mod.rs"
        folder = file.folder if owns_folder else file.path.removesuffix(".rs")
        if spelling.endswith(".rs"):
            return [normpath(join(folder if inline else file.folder, *inline, spelling))]
        # A file that `#[path]` leads to has its modules beside it, as a `mod.rs` has.
        stems = [join(start, *inline, spelling) for start in (folder, file.folder)]
        return [stem + ending for stem in stems for ending in (".rs", "/mod.rs")]

    def _parent(self, file: CodeFile) -> Module | None:
        """Return the module that declares a file, or None for the root of a crate."""
        if file not in self._parents:
            self._parents[file] = None if self._is_root(file) else self._find_parent(file)
        return self._parents[file]

    def _find_parent(self, file: CodeFile) -> Module | None:
        folder = dirname(file.folder) if basename(file.path) == "mod.rs" else file.folder
        usual = [f"{folder}.rs", *(join(folder, name) for name in ("mod.rs", *_ROOTS))]
        usual = [path for path in usual if path in self.code.paths]
        if declaring := self._declaring(file, usual):
            return declaring
        others = [row.path for row in self.code.spelling(module_name(file.path), self.family)]
        others.sort(key=lambda path: -shared_depth(path, file.path))
        # Failing that, a macro may declare it.
        return self._declaring(file, others[:50]) or next(map(Module, self.code.files(usual[:1])), None)

    def _declaring(self, file: CodeFile, paths: list[str]) -> Module | None:
        """Return the first module in these files that has a `mod` item for a file."""
        for other in filter(None, map(self.code.file, paths)):
            for term in map(other.term, other.facts.with_op(Op.MODULE)):
                candidates = self._paths_of(other, term.scope, term.name)
                if next((path for path in candidates if path in self.code.paths), None) == file.path:
                    return Module(other, next(iter(_inline_modules(other, term.scope)), 0))
        return None

    def _is_root(self, file: CodeFile) -> bool:
        if basename(file.path) in _ROOTS or file.path in self._crates.roots:
            return True
        return basename(file.folder) in _FOLDERS_OF_CRATES and not (
            f"{file.folder}/mod.rs" in self.code.paths or f"{file.folder}.rs" in self.code.paths
        )

    def _first(self, *paths: str) -> Values:
        """Return the module in the first of the paths that exists."""
        file = self.code.file(next((path for path in paths if path in self.code.paths), ""))
        return (Module(file),) if file else ()

    @cached_property
    def _parents(self) -> dict[CodeFile, Module | None]:
        return {}

    @cached_property
    def _crates(self) -> _Crates:
        return self.code.cached(_Crates)


def _inline_modules(file: CodeFile, scope: int) -> list[int]:
    """Return the `mod` blocks around a scope, innermost first."""
    blocks = []
    while scope:
        if file.scopes[scope].kind == Kind.NAMESPACE:
            blocks.append(scope)
        scope = file.scopes[scope].parent
    return blocks


def _table(parent: dict[str, Any], key: str) -> dict[str, Any]:
    table = parent.get(key)
    return table if isinstance(table, dict) else {}


def _identifier(package: object) -> str:
    return str(package).replace("-", "_")


RULES = RustRules

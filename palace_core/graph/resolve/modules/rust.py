"""Rust's modules: `mod`, `crate`, `super`, `self`, and the other crates of a workspace."""

import re
from functools import cached_property
from posixpath import basename, dirname, join

from palace_core.graph.codebase import Codebase, CodeFile
from palace_core.graph.resolve.modules import Modules
from palace_core.graph.resolve.paths import upward
from palace_core.graph.resolve.values import Module, Values
from palace_core.syntax.references.facts import Kind

_ROOTS = ("lib.rs", "main.rs")
_FOLDERS_OF_CRATES = ("tests", "examples", "benches", "bin")  # each file in them is a crate's root


class RustModules(Modules):
    def __init__(self, code: Codebase) -> None:
        self._code = code

    def find(self, file: CodeFile, scope: int, spelling: str) -> Values:
        inline = _inline_modules(file, scope)
        if spelling == "self":
            return (Module(file, inline[0] if inline else 0),)
        if spelling == "super" and inline:
            return (Module(file, inline[1] if inline[1:] else 0),)
        if spelling == "super":
            folder = dirname(self._folder_of(file))
            return self._first(f"{folder}.rs", *(join(folder, name) for name in ("mod.rs", *_ROOTS)))
        if spelling == "crate":
            if self._is_root(file):
                return (Module(file),)
            return self._first(*(join(folder, name) for folder in upward(file.folder) for name in _ROOTS))
        stem = join(self._folder_of(file), *(file.scopes[n].name for n in reversed(inline)), spelling)
        return self._first(f"{stem}.rs", f"{stem}/mod.rs")

    def unbound(self, file: CodeFile, name: str) -> Values:
        folder = self._crates.get(name)
        return () if folder is None else self._first(join(folder, "src/lib.rs"), join(folder, "lib.rs"))

    def _is_root(self, file: CodeFile) -> bool:
        in_folder = (
            basename(file.folder) in _FOLDERS_OF_CRATES and f"{file.folder}/mod.rs" not in self._code.paths
        )
        return in_folder or basename(file.path) in _ROOTS

    def _folder_of(self, file: CodeFile) -> str:
        """Where the files of its modules are."""
        own = self._is_root(file) or basename(file.path) == "mod.rs"
        return file.folder if own else file.path.removesuffix(".rs")

    def _first(self, *paths: str) -> Values:
        file = self._code.file(next((path for path in paths if path in self._code.paths), ""))
        return (Module(file),) if file else ()

    @cached_property
    def _crates(self) -> dict[str, str]:
        """The folder of each, by the name that code uses."""
        pattern = r'(?m)^\[(?:package|lib)\](?:\n(?!\[).*)*?\nname\s*=\s*"([^"]+)"'
        return {
            name.replace("-", "_"): dirname(path)
            for path in self._code.paths_named("Cargo.toml")
            for name in re.findall(pattern, self._code.reader.text(path) or "")
        }


def _inline_modules(file: CodeFile, scope: int) -> list[int]:
    """The `mod` blocks around a scope, innermost first."""
    found = []
    while scope:
        if file.scopes[scope].kind == Kind.NAMESPACE:
            found.append(scope)
        scope = file.scopes[scope].parent
    return found

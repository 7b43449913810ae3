"""Go's packages. An import names a folder below the `go.mod` whose module its path starts with."""

import re
from posixpath import dirname, join

from palace_core.graph.codebase import Codebase, CodeFile, Declaration
from palace_core.graph.resolve.paths import shared_depth
from palace_core.graph.resolve.rules import LanguageRules
from palace_core.graph.resolve.values import ExternalType, Module, Package, Resolution, Values
from palace_core.index.records import Symbol
from palace_core.syntax.references.facts import NONE, Kind


class GoRules(LanguageRules):
    def find_module(self, file: CodeFile, scope: int, spelling: str) -> Resolution:
        modules = self.code.cached(_modules)
        matching = [(name, root) for name, root in modules if f"{spelling}/".startswith(f"{name}/")]
        matching.sort(key=lambda module: (-len(module[0]), -shared_depth(f"{module[1]}/", file.path)))
        folders = [join(root, spelling[len(name) + 1 :]).rstrip("/") for name, root in matching]
        folders.append(f"vendor/{spelling}")
        if not modules and "/" in spelling:  # then all that is known is how the path ends
            parts = spelling.split("/")
            folders += ("/".join(parts[start:]) for start in range(len(parts)))
        found = next((folder for folder in folders if folder in self.code.folders), None)
        return Resolution(values=(ExternalType(spelling) if found is None else Package(self.family, found),))

    def submodule(self, parent: Module | Package, name: str) -> Values:
        return ()

    def in_package(self, package: str, name: str) -> list[Declaration]:
        symbols = self._in_folder(package, name)
        files = self.code.files(symbol.path for symbol in symbols if self.may_be_top_level(symbol))
        declared = (declaration for file in files for declaration in file.declared(0, name))
        return [found for found in declared if found.binding.kind != Kind.IMPORT and found.owner == NONE]

    def is_shared_with(self, file: CodeFile, declaration: Declaration) -> bool:
        # A folder may also hold the package `NAME_test`, which has to import `NAME`.
        return declaration.file.scopes[0].name == file.scopes[0].name

    def can_see(self, file: CodeFile, declaration: Declaration) -> bool:
        return declaration.binding.name[:1].isupper() or file.folder == declaration.file.folder

    def extension_symbols(self, near: CodeFile, name: str) -> list[Symbol]:
        return self._in_folder(near.folder, name)

    def _in_folder(self, folder: str, name: str) -> list[Symbol]:
        symbols = self.code.definitions(name, self.family)
        return [symbol for symbol in symbols if symbol.path.rpartition("/")[0] == folder]


def _modules(code: Codebase) -> list[tuple[str, str]]:
    """Return the name and the folder of each module."""
    return [
        (declared[1], dirname(path))
        for path in code.paths_named("go.mod")
        if (declared := re.search(r'(?m)^module\s+"?([^\s"]+)', code.text(path)))
    ]


RULES = GoRules

"""Python's imports. Any folder that is no package may be on the import path, the nearest first."""

import sys
from functools import cached_property
from posixpath import basename, dirname, join

from palace_core.graph.codebase import Codebase, CodeFile
from palace_core.graph.resolve.modules import Modules
from palace_core.graph.resolve.paths import shared_depth, upward
from palace_core.graph.resolve.values import ExternalType, Module, Package, Values


class PythonModules(Modules):
    def __init__(self, code: Codebase) -> None:
        self._code = code

    def find(self, file: CodeFile, scope: int, spelling: str) -> Values:
        name = spelling.lstrip(".")
        path = name.replace(".", "/")
        if dots := len(spelling) - len(name):
            above = list(upward(file.folder))
            return self._at(join(above[dots - 1], path).rstrip("/")) if dots <= len(above) else ()
        top = name.partition(".")[0]
        roots = [folder for folder in upward(file.folder) if not self._is_package(folder)]
        if top not in sys.stdlib_module_names:
            elsewhere = self._roots.get(top, ())
            roots += sorted(elsewhere, key=lambda root: -shared_depth(f"{root}/", file.path))
            roots += upward(file.folder)  # a script's own folder is on the path, even if it is a package
        found = [values for root in dict.fromkeys(roots) if (values := self._at(join(root, path)))]
        # As in Python, a folder without `__init__.py` is the last resort.
        found.sort(key=lambda values: isinstance(values[0], Package))
        if found and (isinstance(found[0][0], Module) or top not in sys.stdlib_module_names):
            return found[0] if found[0] != (Module(file),) else (ExternalType(name),)
        return (ExternalType(name),)

    def submodule(self, folder: str, name: str) -> Values:
        return self._at(join(folder, name))

    def _at(self, stem: str) -> Values:
        for path in (join(stem, "__init__.py"), f"{stem}.py", join(stem, "__init__.pyi"), f"{stem}.pyi"):
            if path in self._code.paths and (file := self._code.file(path)):
                return (Module(file),)
        return (Package("python", stem),) if stem in self._folders else ()

    def _is_package(self, folder: str) -> bool:
        return join(folder, "__init__.py") in self._code.paths

    @cached_property
    def _folders(self) -> set[str]:
        """Those with any Python below them."""
        direct = {dirname(path) for path in self._code.paths if path.endswith(".py")}
        return {above for folder in direct for above in upward(folder)}

    @cached_property
    def _roots(self) -> dict[str, list[str]]:
        """For the name of each top-level module or package, the folders that have one."""
        stems = [path.removesuffix(".py") for path in self._code.paths if path.endswith(".py")]
        found: dict[str, list[str]] = {}
        for stem in sorted([*stems, *self._folders]):
            if not self._is_package(dirname(stem)):
                found.setdefault(basename(stem), []).append(dirname(stem))
        return found

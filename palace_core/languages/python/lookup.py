"""Python's imports. Any folder that is no package may be on the import path, the nearest first."""

import sys
from posixpath import basename, dirname, join

from palace_core.graph.codebase import Codebase, CodeFile, Declaration
from palace_core.graph.resolve.paths import shared_depth
from palace_core.graph.resolve.rules import LanguageRules
from palace_core.graph.resolve.values import ExternalType, Module, Package, Resolution, Values
from palace_core.paths import upward

_EXTENSIONS = (".py", ".pyi")


class PythonRules(LanguageRules):
    def find_module(self, file: CodeFile, scope: int, spelling: str) -> Resolution:
        name = spelling.lstrip(".")
        dots = len(spelling) - len(name)
        if not dots:
            return Resolution(values=self._absolute(file, name))
        above = upward(file.folder)
        if dots > len(above):
            return Resolution()
        return Resolution(values=self._at(join(above[dots - 1], name.replace(".", "/")).rstrip("/")))

    def submodule(self, parent: Module | Package, name: str) -> Values:
        if isinstance(parent, Package):
            return self._at(join(parent.name, name))
        is_package = basename(parent.file.path).startswith("__init__.")
        return self._at(join(parent.file.folder, name)) if is_package else ()

    def in_package(self, package: str, name: str) -> list[Declaration]:
        return []  # a folder without `__init__.py` is the only `Package`, and it declares nothing

    def _absolute(self, file: CodeFile, name: str) -> Values:
        path = self.code.cached(_find_absolute, file.folder, name)
        return (ExternalType(name),) if path in (None, file.path) else self._value_at(path)

    def _at(self, stem: str) -> Values:
        return self._value_at(_path_at(self.code, stem))

    def _value_at(self, path: str | None) -> Values:
        if path is None:
            return ()
        file = self.code.file(path) if path.endswith(_EXTENSIONS) else None
        return (Module(file) if file else Package(self.family, path),)


def _find_absolute(code: Codebase, folder: str, name: str) -> str | None:
    """Return the file or folder that an absolute import in a folder means."""
    top = name.partition(".")[0]
    is_standard = top in sys.stdlib_module_names
    roots = [above for above in upward(folder) if not _is_package(code, above)]
    if not is_standard:
        roots += sorted(
            code.cached(_roots_having, top), key=lambda root: -shared_depth(f"{root}/", f"{folder}/")
        )
        roots += upward(folder)  # a script's own folder is on the path, even if it is a package
    namespace = None  # a folder without `__init__.py` is the last resort
    for root in dict.fromkeys(roots):
        path = _path_at(code, join(root, name.replace(".", "/")))
        if path and path.endswith(_EXTENSIONS):
            return path
        namespace = namespace or path
    return None if is_standard else namespace


def _roots_having(code: Codebase, top: str) -> list[str]:
    """Return the folders, other than packages, that hold a module or a package of this name."""
    packages = [folder for folder in code.folders_named(top) if code.has_files(folder, ".py")]
    folders = sorted(map(dirname, [*code.paths_named(f"{top}.py"), *packages]))
    return [folder for folder in folders if not _is_package(code, folder)]


def _path_at(code: Codebase, stem: str) -> str | None:
    """Return the module's file, or else the folder, at a path that has no extension."""
    for path in (join(stem, "__init__.py"), f"{stem}.py", join(stem, "__init__.pyi"), f"{stem}.pyi"):
        if path in code.paths:
            return path
    return stem if code.has_files(stem, ".py") else None


def _is_package(code: Codebase, folder: str) -> bool:
    return join(folder, "__init__.py") in code.paths


RULES = PythonRules

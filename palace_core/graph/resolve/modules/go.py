"""Go's imports: a folder below the `go.mod` whose module the path starts with."""

import re
from functools import cached_property
from posixpath import dirname, join

from palace_core.graph.codebase import Codebase, CodeFile
from palace_core.graph.resolve.modules import Modules
from palace_core.graph.resolve.paths import shared_depth
from palace_core.graph.resolve.values import ExternalType, Package, Values


class GoModules(Modules):
    def __init__(self, code: Codebase) -> None:
        self._code = code

    def find(self, file: CodeFile, scope: int, spelling: str) -> Values:
        modules = [one for one in self._modules if f"{spelling}/".startswith(f"{one[0]}/")]
        modules.sort(key=lambda one: (-len(one[0]), -shared_depth(f"{one[1]}/", file.path)))
        folders = [join(folder, spelling[len(name) + 1 :]).rstrip("/") for name, folder in modules]
        folders.append(f"vendor/{spelling}")
        if not self._modules and "/" in spelling:  # then all that is known is how the path ends
            parts = spelling.split("/")
            folders += ("/".join(parts[start:]) for start in range(len(parts)))
        found = next((folder for folder in folders if folder in self._code.folders), None)
        return (ExternalType(spelling),) if found is None else (Package("go", found),)

    @cached_property
    def _modules(self) -> list[tuple[str, str]]:
        """The name and folder of each."""
        return [
            (named[1], dirname(path))
            for path in self._code.paths_named("go.mod")
            if (named := re.search(r'(?m)^module\s+"?([^\s"]+)', self._code.reader.text(path) or ""))
        ]

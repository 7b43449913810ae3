"""The imports of JavaScript and TypeScript: relative paths, `tsconfig` paths and a workspace's packages."""

import re
from collections.abc import Iterator
from functools import cached_property
from posixpath import dirname, join, normpath
from typing import Any

from palace_core import jsonc
from palace_core.errors import ConfigError
from palace_core.graph.codebase import Codebase, CodeFile
from palace_core.graph.resolve.modules import Modules
from palace_core.graph.resolve.paths import shared_depth, upward
from palace_core.graph.resolve.values import ExternalType, Module, Values

_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".vue", ".svelte")
_COMPILED = r"(\.d)?\.[cm]?[jt]sx?$"
_BUILD_FOLDER = r"^(\./)?(dist|build|lib|out)(/(esm|cjs|es|types|src))?/"
_CONFIGS = ("tsconfig.json", "tsconfig.app.json", "tsconfig.base.json", "jsconfig.json")
# Bundlers define these in code, which is not read, but nearly always the same way.
_USUAL_ALIASES = {"@/*": ["src/*", "*"], "~/*": ["src/*", "app/*", "*"], "$lib*": ["src/lib*"]}
_LONGEST_CHAIN = 5  # of `extends`


class ScriptModules(Modules):
    def __init__(self, code: Codebase) -> None:
        self._code = code
        self._documents: dict[str, dict[str, Any]] = {}
        self._found: dict[tuple[str, str], Values] = {}

    def find(self, file: CodeFile, scope: int, spelling: str) -> Values:
        if (file.folder, spelling) not in self._found:
            paths = filter(None, map(self._file_at, self._candidates(file, spelling.partition("?")[0])))
            target = self._code.file(next(paths, ""))
            missing: Values = () if spelling.startswith((".", "@/", "~/", "#")) else (ExternalType(spelling),)
            self._found[file.folder, spelling] = (Module(target),) if target else missing
        return self._found[file.folder, spelling]

    def would_find(self, file: CodeFile, spelling: str, path: str) -> bool:
        """Whether an import would lead to this path if a file were there."""
        paths = (
            one for start in self._candidates(file, spelling.partition("?")[0]) for one in _completed(start)
        )
        return next((one for one in paths if one == path or one in self._code.paths), None) == path

    def _candidates(self, file: CodeFile, spelling: str) -> Iterator[str]:
        if spelling.startswith("."):
            yield join(file.folder, spelling)
            yield from self._in_package(normpath(join(file.folder, spelling)), ".")
            return
        for folder in upward(file.folder):
            for name in _CONFIGS:
                yield from self._configured(join(folder, name), spelling, _LONGEST_CHAIN)
            imports = self._document(join(folder, "package.json")).get("imports")
            yield from (join(folder, path) for path in _mapped(imports, spelling))
        name = "/".join(spelling.split("/")[: 2 if spelling.startswith("@") else 1])
        for folder in sorted(
            self._packages.get(name, ()), key=lambda one: -shared_depth(f"{one}/", file.path)
        ):
            yield from self._in_package(folder, "." + spelling.removeprefix(name))
        for folder in upward(file.folder):
            yield from (join(folder, path) for path in _mapped(_USUAL_ALIASES, spelling))

    def _configured(self, path: str, spelling: str, links: int) -> Iterator[str]:
        config = self._document(path)
        options = config.get("compilerOptions")
        if isinstance(options, dict):
            base = join(dirname(path), str(options.get("baseUrl", "")))
            yield from (join(base, one) for one in _mapped(options.get("paths"), spelling))
            if "baseUrl" in options:
                yield join(base, spelling)
        for parent in _strings(config.get("extends")) if links else ():
            parent_path = normpath(join(dirname(path), parent.removesuffix(".json") + ".json"))
            yield from self._configured(parent_path, spelling, links - 1)

    def _in_package(self, folder: str, subpath: str) -> Iterator[str]:
        """A manifest names what is built, so the sources of that are tried too."""
        manifest = self._document(normpath(join(folder, "package.json")))
        exports = manifest.get("exports")
        named = list(_mapped(exports, subpath))
        if subpath == ".":
            if not (isinstance(exports, dict) and any(key.startswith(".") for key in exports)):
                named += _strings(exports)
            named += _strings([manifest.get(key) for key in ("source", "module", "main", "types")])
        for path in (*named, subpath) if manifest else ():
            yield from (
                join(folder, one) for one in (re.sub(_BUILD_FOLDER, "src/", path), path, f"src/{path}")
            )

    def _file_at(self, path: str) -> str | None:
        return next((one for one in _completed(path) if one in self._code.paths), None)

    def _document(self, path: str) -> dict[str, Any]:
        """Empty if the file is missing or broken."""
        if path not in self._code.paths:
            return {}
        if path not in self._documents:
            try:
                self._documents[path] = jsonc.parse(self._code.reader.text(path) or "", path)
            except ConfigError:
                self._documents[path] = {}
        return self._documents[path]

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._code.paths_named("package.json"):
            found.setdefault(str(self._document(path).get("name")), []).append(dirname(path))
        return found


def _completed(path: str) -> tuple[str, ...]:
    """The files that an import of this path may mean, in the order that they are tried."""
    path = normpath(path)
    stems = (re.sub(_COMPILED, "", path), normpath(f"{path}/index"))
    return (path, *(one + extension for one in stems for extension in _EXTENSIONS))


def _mapped(table: object, spelling: str) -> Iterator[str]:
    """What a table of patterns, each with at most one `*`, makes of a spelling. The longest comes first."""
    if isinstance(table, dict):
        for pattern in sorted(table, key=lambda one: ("*" in one, -len(one))):
            start, star, end = pattern.partition("*")
            if spelling == pattern or (star and spelling.startswith(start) and spelling.endswith(end)):
                middle = spelling.removeprefix(start).removesuffix(end)
                yield from (target.replace("*", middle) for target in _strings(table[pattern]))


def _strings(value: object) -> list[str]:
    """Every string in a JSON value, but for its keys."""
    if isinstance(value, dict | list):
        return [
            one for item in (value.values() if isinstance(value, dict) else value) for one in _strings(item)
        ]
    return [value] if isinstance(value, str) else []

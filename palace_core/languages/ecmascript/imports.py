"""Finding the file that an import spells: by its path, a `tsconfig`, an alias or a package's name."""

import re
from collections.abc import Iterator
from posixpath import dirname, join, normpath
from typing import Any, NamedTuple

from palace_core import jsonc
from palace_core.errors import ConfigError
from palace_core.graph.codebase import Codebase
from palace_core.graph.resolve.paths import module_name, shared_depth
from palace_core.languages.ecmascript.aliases import USUAL_ALIASES, bundler_aliases
from palace_core.paths import upward

_EXTENSIONS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".vue", ".svelte")
_SOURCES = {".js": (".ts", ".tsx"), ".jsx": (".tsx", ".ts"), ".mjs": (".mts",), ".cjs": (".cts",)}
_COMPILED = r"(\.d)?\.[cm]?[jt]sx?$"
_BUILD_FOLDER = r"^(\./)?(dist|build|lib|out)(/(esm|cjs|es|types|src))?/"
_TSCONFIGS = ("tsconfig.json", "jsconfig.json", "tsconfig.app.json", "tsconfig.base.json")
_PACKAGE_NAME = r"(@\w[\w.-]*/)?[a-z\d][\w.-]*"
_LONGEST_CHAIN = 5  # of `extends`
_NODE_MODULES = """assert async_hooks buffer child_process cluster console crypto dgram dns events fs http
http2 https module net os path perf_hooks process querystring readline stream string_decoder timers tls tty
url util v8 vm worker_threads zlib"""


class _Options(NamedTuple):
    """What a `tsconfig` and those that it extends say about imports."""

    base_url: str | None = None
    paths: object = None
    paths_folder: str = ""  # of the config that has `paths`; they start there if there is no `baseUrl`


def find_file(code: Codebase, folder: str, spelling: str, pretend: str = "") -> str | None:
    """Return the path that an import in a folder leads to, as if there were a file at `pretend`."""
    starts = _candidates(code, folder, spelling.partition("?")[0])
    paths = (path for start in starts for path in _completions(start))
    return next((path for path in paths if path == pretend or path in code.paths), None)


def is_library(code: Codebase, folder: str, spelling: str) -> bool:
    """Say whether an import that leads to no file is a library's, and not an alias that is unknown."""
    package = _package_of(spelling)
    if ":" in package or package in code.cached(_dependencies):
        return True
    has_manifest = any(code.cached(_document, join(above, "package.json")) for above in upward(folder))
    if has_manifest or not re.fullmatch(_PACKAGE_NAME, package):
        return False
    stem = module_name(spelling)
    return package == spelling or not any(code.paths_named(stem + extension) for extension in _EXTENSIONS)


def _candidates(code: Codebase, folder: str, spelling: str) -> Iterator[str]:
    if spelling.startswith("."):
        yield join(folder, spelling)
        yield from _in_package(code, normpath(join(folder, spelling)), ".")
        return
    for start, table in code.cached(_alias_tables, folder):
        yield from (join(start, path) for path in _mapped(table, spelling))
    yield from _in_workspace(code, folder, spelling)
    for above in upward(folder):
        yield from (join(above, path) for path in _mapped(USUAL_ALIASES, spelling))


def _alias_tables(code: Codebase, folder: str) -> list[tuple[str, object]]:
    """Return the tables of aliases that hold in a folder, best first, each with where its paths start."""
    tables: list[tuple[str, object]] = []
    for above in upward(folder):
        tsconfigs = [path for name in _TSCONFIGS if (path := join(above, name)) in code.paths]
        references = [path for tsconfig in tsconfigs for path in _references(code, tsconfig)]
        projects = dict.fromkeys([*tsconfigs, *references])
        for project in sorted(projects, key=lambda path: -_inclusion(code, path, folder)):
            base_url, paths, paths_folder = code.cached(_options, project, dirname(project), _LONGEST_CHAIN)
            tables.append((paths_folder if base_url is None else base_url, paths))
            if base_url is not None:
                tables.append((base_url, {"*": "*"}))
        tables.append((above, code.cached(_document, join(above, "package.json")).get("imports")))
        tables.append((above, code.cached(bundler_aliases, above)))
    return [(start, table) for start, table in tables if table]


def _references(code: Codebase, tsconfig: str) -> list[str]:
    """Return the configs of the projects that a `tsconfig` refers to."""
    targets = [
        join(dirname(tsconfig), path) for path in _strings(code.cached(_document, tsconfig).get("references"))
    ]
    return [normpath(path if path.endswith(".json") else f"{path}/tsconfig.json") for path in targets]


def _inclusion(code: Codebase, tsconfig: str, folder: str) -> int:
    """Return the length of a `tsconfig`'s longest `include` prefix that covers a folder, or -1."""
    patterns = _strings(code.cached(_document, tsconfig).get("include")) or ["."]
    starts = [normpath(join("/", dirname(tsconfig), pattern.partition("*")[0])) for pattern in patterns]
    return max((len(start) for start in starts if f"/{folder}/".startswith(join(start, ""))), default=-1)


def _options(code: Codebase, tsconfig: str, project: str, links: int) -> _Options:
    """Return a `tsconfig`'s path options merged with those it extends. `project` is `${configDir}`."""
    config, folder, options = code.cached(_document, tsconfig), dirname(tsconfig), _Options()
    for parent in _strings(config.get("extends")) if links else ():
        starts = [join(folder, parent)] if parent.startswith(".") else _in_workspace(code, folder, parent)
        paths = (normpath(start + ending) for start in starts for ending in ("", ".json", "/tsconfig.json"))
        if found := next(
            (path for path in paths if path.endswith(".json") and code.cached(_document, path)), None
        ):
            inherited = code.cached(_options, found, project, links - 1)
            base_url = options.base_url if inherited.base_url is None else inherited.base_url
            options = (options if inherited.paths is None else inherited)._replace(base_url=base_url)
    own = config.get("compilerOptions")
    if not isinstance(own, dict):
        return options
    if "baseUrl" in own:
        options = options._replace(base_url=join(folder, _rooted(str(own["baseUrl"]), project)))
    if isinstance(table := own.get("paths"), dict):
        rooted = {key: [_rooted(path, project) for path in _strings(table[key])] for key in table}
        options = options._replace(paths=rooted, paths_folder=folder)
    return options


def _in_workspace(code: Codebase, folder: str, spelling: str) -> Iterator[str]:
    """Yield the paths that a spelling may mean in the repository's own packages, the nearest first."""
    package = _package_of(spelling)
    for root in sorted(
        code.cached(_packages).get(package, ()), key=lambda root: -shared_depth(f"{root}/", f"{folder}/")
    ):
        yield from _in_package(code, root, "." + spelling.removeprefix(package))


def _in_package(code: Codebase, folder: str, subpath: str) -> Iterator[str]:
    """Yield the paths that a package exports. Its manifest names built files, so sources come first."""
    manifest = code.cached(_document, normpath(join(folder, "package.json")))
    exports = manifest.get("exports")
    named = list(_mapped(exports, subpath))
    if subpath == ".":
        if not (isinstance(exports, dict) and any(key.startswith(".") for key in exports)):
            named += _strings(exports)
        named += _strings([manifest.get(key) for key in ("source", "module", "main", "types")])
    for path in (*named, subpath) if manifest else ():
        for variant in (re.sub(_BUILD_FOLDER, "src/", path), path, f"src/{path}"):
            yield join(folder, variant)


def _document(code: Codebase, path: str) -> dict[str, Any]:
    """Return the object in a JSON file, which is empty if the file is missing or broken."""
    try:
        return jsonc.parse(code.text(path), path) if path in code.paths else {}
    except ConfigError:
        return {}


def _packages(code: Codebase) -> dict[str, list[str]]:
    """Return the folders of the repository's own packages, by name."""
    packages: dict[str, list[str]] = {}
    for path in code.paths_named("package.json"):
        packages.setdefault(str(code.cached(_document, path).get("name")), []).append(dirname(path))
    return packages


def _dependencies(code: Codebase) -> set[str]:
    """Return the names of the libraries that any manifest asks for, and of Node's own modules."""
    names = set(_NODE_MODULES.split())
    for path in code.paths_named("package.json"):
        for key, table in code.cached(_document, path).items():
            if key.lower().endswith("dependencies") and isinstance(table, dict):
                names.update(name.removeprefix("@types/") for name in table)
    return names - set(code.cached(_packages))


def _package_of(spelling: str) -> str:
    return "/".join(spelling.split("/")[: 2 if spelling.startswith("@") else 1])


def _rooted(path: str, project: str) -> str:
    """Replace `${configDir}` by a path from the repository's root, which starts with a slash."""
    return path.replace("${configDir}", f"/{project}")


def _completions(path: str) -> tuple[str, ...]:
    """Return the files that an import of this path may mean, in the order that they are tried."""
    path = normpath(path.lstrip("/"))
    stem = re.sub(_COMPILED, "", path)
    sources = (stem + extension for extension in _SOURCES.get(path[len(stem) :], ()))
    stems = (stem, normpath(f"{path}/index"))
    return (*sources, path, *(start + extension for start in stems for extension in _EXTENSIONS))


def _mapped(table: object, spelling: str) -> Iterator[str]:
    """Yield the paths that a table of `*` patterns maps a spelling to, exact and longer patterns first."""
    if isinstance(table, dict):
        for pattern in sorted(table, key=lambda pattern: ("*" in pattern, -len(pattern))):
            start, star, end = pattern.partition("*")
            if spelling == pattern or (star and spelling.startswith(start) and spelling.endswith(end)):
                middle = spelling.removeprefix(start).removesuffix(end)
                yield from (target.replace("*", middle) for target in _strings(table[pattern]))


def _strings(value: object) -> list[str]:
    """Return every string in a JSON value, but for its keys."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [string for item in value for string in _strings(item)]
    return [value] if isinstance(value, str) else []

"""A summary of a room from what is in it: "Vue app: campaigns, subscribers, lists and settings"."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

from palace_core.text import plural
from palace_core.workspace.derive import MANIFEST, MIGRATIONS, SCAFFOLDING, TRANSLATIONS
from palace_core.workspace.describe.stack import kind_of_project
from palace_core.workspace.roles import DOCS, EXAMPLE, TEST, TOOLING, VENDORED, roles_of

_TOPICS = 6
_SOME_CODE = 4  # files, which make a folder of translations more than that
# What a folder with a conventional name is for.
_PURPOSES = {
    "Data access": "repos repositories repository dao store storage persistence db database",
    "Request handlers": "routes routers controllers handlers endpoints api resolvers",
    "Data models": "models model entities domain",
    "Schemas of requests and replies": "schema schemas serializers dto dtos",
    "Business logic": "services service usecases",
    "Background jobs": "jobs tasks workers",
    "Middleware": "middleware middlewares",
    "Shared helpers": "utils util helpers common",
    "Commands": "cmd cli commands",
}
_PURPOSE_OF = {name: purpose for purpose, names in _PURPOSES.items() for name in names.split()}
_ROLES = {
    TEST: "Tests",
    DOCS: "Documentation",
    EXAMPLE: "Examples",
    TOOLING: "Tooling",
    VENDORED: "Vendored code",
}
_KINDS = {
    "Python code": "py",
    "Go code": "go",
    "TypeScript code": "ts mts",
    "JavaScript code": "js mjs cjs",
    "React components": "tsx jsx",
    "Vue components": "vue",
    "Svelte components": "svelte",
    "Astro components": "astro",
    "Java code": "java",
    "Kotlin code": "kt",
    "C# code": "cs",
    "Rust code": "rs",
    "Ruby code": "rb",
    "PHP code": "php",
    "Swift code": "swift",
    "Elixir code": "ex exs",
    "C code": "c",
    "C++ code": "cc cpp hpp",
    "Shell scripts": "sh bash",
    "SQL": "sql",
    "Protocol Buffers": "proto",
    "Terraform": "tf",
    "Configuration": "yaml yml toml ini conf",
    "Containers": "Dockerfile",
    "Templates": "html tpl tmpl erb heex j2 twig",
    "Styles": "css scss less",
    "Documents": "md mdx rst",
}
_KIND_OF = {suffix: kind for kind, suffixes in _KINDS.items() for suffix in suffixes.split()}
_LOOKED_THROUGH = SCAFFOLDING.union(
    ("app", "components", "views", "pages", "content", "docs", "e2e", "templates", "management")
)
_GENERIC = re.compile(
    r"index|main|init|use|new|pom|mod|lib|src|app|tests?|spec|cy|readme|license|changelog|package|tsconfig"
    r"|eslint|utils?|helpers|types|common|base|constants|misc|page|layout|vendor|min|urlpatterns|v?\d+"
)
# Names that a framework gives to a file. What such a file defines says more.
_STRUCTURAL = frozenset({"models", "views", "urls", "admin", "apps", "forms", "server", "schema", "handlers"})


class RoomFile(NamedTuple):
    path: str
    size: int
    symbols: int
    is_code: bool


class IndexedFiles(Protocol):
    """What the index knows of a file."""

    def text(self, path: str) -> str | None: ...

    def main_definitions(self, path: str) -> Sequence[tuple[str, int]]:
        """The names at a file's top level, each with the number of lines that it and its members take."""


def summary_of(folder: str, files: Sequence[RoomFile], index: IndexedFiles) -> str:
    """Return a one-sentence summary of a room: the kind of its files, and their main topics."""
    migrations = [file for file in files if MIGRATIONS.search(file.path)]
    translations = [file for file in files if TRANSLATIONS.search(file.path)]
    rest = sorted({*files} - {*migrations, *translations})
    if len(translations) > 0.8 * len(files) and sum(file.is_code for file in rest) < _SOME_CODE:
        languages = {found[0] for file in translations if (found := TRANSLATIONS.search(file.path))}
        return f"Translations into {plural(len(languages), 'language')}."
    steps = sum(file.is_code or file.path.endswith(".sql") for file in migrations)
    if steps and not any(file.is_code for file in rest):
        return f"Database migrations, in {plural(steps, 'file')}."
    role = next((name for role, name in _ROLES.items() if role in roles_of(f"{folder}/")), None)
    own = [file for file in rest if role or not roles_of(file.path)] or rest
    code = [file for file in own if file.is_code]
    main = code if len(code) > 0.2 * len(own) and role != _ROLES[DOCS] else own
    kind = role or (code and _framework(folder, files, index.text))
    if not kind and main is code:
        kind = _PURPOSE_OF.get(folder.rpartition("/")[2].lower())
    topics = _topics(folder, main, index)
    listed = " and ".join(filter(None, (", ".join(topics[:-1]), *topics[-1:])))
    more = f"; {plural(steps, 'migration')}" if steps > 4 else ""
    return f"{kind or _kind(main)}{': ' * bool(listed)}{listed}{more}."


def _framework(folder: str, files: Iterable[RoomFile], text_of: Callable[[str], str | None]) -> str | None:
    here = [file.path for file in files if file.path.rpartition("/")[0] == folder]
    manifests = "".join(text_of(path) or "" for path in here if MANIFEST.fullmatch(path.rpartition("/")[2]))
    if f"{folder}/apps.py" in here or {f"{folder}/models.py", f"{folder}/admin.py"} <= set(here):
        return "Django app"
    if f"{folder}/package.json" in here and not re.search(r'"(dev|start|serve)"\s*:', manifests):
        return None  # a library, whatever it is used with
    return kind_of_project(manifests)


def _kind(files: Iterable[RoomFile]) -> str:
    kinds: dict[str, float] = defaultdict(float)
    for file in files:
        suffix = re.split(r"[./]", file.path)[-1]
        kinds[_KIND_OF.get(suffix, "Code" if file.is_code else "Files")] += _weight(file)
    return max(sorted(kinds), key=kinds.__getitem__, default="Files")


def _weight(file: RoomFile) -> float:
    """Return a file's weight in its room's summary. It grows slowly with size, so no bundle dominates."""
    return float(min(file.size, 60_000) ** 0.75)


def _topics(folder: str, files: Sequence[RoomFile], index: IndexedFiles) -> list[str]:
    """Return a room's topics: the names of its largest files and sub-folders, or what `models.py` defines."""
    below = [(file.path.removeprefix(f"{folder}/").split("/"), _weight(file)) for file in files]
    total = sum(weight for _, weight in below)
    # A sub-folder that holds most of the room says less than what is in it.
    shares: dict[tuple[str, ...], float] = defaultdict(float)
    for parts, weight in below:
        for depth in range(1, len(parts)):
            shares[tuple(parts[:depth])] += weight
    weights: dict[str, float] = defaultdict(float)
    own_name = _words(folder.rpartition("/")[2])
    unnamed = []
    for file, (parts, weight) in zip(files, below, strict=True):
        names = (
            _words(part.partition(".")[0])
            for depth, part in enumerate(parts, 1)
            if part not in _LOOKED_THROUGH and shares[tuple(parts[:depth])] <= 0.6 * total
            if not (file.symbols and depth == len(parts) and part.partition(".")[0] in _STRUCTURAL)
        )
        if name := next((name for name in names if name and name != own_name), None):
            weights[name] += weight
        elif file.symbols:
            unnamed.append(file)
    for file in sorted(unnamed, key=lambda file: (-file.size, file.path))[:3]:
        defined = index.main_definitions(file.path)
        lines = sum(count for _, count in defined)
        for name, count in defined:
            if words := _words(name):
                weights[words] += _weight(file._replace(size=file.size * count // lines))
    topics: dict[str, str] = {}
    for name in sorted(weights, key=lambda name: (-weights[name], name)):
        topics.setdefault(name.removesuffix("s"), name)
    return list(topics.values())[:_TOPICS]


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])", " ", name).lower()
    return " ".join(word for word in re.findall(r"[^\W_]+", spaced) if not _GENERIC.fullmatch(word))

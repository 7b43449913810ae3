"""A project's overview: its stack, how to run and test it, where it starts, and what it serves."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from palace_core.graph.application.links import Application
from palace_core.graph.application.route_table import WholeRoute
from palace_core.graph.service import Graph
from palace_core.index import kinds
from palace_core.index.reader import FileRow, Reader
from palace_core.map.commands import commands_for
from palace_core.map.records import Landmark, Orientation
from palace_core.syntax.languages import CODE
from palace_core.workspace.derive import MANIFEST
from palace_core.workspace.describe.own_words import own_words
from palace_core.workspace.describe.stack import stack_of
from palace_core.workspace.roles import roles_of

_MOST_LANGUAGES = 4
_LEAST_SHARE = 0.04  # of the code, for a language to be named
_MOST_MANIFESTS = 40
_MOST_STARTS = 8
_MOST_LISTED = 200  # models or jobs
_MOST_IN_A_GROUP = 0.4  # of the routes; a larger group, such as `/api`, is split by its next word
_COMPONENTS = (".jsx", ".tsx")  # in which `Main` is a part of a page
_TITLES = {
    "tsx": "TypeScript",
    "typescript": "TypeScript",
    "javascript": "JavaScript",
    "csharp": "C#",
    "cpp": "C++",
    "php": "PHP",
}
_OTHER_MANIFESTS = r"requirements[^/]*\.txt|Gemfile|Pipfile"
# Files at which a program starts without a function called `main`.
_STARTING_FILE = re.compile(
    r"(^|/)(manage\.py|__main__\.py|[aw]sgi\.py|config\.ru|public/index\.php|Program\.cs|main\.(py|[jt]sx?))$"
    r"|^(\w+/)?(src/)?(server|app)\.(py|[cm]?[jt]s)$|^(\w+/)?src/index\.[cm]?[jt]sx?$"
)


def orientation(graph: Graph) -> Orientation:
    """Return a project's overview: its stack, commands, entry points, routes, models and jobs."""
    reader = graph.reader
    own = [file for file in reader.each_file() if file.kind in (kinds.SOURCE, kinds.INTERFACE)]
    paths = sorted((path for path in reader.paths() if not roles_of(path)), key=lambda path: path.count("/"))
    manifests = [
        path
        for path in paths
        if re.fullmatch(f"{MANIFEST.pattern}|{_OTHER_MANIFESTS}", path.rpartition("/")[2])
    ]
    near_root = [path for path in paths if path.count("/") <= 1]
    routes, models, jobs = graph.ask(
        lambda queries: (
            _route_groups(queries.declared.table.routes),
            _keys(queries.application, "table"),
            _keys(queries.application, "job"),
        )
    )
    return Orientation(
        own_words("", (), reader.text),
        _languages(own),
        stack_of("\n".join(reader.text(path) or "" for path in manifests[:_MOST_MANIFESTS])),
        commands_for("run", reader, near_root),
        commands_for("test", reader, near_root),
        starts_in(reader, own)[:_MOST_STARTS],
        routes,
        models,
        jobs,
    )


def starts_in(reader: Reader, files: Sequence[FileRow]) -> tuple[Landmark, ...]:
    """Return the places among some files at which a program starts, the nearest to the root first."""
    paths = {file.path for file in files if file.kind in (kinds.SOURCE, kinds.INTERFACE)}
    found = {path: Landmark(path.rpartition("/")[2], path) for path in paths if _STARTING_FILE.search(path)}
    for symbol in (*reader.definitions("main"), *reader.definitions("Main")):
        if (
            symbol.path in paths
            and symbol.kind in ("function", "method")
            and not symbol.path.endswith(_COMPONENTS)
        ):
            found[symbol.path] = Landmark(symbol.qualified, symbol.path, symbol.line_start)
    return tuple(found[path] for path in sorted(found, key=lambda path: (path.count("/"), path)))


def _languages(files: Sequence[FileRow]) -> tuple[str, ...]:
    lines: Counter[str] = Counter()
    for file in files:
        if file.language in CODE:
            title = _TITLES.get(file.language) or file.language.capitalize()
            lines[title] += min(file.lines, 2000)  # so that a bundle does not speak for the project
    least = _LEAST_SHARE * lines.total()
    return tuple(language for language, count in lines.most_common(_MOST_LANGUAGES) if count >= least)


def _route_groups(every_route: Sequence[WholeRoute]) -> tuple[Landmark, ...]:
    routes = list(
        {(route.method, route.pattern): route for route in every_route if not route.is_test}.values()
    )

    def groups(members: list[WholeRoute], depth: int) -> Iterator[Landmark]:
        by_start = defaultdict(list)
        for route in members:
            by_start["/".join(route.pattern.partition("[")[0].split("/")[: depth + 1]) or "/"].append(route)
        for start, group in by_start.items():
            if len(group) > max(_MOST_IN_A_GROUP * len(routes), 10) and depth < 3:
                yield from groups(group, depth + 1)
            else:
                first = min(group, key=lambda route: (len(route.pattern), route.path, route.line))
                yield Landmark(start, first.path, first.line, len(group))

    return tuple(sorted(groups(routes, 1), key=lambda group: (-group.count, group.name)))


def _keys(application: Application, family: str) -> tuple[Landmark, ...]:
    """Return the definition of each key of a family, the most used first."""
    names = application.keys.names_in_family(family)
    uses = {name: len(application.store.consumptions(name=name)) for name in names}
    landmarks = []
    for name in sorted(names, key=lambda name: (-uses[name], name)):
        for symbol in application.keys.definitions_of(f"{family}:{name}")[:1]:
            landmarks.append(Landmark(name, symbol.path, symbol.line_start))
    return tuple(landmarks[:_MOST_LISTED])

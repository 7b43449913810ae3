"""Finding the file or the symbols that a location names: a path, some lines, a name, a key or a request."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from palace_core.errors import InputError, NotFoundError
from palace_core.graph.application.labels import keys_of_label
from palace_core.graph.application.route_table import WholeRoute
from palace_core.graph.application.urls import words_of
from palace_core.graph.queries import Queries
from palace_core.graph.service import Graph
from palace_core.index.names import files_ending, files_spelling, symbols_like
from palace_core.index.reader import FileRow, Reader
from palace_core.index.records import Symbol
from palace_core.index.spelling import indexed_path
from palace_core.index.terms import key_of
from palace_core.location import Location, as_request, is_request
from palace_core.paths import native_path, relative_path
from palace_core.syntax.languages import COMPONENTS
from palace_core.syntax.outline.definition import MINOR_KINDS
from palace_core.text import did_you_mean, shorten
from palace_core.workspace.roles import is_test, roles_of

Speller = Callable[[Reader, str], str | None]  # gives a word of the repository that is nearly this one

_MOST_OFFERED = 6
_MOST_OWNERS = 12
_NAMED_AFTER_KEYS = ("key", "impl", "heading", "table", "resource", "field", "variable")


class Located(NamedTuple):
    """A whole file, or else symbols, the likeliest first. For a request, they handle its `routes`."""

    file: FileRow | None = None
    symbols: tuple[Symbol, ...] = ()
    routes: tuple[WholeRoute, ...] = ()
    is_key: bool = False  # the symbols define one table, job, variable or label, and are no rivals


def locate(graph: Graph, target: str, *, every_line: bool = False) -> Located:
    """Return what a location names, which is nothing for an unknown name. Other failures raise an error.

    With `every_line`, a range of lines stands for each member that it overlaps.
    """
    if not target:
        raise InputError("No name was given. Give a symbol, a path, PATH::NAME or a request.")
    if requested := _requested(graph, target):
        return requested
    keyed = graph.ask(lambda queries: queries.declared.keys.definitions_named(target))
    keyed = [symbol for symbol in keyed if not is_test(symbol.path)]
    try:
        file, symbols = _in_code(graph.reader, graph.root, target, every_line)
    except (NotFoundError, InputError):
        if not (keyed := keyed or _by_use_or_label(graph, target)):
            raise
        file, symbols = None, []
    if file or (not symbols and len(keyed) == 1 and keyed[0].kind == "file"):
        return Located(file or graph.reader.file(keyed[0].path))
    # A key goes before names in another style, and before the variables and entries that are named after it.
    exact = [
        symbol
        for symbol in symbols
        if f".{symbol.qualified}".endswith(f".{target}") and not roles_of(symbol.path)
    ]
    exact = [symbol for symbol in exact if symbol.kind not in _NAMED_AFTER_KEYS]
    if exact and not any(is_table(graph, symbol) for symbol in keyed):
        return Located(None, tuple(symbols))
    is_qualified = bool(symbols) and re.search(r"\S[.:#]\S", target) is not None
    keyed = keyed or ([] if is_qualified else _by_use_or_label(graph, target))
    return Located(None, tuple(dict.fromkeys([*keyed, *(exact if keyed else symbols)])), is_key=bool(keyed))


def is_table(graph: Graph, symbol: Symbol) -> bool:
    """Return whether a symbol is a table, or the model that declares one."""
    return symbol.kind == "table" or graph.ask(
        lambda queries: bool(queries.declared.keys.key_defined_by(symbol, "table"))
    )


def _by_use_or_label(graph: Graph, text: str) -> list[Symbol]:
    """Return the definitions of the translation keys for a label, else of a key with this name."""
    keys = [] if re.fullmatch(r"[a-z_]\w*", text) else keys_of_label(graph.reader, text)
    is_spelled = not text.isidentifier() or text.isupper()
    if not keys and not (is_spelled and files_spelling(graph.reader, text)):
        return []

    def find(queries: Queries) -> list[Symbol]:
        by_label = [symbol for key in keys for symbol in queries.application.keys.definitions_of(key)]
        return by_label or queries.application.keys.definitions_named(text)

    return graph.ask(find)


def _requested(graph: Graph, target: str) -> Located | None:
    """Return the handlers for a request such as `GET /pets`; None if the text is a path or no request."""
    from palace_core.graph.application.listing import no_route_error, routes_answering

    request = as_request(target)
    if request is None:
        return None
    path = native_path(Location.parse(target).path)
    if not path.startswith("//") and os.path.isfile(path):  # to Windows, `//host/x` is a share on the network
        return None
    method, url = request
    routes = graph.ask(lambda queries: routes_answering(queries.application, target))
    is_path = target.startswith("/") and (
        not is_request(graph.root, target) or re.fullmatch(r"[^?#]*\.\w+(?::\d+)+", target)
    )
    if routes and is_path and not any(words_of(route.pattern) for route in routes):
        return None  # a catch-all would take the path of any missing file
    if routes:
        return Located(None, tuple(dict.fromkeys(route.handler for route in routes)), tuple(routes))
    if declared := _declared_routes(graph.reader, method, url):
        return Located(None, declared)
    if "://" not in path and Path(path).is_absolute():
        with suppress(InputError):
            relative_path(graph.root, path)
            return None
    raise graph.ask(lambda queries: no_route_error(queries.application, target))


def _declared_routes(reader: Reader, method: str, url: str) -> tuple[Symbol, ...]:
    """Return the outline's `route` symbols that are named like a request, found without framework rules."""
    routes = (symbol for symbol in symbols_like(reader, url, None) if symbol.kind == "route")
    return tuple(
        route for route in routes if route.name in (url, f"{method or route.name.partition(' ')[0]} {url}")
    )


def _in_code(
    reader: Reader, root: Path, target: str, every_line: bool
) -> tuple[FileRow | None, list[Symbol]]:
    # A name may start at the global namespace.
    target = target.removeprefix("::").removeprefix("\\") or target
    location = Location.parse(target, lambda path: reader.file(path) is not None)
    is_path = " " not in location.path or reader.file(location.path) or "." in location.path[-8:]
    file = _file(reader, root, location.path) if is_path else None
    if file and location.symbol:
        symbols = reader.symbols_of(file)
        found = _matching(symbols, location.symbol)
        if not found:
            hint = did_you_mean(location.symbol, [form for s in symbols for form in (s.name, s.qualified)])
            advice = hint or " Give the path alone for its outline."
            raise NotFoundError(f"{file.path} defines no {location.symbol!r}.{advice}")
    elif file and location.lines:
        found = _at_lines(reader, file, *location.lines, every_line=every_line)
    elif file:
        return file, []
    elif location.lines:
        raise _unknown_file(reader, location.path)
    elif not (found := _named(reader, target)) and (component := _component(reader, root, target)):
        return component, []
    return None, sorted(
        found, key=lambda s: (s.kind == "heading", bool(roles_of(s.path)), s.declaration, s.kind == "impl")
    )


def _named(reader: Reader, name: str) -> list[Symbol]:
    """The symbols of any file that a bare or qualified name means."""
    # A title or a key can hold dots and colons itself, so the bare name may start after any dot.
    tails = [name.split(".", dots)[-1] for dots in range(min(name.count("."), _MOST_OWNERS) + 1)]
    keys = sorted({*map(key_of, tails), key_of(_split(name)[-1])})
    files = reader.files({file_id for key in keys for file_id in reader.defining(key)})
    symbols = [symbol for file in files for key in keys for symbol in reader.symbols_keyed(file, key)]
    if not any(keys):
        symbols = reader.definitions(name)
    return _matching(symbols, name) or _matching(symbols, name, cache(partial(_package, reader)))


def _package(reader: Reader, path: str) -> str:
    """The package that a file declares, which need not match its folder."""
    declared = re.search(r"(?m)^package +([\w.]+)", reader.text(path) or "")
    return declared[1] if declared else ""


def _component(reader: Reader, root: Path, name: str) -> FileRow | None:
    """Return the file of a component, which has no symbol to stand for it."""
    files = (_file(reader, root, name + ending) for ending in COMPONENTS.values() if name.isidentifier())
    return next(filter(None, files), None)


def only_one(target: str, found: list[Symbol]) -> list[Symbol]:
    """Narrow namesakes to the project's own definition and its overloads. Raises if several remain."""
    for is_better in (
        lambda s: s.kind != "heading",
        lambda s: not roles_of(s.path),
        lambda s: not s.declaration,
    ):
        found = list(filter(is_better, found)) or found
    found = [symbol for symbol in found if symbol.kind != "impl"] or found
    # A constructor has the name of its class.
    found = [
        symbol
        for symbol in found
        if not any((s.path, s.qualified) == (symbol.path, symbol.parent) for s in found)
    ]
    places = list(dict.fromkeys(f"{symbol.path}::{symbol.qualified}" for symbol in found))
    if len(places) > 1:
        some = ", ".join(places[:_MOST_OFFERED]) + ", …" * (len(places) > _MOST_OFFERED)
        raise InputError(f"{len(places):,} symbols are named {shorten(target, 80)}. Choose one: {some}")
    return found


def worth_following(symbols: list[Symbol]) -> list[Symbol]:
    """Return the symbols that other files can use: not locals, headings, keys or `impl` blocks."""
    functions = {symbol.qualified for symbol in symbols if symbol.kind in ("function", "method", "test")}
    return [
        symbol
        for symbol in symbols
        if symbol.parent not in functions and symbol.kind not in ("heading", "key", "impl")
    ]


def _file(reader: Reader, root: Path, given: str) -> FileRow | None:
    """Return the indexed file with this path, or the only one whose path ends with it, or None."""
    file = reader.file(indexed_path(reader, root, given, may_be_name=True))
    if file and file.skipped:
        raise NotFoundError(f"{file.path} is not indexed: {file.skipped}.")
    if file or not re.search(r"\.\w+$", given):
        return file
    files = files_ending(reader, f"/{given}")
    if len(files) > 1:
        some = ", ".join(file.path for file in files[:4])
        raise InputError(f"{len(files)} files are named {given}. Choose one, such as {some}.")
    return files[0] if files else None


def _at_lines(reader: Reader, file: FileRow, first: int, last: int, *, every_line: bool) -> list[Symbol]:
    """The innermost symbol around the lines; if there is none, the outermost ones that they overlap.

    With `every_line`, the members that they overlap stand for the type around them.
    """
    if not 1 <= first <= last <= file.lines:
        wanted = f"line {first}" if first == last else f"lines {first} to {last}"
        raise NotFoundError(f"{file.path} has no {wanted}. Its lines are 1 to {file.lines}.")
    symbols = [
        symbol for symbol in reader.symbols_of(file) if symbol.line_start <= last and symbol.line_end >= first
    ]
    if every_line and first < last and (inside := worth_following(symbols)):
        return [
            symbol
            for symbol in inside
            if symbol.line_start >= first or all(s.parent != symbol.qualified for s in inside)
        ]
    around = [symbol for symbol in symbols if symbol.line_start <= first and last <= symbol.line_end]
    # A one-line type has its fields on the same line.
    around = [s for s in around if s.kind not in MINOR_KINDS or s.line_start > around[0].line_start] or around
    names = {symbol.qualified for symbol in symbols}
    found = around[-1:] or [symbol for symbol in symbols if symbol.parent not in names]
    if not found:
        place = Location.at(file.path, first, last)
        raise NotFoundError(f"{place} is inside no symbol. Give the path alone for its outline.")
    return found


def _split(name: str) -> list[str]:
    return [part for part in re.split(r"::|->|[.#:\\]", name.removesuffix("()")) if part] or [name]


def _matching(
    symbols: list[Symbol], name: str, package_of: Callable[[str], str] = lambda path: ""
) -> list[Symbol]:
    """Return the symbols that match a name exactly or, if none do, in another style such as camel case."""
    *owners, bare = _split(name)

    def is_owned(symbol: Symbol) -> bool:
        around = f"crate.{symbol.path.rpartition('.')[0]}.{package_of(symbol.path)}.{symbol.parent or ''}"
        return set(owners) <= set(re.split(r"[/.]", around))

    def is_exact(symbol: Symbol) -> bool:
        is_whole = len(name) >= len(symbol.name) and f".{symbol.qualified}".endswith(f".{name}")
        return is_whole or (symbol.name == bare and is_owned(symbol))

    exact = list(filter(is_exact, symbols))
    found = exact or [s for s in symbols if key_of(s.name) == key_of(bare) != "" and is_owned(s)]
    found = found or [s for s in symbols if s.name.casefold() == name.casefold()]
    if owners:  # `QuerySet.filter` is that class's own method before it is anything deeper inside it
        found = [s for s in found if f".{s.qualified}".endswith(f".{owners[-1]}.{s.name}")] or found
    return [s for s in found if s.kind not in MINOR_KINDS] or found


def _unknown_file(reader: Reader, path: str) -> NotFoundError:
    hint = did_you_mean(path, (known for known in reader.paths() if known[-3:] == path[-3:]))
    return NotFoundError(f"There is no indexed file {path!r}.{hint or ' Search for it by name instead.'}")


def unknown_error(reader: Reader, target: str, spell: Speller) -> NotFoundError:
    if reader.has_folder(target.strip("/")):
        return NotFoundError(f"{target} is a folder. Give a file or a symbol in it.")
    if "/" in target:
        return _unknown_file(reader, target.partition("::")[0])
    bare = _split(target)[-1]
    near = [symbol.qualified for symbol in reader.definitions(bare)[:3]] or [spell(reader, bare) or ""]
    hint = (
        f"Did you mean {' or '.join(dict.fromkeys(near))}?" if near[0] else "Search for it in words instead."
    )
    return NotFoundError(f"Nothing is named {target!r}. {hint}")

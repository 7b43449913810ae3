"""Turning what a user typed into an anchor: a place in the code, and its text today."""

import os
import re
from collections.abc import Iterable, Sequence

from palace_core.errors import InputError, NotFoundError
from palace_core.files import relative_path
from palace_core.index.records import Symbol
from palace_core.location import FORMS, Location
from palace_core.memory.anchors.following import lookalikes
from palace_core.memory.anchors.similarity import landmarks, passage_around
from palace_core.memory.anchors.working_tree import ParsedFile, WorkingTree
from palace_core.memory.storage.documents import MAX_ANCHORS, Version
from palace_core.text import shorten


def locate(code: WorkingTree, given: str) -> Location:
    """Parse an anchor. Its path is made relative to the root, and may not exist."""
    location = Location.parse(given, lambda text: code.exists(text.replace("\\", "/")))
    return location._replace(path=relative_path(code.root, location.path))


def resolve_all(code: WorkingTree, given: Sequence[str]) -> list[Version]:
    given = [given] if isinstance(given, str) else given
    if len(given) > MAX_ANCHORS:
        raise InputError(
            f"A learning can have {MAX_ANCHORS} anchors, not {len(given):,}. Keep the main ones."
        )
    return distinct(resolve(code, anchor) for anchor in given)


def distinct(versions: Iterable[Version]) -> list[Version]:
    return list({(version.place, version.line): version for version in versions}.values())


def resolve(code: WorkingTree, given: str) -> Version:
    """Raises `NotFoundError`, with the near matches, unless it names exactly one place."""
    path, symbol, lines = locate(code, given)
    file = code.file(path) if path and code.exists(path) else None
    if file is None:
        return _by_name(code, given.strip(), path, symbol, lines)
    if not (symbol or lines):
        return capture(code, file)
    if file.source.skipped:
        raise InputError(f"{path} is not read ({file.source.skipped}). Anchor to the file alone.")
    if lines:
        return _at_lines(code, file, *lines)
    assert symbol
    names = names_meant(file, symbol)
    if len(names) == 1:
        return capture(code, file, names[0])
    if names:
        raise NotFoundError(f"{given!r} is ambiguous.{_offer(f'{path}::{name}' for name in names)}")
    bare = symbol.rpartition(".")[2]
    near = [
        f"{path}::{name}"
        for name in _near(symbol, {name: (name, found[0].name) for name, found in file.named.items()})
    ]
    near = [f"{other.path}::{other.qualified}" for other in code.definitions(bare)][:3] + near
    raise NotFoundError(f"{path} has no symbol {symbol!r}.{_offer(near) or f' See `palace symbol {path}`.'}")


def names_meant(file: ParsedFile, symbol: str) -> list[str]:
    """The qualified names in a file that a full or a partial name could mean."""
    dotted = re.sub(r"::|#|->", ".", symbol.removesuffix("()"))
    exact = [name for name in (symbol, dotted) if name in file.named]
    return exact[:1] or [name for name in file.named if name.endswith(f".{dotted}")]


def places_named(code: WorkingTree, name: str) -> list[Symbol]:
    """One symbol for each place that defines a plain or dotted name. Prototypes give way to definitions."""
    dotted = name.removesuffix("()").replace("::", ".")
    found = [
        symbol
        for symbol in code.definitions(dotted.rpartition(".")[2])
        if symbol.kind != "heading"
        and f".{os.path.splitext(symbol.path)[0]}.{symbol.qualified}".replace("/", ".").endswith(f".{dotted}")
    ]
    real = [symbol for symbol in found if not symbol.declaration and symbol.kind != "impl"]
    return list({(symbol.path, symbol.qualified): symbol for symbol in real or found}.values())


def capture(
    code: WorkingTree, file: ParsedFile, symbol: str | None = None, lines: tuple[int, int] | None = None
) -> Version:
    """Today's version of a symbol, a passage or the whole file."""
    if symbol:
        version = Version(file.path, symbol, file.text_of(symbol))
    elif lines:
        version = Version(file.path, None, file.text(*lines), lines[0])
    else:
        version = Version(file.path, None, landmarks(file))
    return version._replace(lookalikes=lookalikes(code, version))


def _at_lines(code: WorkingTree, file: ParsedFile, first: int, last: int) -> Version:
    if not 1 <= first <= last <= len(file.lines):
        wanted = f"line {first}" if first == last else f"lines {first} to {last}"
        raise NotFoundError(f"{file.path} has no {wanted}. Its lines are 1 to {len(file.lines)}.")
    around = [
        symbol for symbol in file.source.symbols if symbol.line_start <= first and last <= symbol.line_end
    ]
    if around:
        return capture(
            code, file, min(around, key=lambda symbol: symbol.line_end - symbol.line_start).qualified
        )
    return capture(code, file, lines=passage_around(file, first, last))


def _by_name(
    code: WorkingTree, given: str, path: str, symbol: str | None, lines: tuple[int, int] | None
) -> Version:
    if not path or code.exists(path):
        cause = "a folder" if os.path.isdir(code.root / path) else "ignored by git or by the index"
        raise InputError(f"{path or given} is {cause}. Anchor to a file of the project, or to a symbol.")
    places = [] if lines or "/" in given else places_named(code, given)
    if len(places) == 1 and (file := code.file(places[0].path)) and places[0].qualified in file.named:
        return capture(code, file, places[0].qualified)
    if places:
        raise NotFoundError(
            f"{given!r} is ambiguous.{_offer(f'{one.path}::{one.qualified}' for one in places)}"
        )
    tail = f"::{symbol}" if symbol else f":{lines[0]}" if lines else ""
    paths = _near(path, {known: (known, known.rpartition("/")[2]) for known in code.paths()})
    near = [known + tail for known in paths]
    if symbol:
        near += [f"{one.path}::{one.qualified}" for one in places_named(code, symbol)[:3]]
    elif not lines and "/" not in path:
        owners = [one.path for one in places_named(code, path.rpartition(".")[0])[:5]] if "." in path else []
        files = filter(None, map(code.file, [*owners, *code.files_like(path, 10)]))
        names = {
            f"{one.path}::{one.qualified}": (one.qualified, one.name)
            for file in files
            for one in file.source.symbols
        }
        similar = _near(path, names)
        near = similar + near if owners else near + similar
    what = "file" if tail or "/" in path else "file or symbol"
    raise NotFoundError(f"There is no {what} {shorten(path, 200)!r}.{_offer(near) or f' {FORMS}'}")


def _near(given: str, spellings: dict[str, tuple[str, str]]) -> list[str]:
    """The keys of which the long or the short spelling is nearest to what was given."""
    import difflib

    scored = []
    matcher = difflib.SequenceMatcher(None, b=given.casefold()[:200])
    for key, forms in spellings.items():
        for form in forms:
            matcher.set_seq1(form.casefold())
            if matcher.real_quick_ratio() >= 0.7 and matcher.quick_ratio() >= 0.7 and matcher.ratio() >= 0.7:
                scored.append((-matcher.ratio(), key))
        if given.rpartition("/")[2] == forms[1] or (
            len(given) > 3 and given.casefold() in forms[1].casefold()
        ):
            scored.append((-0.75, key))
    return list(dict.fromkeys(key for _, key in sorted(scored)))[:3]


def _offer(choices: Iterable[str]) -> str:
    listed = list(dict.fromkeys(choices))
    more = f" (or {len(listed) - 5:,} more)" if len(listed) > 5 else ""
    return f" Did you mean {' or '.join(listed[:5])}{more}?" if listed else ""

"""Turning what a user typed into an anchor: a place in the code, and its text today."""

import os
import re
from collections.abc import Iterable, Sequence

from palace_core.changes.parsed_file import ParsedFile
from palace_core.changes.scoring import Neighbours
from palace_core.changes.trees import Tree
from palace_core.errors import InputError, NotFoundError
from palace_core.index.records import Symbol
from palace_core.location import FORMS, Location
from palace_core.memory.anchors.constants import constants_read
from palace_core.memory.anchors.landmarks import folder_landmarks, landmarks
from palace_core.memory.anchors.passages import frame_of
from palace_core.memory.anchors.routes import places_of_route
from palace_core.memory.anchors.successors import lookalikes
from palace_core.memory.storage.documents import MAX_ANCHORS, ROUTE, Version
from palace_core.secrets import MASK
from palace_core.syntax.outline.definition import MINOR_KINDS
from palace_core.text import shorten


def locate(code: Tree, given: str) -> Location:
    """Parse an anchor. Its path is made relative to the root, and may not exist."""
    location = Location.parse(given, lambda text: code.exists(text.replace("\\", "/")))
    return location._replace(path=code.index.path_of(location.path, may_be_name=True))


def resolve_all(code: Tree, given: Sequence[str]) -> list[Version]:
    given = [given] if isinstance(given, str) else given
    if len(given) > MAX_ANCHORS:
        raise InputError(
            f"A learning can have {MAX_ANCHORS} anchors, not {len(given):,}. Keep the main ones."
        )
    versions = []
    for anchor in given:
        for location, path_is_url in places_of_route(code, anchor):
            version = resolve(code, location)
            versions.append(version._replace(extent=ROUTE) if path_is_url else version)
    return distinct(versions)[:MAX_ANCHORS]


def distinct(versions: Iterable[Version]) -> list[Version]:
    return list({(version.place, version.line, version.text): version for version in versions}.values())


def resolve(code: Tree, given: str) -> Version:
    """Returns today's version of a typed location. Raises `NotFoundError` unless it names one place."""
    path, symbol, lines = locate(code, given)
    file = code.file(path) if path and code.exists(path) else None
    if file is None and path and not (symbol or lines) and code.exists(path) and code.has_folder(path):
        return capture_folder(code, path)
    if file is None:
        return _by_name(code, given.strip(), path, symbol, lines)
    if not (symbol or lines):
        return capture(code, file)
    if file.source.skipped:
        raise InputError(f"{path} is not read ({file.source.skipped}). Anchor to the file alone.")
    if lines:
        return _at_lines(code, file, *lines, exactly="-" in given.rpartition(":")[2].rpartition("#")[2])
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
    """Returns the qualified names in a file that a full or a partial name could mean."""
    dotted = re.sub(r"::|#|->", ".", symbol.removesuffix("()"))
    exact = [name for name in (symbol, dotted) if name in file.named]
    partial = [name for name in file.named if name.endswith(f".{dotted}")]
    return exact[:1] or [name for name in partial if file.named[name][0].kind not in MINOR_KINDS] or partial


def places_named(code: Tree, name: str) -> list[Symbol]:
    """Returns a symbol for each place that defines a plain or dotted name, preferring real definitions."""
    dotted = name.removesuffix("()").replace("::", ".")
    found = [
        symbol
        for symbol in code.definitions(dotted.rpartition(".")[2])
        if symbol.kind != "heading"
        and f".{os.path.splitext(symbol.path)[0]}.{symbol.qualified}".replace("/", ".").endswith(f".{dotted}")
    ]
    found = [symbol for symbol in found if symbol.kind not in MINOR_KINDS] or found
    real = [symbol for symbol in found if not symbol.declaration and symbol.kind != "impl"]
    return list({(symbol.path, symbol.qualified): symbol for symbol in real or found}.values())


def capture(code: Tree, file: ParsedFile, symbol: str | None = None) -> Version:
    """Returns today's version of a symbol, or of the whole file."""
    if symbol is None:
        return _with_lookalikes(code, Version(file.path, None, landmarks(file)))
    text, neighbours = code.parser.own_text(file, symbol), str(Neighbours.of(file.definitions[symbol]))
    masked = code.masked_in(file, file.span_of(symbol)) if MASK in text else ()
    constants = constants_read(code, file, file.span_of(symbol), symbol)
    return _with_lookalikes(
        code, Version(file.path, symbol, text, surroundings=neighbours, masked=masked, constants=constants)
    )


def capture_lines(code: Tree, file: ParsedFile, lines: tuple[int, int], extent: str) -> Version:
    """Returns today's version of a block or a range."""
    text, frame, masked = file.text(*lines), str(frame_of(code, file, lines)), code.masked_in(file, lines)
    constants = constants_read(code, file, lines)
    return _with_lookalikes(
        code, Version(file.path, None, text, lines[0], (), extent, frame, masked, constants)
    )


def capture_folder(code: Tree, path: str) -> Version:
    return _with_lookalikes(code, Version(path, None, folder_landmarks(code.paths(), path), extent="folder"))


def _with_lookalikes(code: Tree, version: Version) -> Version:
    return version._replace(lookalikes=lookalikes(code, version))


def _at_lines(code: Tree, file: ParsedFile, first: int, last: int, *, exactly: bool) -> Version:
    """Capture a range of lines as a version. One line means its symbol or block, unless `exactly`."""
    is_one_line = first == last and not exactly
    file.check_lines(first, last)
    around = [
        symbol
        for symbol in file.source.symbols
        if is_one_line and symbol.line_start <= first <= symbol.line_end
    ]
    inner = min(around, key=lambda symbol: symbol.line_end - symbol.line_start, default=None)
    if (
        inner
        and inner.kind != "key"
        and code.parser.own_text(file, inner.qualified) == file.text_of(inner.qualified)
    ):
        return capture(code, file, inner.qualified)
    blocks = code.parser.blocks(file) if is_one_line else []
    lines = blocks[first - 1] if blocks else (first, last)
    # In a data file a line means its block, which is best held by the key that opens it.
    for symbol in around:
        if (
            symbol.kind == "key"
            and file.span_of(symbol.qualified) == lines
            and code.parser.own_text(file, symbol.qualified) == file.text(*lines)
        ):
            return capture(code, file, symbol.qualified)
    if not file.text(*lines).strip():
        raise InputError(
            f"{Location.at(file.path, first, last)} is blank. Anchor to lines that hold something."
        )
    return capture_lines(code, file, lines, "block" if blocks else "range")


def _by_name(code: Tree, given: str, path: str, symbol: str | None, lines: tuple[int, int] | None) -> Version:
    if not path:
        raise InputError(f"{given} is the whole project. Leave the anchor out, or name a part of it.")
    is_there = code.exists(path) and code.index.path_of(path) == path  # on Windows, `Billing` finds `billing`
    if is_there and os.path.isdir(code.root / path) and (symbol or lines):
        raise InputError(
            f"{path} is a folder, which has no lines or symbols. Anchor to it alone, or to a file."
        )
    if "/" in path and (reason := code.why_absent(path)):
        raise InputError(f"{path} cannot be read: {reason}. Check it out first.")
    if is_there:
        cause = (
            "holds no file of the project"
            if os.path.isdir(code.root / path)
            else "is ignored by git or by the index"
        )
        raise InputError(f"{path} {cause}. Anchor to a file of the project, or to a symbol.")
    places = [] if lines or "/" in given else places_named(code, given)
    if len(places) == 1 and (file := code.file(places[0].path)) and places[0].qualified in file.named:
        return capture(code, file, places[0].qualified)
    if places:
        raise NotFoundError(
            f"{given!r} is ambiguous.{_offer(f'{found.path}::{found.qualified}' for found in places)}"
        )
    tail = f"::{symbol}" if symbol else f":{lines[0]}" if lines else ""
    paths = _near(path, {known: (known, known.rpartition("/")[2]) for known in code.paths()})
    near = [known + tail for known in paths]
    if symbol:
        near += [f"{found.path}::{found.qualified}" for found in places_named(code, symbol)[:3]]
    elif not lines and "/" not in path:
        owners = (
            [found.path for found in places_named(code, path.rpartition(".")[0])[:5]] if "." in path else []
        )
        files = filter(None, map(code.file, [*owners, *code.files_like(path, 10)]))
        names = {
            f"{found.path}::{found.qualified}": (found.qualified, found.name)
            for file in files
            for found in file.source.symbols
        }
        similar = _near(path, names)
        near = similar + near if owners else near + similar
    what = "file" if tail or "/" in path else "file or symbol"
    raise NotFoundError(f"There is no {what} {shorten(path, 200)!r}.{_offer(near) or f' {FORMS}'}")


def _near(given: str, spellings: dict[str, tuple[str, str]]) -> list[str]:
    """Returns up to three keys whose long or short spelling is close to what was typed."""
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

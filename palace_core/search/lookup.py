"""Looking up a symbol or a file: its definitions, its uses by name, its outline."""

import re
from pathlib import Path

from palace_core.errors import InputError, NotFoundError
from palace_core.files import relative_path
from palace_core.graph.records import Definition as Definition, SymbolReport as SymbolReport, Use as Use
from palace_core.index.reader import FileRow, Reader
from palace_core.index.records import Symbol
from palace_core.index.schema import CHUNK_IDS
from palace_core.index.terms import expand, key_of
from palace_core.location import Location
from palace_core.search.exact import places
from palace_core.search.postings import quoted
from palace_core.search.query import check_length
from palace_core.search.snippets import name_line
from palace_core.search.spelling import near_spelling
from palace_core.syntax.languages import CODE
from palace_core.text import did_you_mean, split_lines
from palace_core.workspace.roles import is_test, roles_of

_MOST_DEFINITIONS = 50
_MOST_USES = 500  # in code, and as many again in tests


def look_up(reader: Reader, root: Path, target: str) -> SymbolReport:
    """`target` is a `Location`: a path gives its outline, anything else definitions and uses."""
    check_length(target)
    target = target.strip()
    if not target:
        raise InputError("No name was given. Give a symbol, a path, or PATH::NAME.")
    location = Location.parse(target.removeprefix("::"), lambda path: reader.file(path) is not None)
    file = _file(reader, root, location.path)
    if file and location.symbol:
        symbols = reader.symbols_of(file)
        found = _matching(symbols, location.symbol)
        if not found:
            hint = did_you_mean(location.symbol, [form for s in symbols for form in (s.name, s.qualified)])
            advice = hint or " Give the path alone for its outline."
            raise NotFoundError(f"{file.path} defines no {location.symbol!r}.{advice}")
    elif file and location.lines:
        found = _at_lines(reader, file, *location.lines)
    elif file:
        return SymbolReport(target, reader.state, path=file.path, outline=tuple(reader.symbols_of(file)))
    elif location.lines:
        raise _unknown_file(reader, location.path)
    else:
        keys = {key_of(target), key_of(_split(target)[-1])}
        files = reader.files({file_id for key in keys for file_id in reader.defining(key)})
        symbols = [
            symbol for file in files for key in sorted(keys) for symbol in reader.symbols_keyed(file, key)
        ]
        found = _matching(symbols if any(keys) else reader.definitions(target), target)
    report = _report(reader, target, found)
    if not (report.definitions or report.uses or report.test_uses):
        raise _unknown(reader, target)
    return report


def _file(reader: Reader, root: Path, given: str) -> FileRow | None:
    """The indexed file with this path, or the only one whose path ends so."""
    file = reader.file(relative_path(root, given))
    if file and file.skipped:
        raise NotFoundError(f"{file.path} is not indexed: {file.skipped}.")
    if file or not re.search(r"\.\w+$", given):
        return file
    sql = "SELECT id FROM files WHERE skipped IS NULL AND substr(path, -length(?1)) = ?1"
    files = reader.files(file_id for (file_id,) in reader.rows(sql, f"/{given}"))
    if len(files) > 1:
        some = ", ".join(file.path for file in files[:4])
        raise InputError(f"{len(files)} files are named {given}. Choose one, such as {some}.")
    return files[0] if files else None


def _at_lines(reader: Reader, file: FileRow, first: int, last: int) -> list[Symbol]:
    """The innermost symbol around the lines; if there is none, the outermost ones that they overlap."""
    if not 1 <= first <= last <= file.lines:
        wanted = f"line {first}" if first == last else f"lines {first} to {last}"
        raise NotFoundError(f"{file.path} has no {wanted}. Its lines are 1 to {file.lines}.")
    symbols = reader.symbols_of(file, "line_start <= ? AND line_end >= ?", last, first)
    around = [symbol for symbol in symbols if symbol.line_start <= first and last <= symbol.line_end]
    names = {symbol.qualified for symbol in symbols}
    found = around[-1:] or [symbol for symbol in symbols if symbol.parent not in names]
    if not found:
        place = Location.at(file.path, first, last)
        raise NotFoundError(f"{place} is inside no symbol. Give the path alone for its outline.")
    return found


def _split(name: str) -> list[str]:
    return [part for part in re.split(r"::|->|[.#:\\]", name.removesuffix("()")) if part] or [name]


def _matching(symbols: list[Symbol], name: str) -> list[Symbol]:
    """By the exact name if any has it, else by the name in another style."""
    *owners, bare = _split(name)

    def is_owned(symbol: Symbol) -> bool:
        around = [*re.split(r"[/.]", symbol.path.rpartition(".")[0]), *(symbol.parent or "").split(".")]
        return all(owner in around for owner in owners)

    exact = [s for s in symbols if s.name == name or (s.name == bare and is_owned(s))]
    return exact or [s for s in symbols if key_of(s.name) == key_of(bare) != "" and is_owned(s)]


def _report(reader: Reader, target: str, found: list[Symbol]) -> SymbolReport:
    found = sorted(
        found, key=lambda s: (s.kind == "heading", bool(roles_of(s.path)), s.declaration, s.kind == "impl")
    )
    texts = {
        path: split_lines(reader.text(path) or "") for path in {s.path for s in found[:_MOST_DEFINITIONS]}
    }
    definitions = tuple(
        Definition(s, "\n".join(texts[s.path][s.line_start - 1 : s.line_end]), file.language)
        for s in found[:_MOST_DEFINITIONS]
        if (file := reader.file(s.path))
    )
    uses, test_uses, cut = _uses(reader, found[0].name if found else target)
    return SymbolReport(
        target, reader.state, definitions, uses, test_uses, more=cut or len(found) > _MOST_DEFINITIONS
    )


def _uses(reader: Reader, name: str) -> tuple[tuple[Use, ...], tuple[Use, ...], bool]:
    terms = expand(name).split()
    chunks: dict[int, list[int]] = {}
    for (chunk_id,) in reader.rows("SELECT rowid FROM chunks_fts(?)", quoted(terms[-1])) if terms else ():
        chunks.setdefault(chunk_id // CHUNK_IDS, []).append(chunk_id)
    pattern = re.compile(rf"(?<![A-Za-z0-9_]){re.escape(name)}(?![A-Za-z0-9_])")
    uses: tuple[list[Use], list[Use]] = ([], [])
    for file in sorted(reader.files(chunks), key=lambda file: bool(roles_of(file.path))):
        kept = uses[is_test(file.path)]
        if file.language in CODE and len(kept) <= _MOST_USES:
            own = reader.symbols_of(file, "name = ?", name)
            lines = split_lines(reader.text(file.path) or "") if own else []
            defining = {name_line(symbol, lines, 1) for symbol in own}
            found = places(reader, file, chunks[file.id], pattern, name)
            kept += [
                Use(file.path, at.line, at.symbol, at.text.strip()) for at in found if at.line not in defining
            ]
    return tuple(uses[0][:_MOST_USES]), tuple(uses[1][:_MOST_USES]), max(map(len, uses)) > _MOST_USES


def _unknown_file(reader: Reader, path: str) -> NotFoundError:
    hint = did_you_mean(path, (known for known in reader.paths() if known[-3:] == path[-3:]))
    return NotFoundError(f"There is no indexed file {path!r}.{hint or ' Search for it by name instead.'}")


def _unknown(reader: Reader, target: str) -> NotFoundError:
    if "/" in target:
        return _unknown_file(reader, target.partition("::")[0])
    bare = _split(target)[-1]
    near = [symbol.qualified for symbol in reader.definitions(bare)[:3]] or [
        near_spelling(reader, bare) or ""
    ]
    hint = (
        f"Did you mean {' or '.join(dict.fromkeys(near))}?" if near[0] else "Search for it in words instead."
    )
    return NotFoundError(f"Nothing is named {target!r}. {hint}")

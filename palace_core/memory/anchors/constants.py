"""The constants that anchored code reads. They count as part of that code, in whichever file they are.

The graph finds them when the code is confirmed, and their text is stored with it. A verdict then only reads
their files, and asks the graph again only if a constant has left its place or has a namesake.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from palace_core.changes.parsed_file import Lines, ParsedFile
from palace_core.changes.trees import Tree
from palace_core.index.records import Symbol
from palace_core.memory.storage.documents import MAX_CONSTANTS, Constant
from palace_core.record import replace
from palace_core.secrets import MASK
from palace_core.syntax.languages import COMPONENTS, module_of

_IDENTIFIER = re.compile(r"(?:[^\W\d]|\$)[\w$]*")
_KEY = r"""(?:\??\.([\w$]+)|\[["':]([\w -]+)["']?\])?"""
_HOLDS_CODE = re.compile(
    r"\)\s*=>|\w\s*=>\s*[({]|\b(?:function\s*\w*|func|fn)\s*\(|\blambda\b[\w, *]*:"
    r"|(?m:^[ \t]*+(?:async )?[\w$]++\([^()\n]*+\) *\{)"
)
_DEFAULT = "default"  # the name of a value that a script exports without a name
_EXPORTED_VALUE = re.compile(r"""(?:export default|module\.exports *=) *(?:Object\.freeze\()?[{\["'`\d]""")
_DEFAULT_IMPORT = re.compile(
    r"\bimport\s+([\w$]+)\s*(?:,|from\b)|\b(?:const|let|var) +([\w$]+) *= *require\("
)
_VISIBILITY = re.compile(r"^\s*(?:(?:export|pub(?:\(\w+\))?|public|protected|private|internal)\s+)*")
_MAKES_AN_OBJECT = re.compile(  # any call, except of these makers of plain values
    r"(?<![\w$])(?!(?:timedelta|compile|MustCompile|frozenset|Decimal|Duration|Path)\()[\w$]++(?:<.{0,80}>)?\("
)
_TYPE = re.compile(r"\s*[\w.]+(?:\[.*\]| \| .*)\s*", re.DOTALL)
_SET_ONCE = re.compile(r"\b(?:final|readonly|val|let)\b[^=]*+=")
_MOST_NAMES = 1000  # distinct names in one anchor that are looked up
_MOST_LINES = 200  # a longer constant is a data file in all but name, and changes for many reasons


class ConstantChange(NamedTuple):
    """A constant whose value is not the confirmed one."""

    confirmed: Constant
    today: Constant | None
    """None if it is gone, or cannot be read."""
    line: int = 1
    unreadable: str = ""
    """Why today's value is not known."""


def constants_read(code: Tree, file: ParsedFile, lines: Lines, symbol: str = "") -> tuple[Constant, ...]:
    """Returns today's value of each constant that these lines read and that is defined outside them.

    The `symbol` on those lines is included itself if its value comes from its place in a list.
    """
    text, constants = file.text(*lines), []
    if symbol and code.parser.implied_value(file, file.named[symbol][0]):
        constants.append(_value(code, file, symbol, ())[0])
    for path, qualified, read_as in _resolved(code, file, lines) or ():
        home = _home(code, path, qualified)
        if home and _is_constant(home, qualified):
            constant, _ = _value(code, home, qualified, _keys_read(text, read_as))
            if constant.text.count("\n") < _MOST_LINES and not _HOLDS_CODE.search(constant.text):
                constants.append(constant)
    return tuple(constants[:MAX_CONSTANTS])


def changed_constants(
    code: Tree, file: ParsedFile, lines: Lines, confirmed: tuple[Constant, ...]
) -> tuple[ConstantChange, ...]:
    """Returns the confirmed constants whose value has changed. `lines` are the code that reads them."""
    return tuple(filter(None, (_change(code, file, lines, constant) for constant in confirmed)))


def _change(code: Tree, file: ParsedFile, lines: Lines, confirmed: Constant) -> ConstantChange | None:
    old_home = code.file(confirmed.path)
    if old_home and old_home.source.skipped:  # it has been guarded since, so nothing may be said of it
        return None
    reason = None if old_home else code.why_absent(confirmed.path)
    if reason or (old_home and not old_home.source.parsed):
        return ConstantChange(confirmed, None, unreadable=reason or "its file could not be parsed")
    changes = []
    for path, qualified in _places_today(code, file, lines, confirmed):
        if home := _home(code, path, qualified):
            today, line = _value(code, home, qualified, confirmed.entries)
            if _is_same(code, home, confirmed, today):
                return None
            changes.append(ConstantChange(confirmed, today, line))
    return changes[0] if len(changes) == 1 else ConstantChange(confirmed, None)


def _places_today(code: Tree, file: ParsedFile, lines: Lines, confirmed: Constant) -> list[tuple[str, str]]:
    """Return the path and name of a confirmed constant today or, if that is unsure, of every candidate."""
    place, name = (confirmed.path, confirmed.symbol), confirmed.name
    in_place, is_named = _home(code, *place) is not None, confirmed.symbol != _DEFAULT
    if in_place and (code.commit or (is_named and not _has_namesake(code, file, confirmed))):
        return [place]
    namesakes = [(symbol.path, symbol.qualified) for symbol in code.definitions(name) if is_named]
    if not code.commit:
        # An import may now name another module. The answer depends on this file and on what it could mean.
        resolved = code.memos.remember(
            ("constants read", file.path, file.source.sha256, lines, name, in_place, namesakes),
            lambda: _resolved(code, file, lines, name),
        )
        read = [(path, qualified) for path, qualified, _ in resolved or ()]
        if read and place not in read:
            return read
    return [place] if in_place else namesakes[:MAX_CONSTANTS]


def _home(code: Tree, path: str, qualified: str) -> ParsedFile | None:
    """Return the file if it defines this name. A script's nameless export gets a symbol, which it lacks."""
    file = code.readable_file(path)
    if file is None or qualified in file.named:
        return file
    if qualified != _DEFAULT or file.source.language in COMPONENTS:
        return None
    first = next((number for number, line in enumerate(file.lines, 1) if _EXPORTED_VALUE.match(line)), 0)
    last = first and code.memos.remember(
        ("end of statement", file.source.sha256, file.source.language, first),
        lambda: next((end for _, end in code.parser.blocks(file)[first - 1 : first]), None),
    )
    if not last:
        return None
    symbol = Symbol(path, _DEFAULT, "constant", file.lines[first - 1], None, first, last)
    return ParsedFile(replace(file.source, symbols=(symbol,)))


def _has_namesake(code: Tree, file: ParsedFile, constant: Constant) -> bool:
    if not code.digests([file.path]):  # the file has changed since the last scan, and so may others
        code.prepare()
    with code.index.read() as reader:
        others = reader.definitions(constant.name)
    return any(other.qualified == constant.symbol and other.path != constant.path for other in others)


def _is_same(code: Tree, home: ParsedFile, confirmed: Constant, today: Constant) -> bool:
    if confirmed.implied or today.implied:
        return confirmed.implied == today.implied
    if confirmed.masked and confirmed.masked != today.masked:
        return False
    old, new = (_VISIBILITY.sub("", constant.text) for constant in (confirmed, today))
    return code.parser.same(home.source.language, old, new)


def _value(code: Tree, home: ParsedFile, qualified: str, keys: tuple[str, ...]) -> tuple[Constant, int]:
    """Return a constant's value to store, and its line. With `keys`, keep only those entries of a table."""
    span = home.span_of(qualified)
    entries = code.parser.entries(home, span, keys) if keys else []
    pieces = entries or [(*span, code.parser.own_text(home, qualified))]
    masked = [code.masked_in(home, (first, last)) for first, last, text in pieces if MASK in text]
    constant = Constant(
        home.path,
        qualified,
        "\n".join(text for _, _, text in pieces),
        keys if entries else (),
        code.parser.implied_value(home, home.named[qualified][0]),
        tuple(digest for digests in masked for digest in digests),
    )
    return constant, pieces[0][0]


def _keys_read(text: str, name: str) -> tuple[str, ...]:
    """Return the keys read as `NAME.key` or `NAME["key"]`. Empty if the text uses `NAME` in any other way."""
    keys = ["".join(groups) for groups in re.findall(rf"(?<![\w$]){re.escape(name)}(?![\w$]){_KEY}", text)]
    return tuple(sorted(set(keys))) if all(keys) else ()


def _is_constant(home: ParsedFile, qualified: str) -> bool:
    symbol = home.named[qualified][0]
    if symbol.kind == "macro":  # one with parameters is a function
        return bool(re.search(rf"{re.escape(symbol.name)}\s+[^\s{{]", symbol.signature))
    if symbol.kind in ("constant", "member"):
        return True
    # A plain value counts, such as `timeout = 30`, but no object with state and no alias of a type.
    value = home.text_of(qualified).partition("=")[2]
    is_alias = re.match(r"[A-Z]\w*[a-z]", symbol.name) and _TYPE.fullmatch(value)
    return _holds_a_value(symbol) and bool(value) and not is_alias and not _MAKES_AN_OBJECT.search(value)


def _resolved(
    code: Tree, file: ParsedFile, lines: Lines, only: str = ""
) -> list[tuple[str, str, str]] | None:
    """Return the path, the name and the name here of each constant that these lines read from outside them.

    Returns None if the index is behind the file and may not be refreshed.
    """
    from palace_core.graph.records import RESOLVED
    from palace_core.graph.service import Graph

    if module_of(file.source.language, "references") is None:
        return []
    code.prepare()
    found: dict[tuple[str, str], str] = {}
    with code.index.read() as reader:
        if (row := reader.file(file.path)) is None or row.sha256 != file.source.sha256:
            return None
        graph = Graph(code.index, reader)
        defaults = set(map("".join, _DEFAULT_IMPORT.findall(file.source.text)))
        aliases = defaults.union(re.findall(r"\bas\s+(\w+)", file.source.text))
        may_be_constant: dict[str, bool] = {}
        for name, line, column in _names_read(file, lines):
            if name not in may_be_constant and len(may_be_constant) < _MOST_NAMES:
                may_be_constant[name] = name in aliases or any(map(_holds_a_value, reader.definitions(name)))
            if not may_be_constant.get(name) or only not in ("", _DEFAULT if name in defaults else "", name):
                continue
            targets, text = graph.definitions_at(file.path, line, column), file.lines[line - 1]
            is_only_guess = len(targets) == 1 and not text.endswith((".", "->", "::"), 0, column - 1)
            for target in targets:
                is_outside = target.path != file.path or not lines[0] <= target.line <= lines[1]
                if (target.certainty == RESOLVED or is_only_guess) and target.symbol and is_outside:
                    found[target.path, _DEFAULT if target.symbol == "=" else target.symbol] = name
            in_format = name.isupper() and re.search(rf'!\(.*".*\{{{re.escape(name)}[:}}]', text)
            if in_format and not targets and name in file.named:  # as in `format!("{LIMIT}")`
                found[file.path, name] = name
    return [(*place, name) for place, name in found.items()]


def _holds_a_value(symbol: Symbol) -> bool:
    if symbol.kind in ("field", "property"):
        return bool(_SET_ONCE.search(symbol.signature))
    return symbol.kind in ("constant", "member", "macro", "variable")


def _names_read(file: ParsedFile, lines: Lines) -> Iterator[tuple[str, int, int]]:
    """Yields each name in some lines with its line and column, except where it is called or is a tag."""
    for number in range(lines[0], lines[1] + 1):
        line = file.lines[number - 1]
        for found in _IDENTIFIER.finditer(line):
            is_tag = line.endswith(("<", "</"), 0, found.start()) and not found[0].isupper()
            if not is_tag and not line.startswith("(", found.end()):
                yield found[0], number, found.start() + 1
                if found[0].startswith("$") and found[0].isupper():  # a shell's `$LIMIT` is set as `LIMIT`
                    yield found[0][1:], number, found.start() + 2

"""Making a file's `Outline`: its symbols, matched with the declarations in its facts."""

import re
from collections.abc import Sequence

from palace_core.graph.code_file import CodeFile
from palace_core.graph.edges import Outline, OutlineSymbol
from palace_core.index.records import Symbol
from palace_core.syntax.language import Conventions
from palace_core.syntax.languages import LANGUAGES
from palace_core.syntax.references.facts import NONE, TYPES
from palace_core.text import split_lines

_HEAD_LINES = 12  # in which the annotations of a test are looked for
_TEST_FILE = r"(^|/)(test_?[^/]*|[^/]*([._-](test|spec|tests|cy)|Tests?|Spec|Suite|IT))\.\w+$|(^|/)__tests__/"


def outline_of(file: CodeFile, symbols: Sequence[Symbol], text: str) -> Outline:
    """Return the outline of a file whose index has these symbols."""
    lines, language = split_lines(text), LANGUAGES.get(file.row.language)
    conventions = language.conventions if language else Conventions()
    bindings = file.bindings.all()
    keys = (pair for name in file.bindings.names for pair in file.shared_keys(name).items())
    places = {key: (bindings[number].line, bindings[number].column, NONE) for number, key in keys}
    rows: list[OutlineSymbol] = []
    around: list[int] = []
    for number, symbol in enumerate(symbols):
        while around and symbols[around[-1]].line_end < symbol.line_end:
            around.pop()
        declared = file.declarations_of(symbol)
        places |= {found.key: (found.binding.line, found.binding.column, number) for found in declared}
        if not declared:
            column = max(lines[symbol.line_start - 1].find(symbol.name), 0) + 1
            places.setdefault(symbol.qualified, (symbol.line_start, column, number))
        elif file.scoping.erased_types:
            # Where types are erased, an interface and a constant of one name are one symbol.
            declared = file.declared(declared[0].binding.scope, symbol.name)
        rows.append(
            OutlineSymbol(
                symbol.name,
                symbol.qualified,
                symbol.kind,
                symbol.line_start,
                symbol.line_end,
                around[-1] if around else NONE,
                _is_test(file, symbol, lines, conventions),
                any(found.binding.kind in TYPES for found in declared),
                tuple(found.key for found in declared) or (symbol.qualified,),
            )
        )
        around.append(number)
    return Outline(list(map(tuple, rows)), places, _holds_tests(file, rows, conventions))


def _holds_tests(file: CodeFile, symbols: Sequence[OutlineSymbol], conventions: Conventions) -> bool:
    """Whether a file holds tests, and not only helpers or fixtures."""
    is_named = bool(re.search(_TEST_FILE, file.path))
    if conventions.needs_test_file_name and not is_named:
        return False
    return any(symbol.is_test for symbol in symbols) or (is_named and not conventions.needs_test_functions)


def _is_test(file: CodeFile, symbol: Symbol, lines: list[str], conventions: Conventions) -> bool:
    if not (file.is_test or conventions.inline_tests):
        return False
    if symbol.kind not in ("function", "method"):
        return symbol.kind == "test"
    first = symbol.line_start - 1
    head = "\n".join(lines[first : min(symbol.line_end, first + _HEAD_LINES)]).partition(f"{symbol.name}(")[0]
    if conventions.helper_mark and re.search(conventions.helper_mark, head):
        return False
    is_marked = conventions.test_mark and re.search(conventions.test_mark, head)
    return bool(is_marked or (file.is_test and re.match(conventions.test_name, symbol.name)))


def symbols_by_line(outline: Outline, line_count: int) -> list[int]:
    """For each line, the number of the innermost symbol that contains it, or -1. Lines count from 1."""
    numbers = [NONE] * (line_count + 2)
    for number in range(len(outline)):
        symbol = outline[number]
        numbers[symbol.line_start : symbol.line_end + 1] = [number] * (
            symbol.line_end - symbol.line_start + 1
        )
    return numbers

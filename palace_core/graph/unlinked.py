"""Finding the lines that spell a name and that nothing explains, so that no answer claims too much."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache

from palace_core.graph.files import LONGEST_TEXT
from palace_core.graph.queries import Queries
from palace_core.graph.records import UnlinkedLine
from palace_core.index.names import passages_spelling, whole_word
from palace_core.index.reader import FileRow
from palace_core.syntax.languages import CODE, PROSE
from palace_core.syntax.references.positions import position
from palace_core.workspace import roles

MOST_UNLINKED = 100  # lines that are listed

_PROSE_KINDS = (roles.DOCS, roles.CHANGELOG, roles.TRANSLATION, roles.BOILERPLATE, roles.OLD_VERSION)
_STRING_PREFIX = r"(?i)[bfrtu]|r[bft]|[bft]r"
_STRING = r"""(?:\b[A-Za-z]{1,2})?(?:"(?>[^"\\]|\\.)*+"?|'(?>[^'\\]|\\.)*+'?)"""
_Occurrence = tuple[int, int, str]  # a line, a column, and the line's text


def unlinked_lines(
    queries: Queries,
    names: Iterable[str],
    explained: Collection[tuple[str, int]],
    is_searched: Callable[[str], bool] = bool,
    packages: Collection[str] = (),
) -> tuple[tuple[UnlinkedLine, ...], int]:
    """Return the first lines that spell one of the names but are linked to nothing, and their total.

    `explained` has further lines to leave out, and `is_searched` chooses files by path. For a name
    in `packages`, lines that import a package of that name are returned too.
    """
    found: dict[tuple[str, int], str] = {}
    for name in sorted(set(names)):
        untied = _untied(queries, name, is_searched, may_be_package=name in packages)
        found |= {place: text for place, text in untied if place not in explained}
    first = sorted(found, key=lambda place: (queries.files[place[0]].rank, place))[:MOST_UNLINKED]
    return tuple(UnlinkedLine(*place, found[place].strip()[:LONGEST_TEXT]) for place in first), len(found)


def _untied(
    queries: Queries, name: str, is_searched: Callable[[str], bool], *, may_be_package: bool
) -> Iterator[tuple[tuple[str, int], str]]:
    reader = queries.linking.reader
    passages = passages_spelling(reader, name)
    passages = [(file, chunks) for file, chunks in passages if not _is_prose(file) and is_searched(file.path)]
    paths = [file.path for file, _ in passages]
    queries.linking.link(dict.fromkeys(paths, (name,)))
    stored = queries.store.tied_positions(paths, name)
    word = whole_word(name)
    for file, chunks in passages:
        occurrences = [found for first_line, text in chunks for found in _occurrences(word, first_line, text)]
        if file.language in CODE and re.fullmatch(_STRING_PREFIX, name):
            occurrences = [found for found in occurrences if found[1] not in _string_columns(found[2])]
        if file.path in stored:
            tied, ignored = (array("q", packed) for packed in stored[file.path])
        else:
            from palace_core.syntax.references.words import comments_in

            tied, ignored = array("q"), comments_in(reader.text(file.path) or "", file.language)
        untied = []
        for line, column, text in occurrences:
            at = position(line, column)
            # `ignored` has starts and ends in turn, so an odd number of them come before a place inside one.
            is_explained = bisect_right(ignored, at) % 2 or bisect_right(tied, at) > bisect_left(tied, at)
            if not is_explained or (may_be_package and _starts_import(name, (line, column, text), ignored)):
                untied.append((line, text))
        by_string = (
            queries.declared.lines_naming(file.path, name) if untied and not roles.is_test(file.path) else ()
        )
        yield from (((file.path, line), text) for line, text in untied if line not in by_string)


def _starts_import(name: str, occurrence: _Occurrence, ignored: Sequence[int]) -> bool:
    """Whether this occurrence of a name is the first part of an import's path.

    `ignored` also has the spans of comments, but a comment starts with its marker and not with a name.
    """
    line, column, text = occurrence
    is_quoted = text.endswith(("'", '"'), 0, column - 1)
    start = position(line, column - 1 if is_quoted else column)
    count = bisect_right(ignored, start)
    return count % 2 == 1 and ignored[count - 1] == start and not text.startswith(f"{name}-", column - 1)


def _occurrences(word: re.Pattern[str], first_line: int, text: str) -> Iterator[_Occurrence]:
    line, line_start, line_end, line_text = first_line, 0, -1, ""
    for match in word.finditer(text):
        offset = match.start()
        if offset > line_end:
            line += text.count("\n", line_start, offset)
            line_start, line_end = text.rfind("\n", 0, offset) + 1, text.find("\n", offset) % (len(text) + 1)
            line_text = text[line_start:line_end]
        yield line, offset - line_start + 1, line_text


@lru_cache(maxsize=1)
def _string_columns(line: str) -> set[int]:
    """Return the columns at which strings start in a line of code. A prefix such as `f` is part of one."""
    return {string.start() + 1 for string in re.finditer(_STRING, line)}


def _is_prose(file: FileRow) -> bool:
    if file.language in CODE or file.kind not in _PROSE_KINDS:
        return file.language in PROSE and file.kind not in ("config", "interface")
    return True

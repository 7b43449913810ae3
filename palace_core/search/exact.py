"""Finding every line that matches a text or a regular expression, as ripgrep would."""

import re
from collections.abc import Iterator

from palace_core.index.fulltext import file_of
from palace_core.index.reader import Chunk, FileRow, Reader, SymbolRow
from palace_core.index.terms import expand
from palace_core.search.patterns import Pattern
from palace_core.search.records import Place
from palace_core.search.snippets import Marks, Shown, clip, enclosing, window
from palace_core.syntax.languages import CODE
from palace_core.workspace.roles import roles_of

# A word with a separator on each side is a whole word wherever the text occurs. C++ and C# are spelt out.
_WHOLE_WORD = r"(?<=[ -/:-@\[-^`{-~])[A-Za-z0-9_]{2,100}(?=[ !\"$-*,-/:-@\[-^`{-~])"


def files_with(
    reader: Reader, pattern: Pattern, allowed: frozenset[int] | None
) -> list[tuple[FileRow, list[int]]]:
    """The files that match, each with its chunks that do: the project's own code first."""
    text = pattern.text
    # A word's last term is all of it, so that one is the same whatever its case.
    words = [] if pattern.regex else re.findall(_WHOLE_WORD, text)[:8]
    terms = [term for word in words for term in expand(word).split()[-1:]]
    if pattern.regex or pattern.ignore_case:
        texts = reader.fulltext.texts_with(terms)
        found = list(pattern.matching(row for row in texts if allowed is None or file_of(row[0]) in allowed))
    else:
        found = reader.fulltext.chunks_containing(text, terms)
    chunks: dict[int, list[int]] = {}
    for chunk_id in sorted(found):
        if allowed is None or file_of(chunk_id) in allowed:
            chunks.setdefault(file_of(chunk_id), []).append(chunk_id)
    defining = set(reader.defining(text)) if text.isidentifier() else set()
    files = sorted(
        reader.files(chunks),
        key=lambda file: (bool(roles_of(file.path)), file.language not in CODE, file.id not in defining),
    )
    return [(file, chunks[file.id]) for file in files]


def show_exact(reader: Reader, file: FileRow, chunk_ids: list[int], pattern: Pattern) -> Shown:
    first, *others = matching_lines(reader, file, chunk_ids, pattern.spans)
    return Shown(first, *window(reader.chunk(chunk_ids[0]), first.line, pattern.spans), tuple(others))


def matching_lines(reader: Reader, file: FileRow, chunk_ids: list[int], marks: Marks) -> Iterator[Place]:
    """Each line of those chunks in which `marks` finds something."""
    for chunk in map(reader.chunk, chunk_ids):
        symbols = reader.symbol_rows_over(file, [(chunk.line_start, chunk.line_end)])
        yield from lines_in(chunk, symbols, marks)


def lines_in(chunk: Chunk, symbols: list[SymbolRow], marks: Marks) -> Iterator[Place]:
    """Yield each line of a chunk in which `marks` finds something."""
    for number, line in enumerate(chunk.content.split("\n"), chunk.line_start):
        if marks(line):
            yield Place(
                number, chunk.line_start, chunk.line_end, enclosing(symbols, number), clip(line, marks)
            )


def places(
    reader: Reader, file: FileRow, chunk_ids: list[int], pattern: re.Pattern[str], text: str
) -> Iterator[Place]:
    return matching_lines(reader, file, chunk_ids, lambda line: [m.span() for m in pattern.finditer(line)])

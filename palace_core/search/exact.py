"""Finding literal text, on every line where `rg -F` would."""

import re
from collections.abc import Iterator

from palace_core.errors import InputError
from palace_core.index.fulltext import file_of
from palace_core.index.reader import FileRow, Reader
from palace_core.index.terms import expand
from palace_core.search.records import Place
from palace_core.search.snippets import Shown, clip, enclosing, window
from palace_core.syntax.languages import CODE
from palace_core.workspace.roles import roles_of

# A word with a separator on each side is a whole word wherever the text occurs. C++ and C# are spelt out.
_WHOLE_WORD = r"(?<=[ -/:-@\[-^`{-~])[A-Za-z0-9_]{2,100}(?=[ !\"$-*,-/:-@\[-^`{-~])"


def files_with(reader: Reader, text: str, allowed: frozenset[int] | None) -> list[tuple[FileRow, list[int]]]:
    """The files that hold `text`, each with its chunks that do: the project's own code first."""
    if "\n" in text:
        raise InputError("An exact search looks inside single lines. Give one line of the text.")
    terms = expand(" ".join(re.findall(_WHOLE_WORD, text)[:8])).split()
    chunks: dict[int, list[int]] = {}
    for chunk_id in reader.fulltext.chunks_containing(text, terms):
        if allowed is None or file_of(chunk_id) in allowed:
            chunks.setdefault(file_of(chunk_id), []).append(chunk_id)
    defining = set(reader.defining(text)) if text.isidentifier() else set()
    files = sorted(
        reader.files(chunks),
        key=lambda file: (bool(roles_of(file.path)), file.language not in CODE, file.id not in defining),
    )
    return [(file, chunks[file.id]) for file in files]


def show_exact(reader: Reader, file: FileRow, chunk_ids: list[int], text: str) -> Shown:
    first, *others = places(reader, file, chunk_ids, re.compile(re.escape(text)), text)
    return Shown(first, *window(reader.chunk(chunk_ids[0]), first.line, text, exact=True), tuple(others))


def places(
    reader: Reader, file: FileRow, chunk_ids: list[int], pattern: re.Pattern[str], text: str
) -> Iterator[Place]:
    """Each line of those chunks that the pattern for `text` matches."""
    for chunk in map(reader.chunk, chunk_ids):
        symbols = None
        for number, line in enumerate(chunk.content.split("\n"), chunk.line_start):
            if text in line and pattern.search(line):
                symbols = symbols or reader.symbol_rows_over(file, [(chunk.line_start, chunk.line_end)])
                shown = clip(line, text, exact=True)
                yield Place(number, chunk.line_start, chunk.line_end, enclosing(symbols, number), shown)

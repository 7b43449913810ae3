"""Exact search in the text files that the index leaves out for their size or shape, read from disk."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from palace_core.index.reader import Chunk, FileRow, Reader
from palace_core.index.reading import LOCK_FILE, MINIFIED, TOO_LARGE, plain_text, read_bytes
from palace_core.search.exact import lines_in
from palace_core.search.patterns import Pattern
from palace_core.search.snippets import Shown, window
from palace_core.secrets import mask
from palace_core.syntax.languages import language_of
from palace_core.text import plural, split_lines

LARGEST = 64_000_000  # bytes

_PASSAGE_LINES = 40
_MOST_NAMED = 3


def unindexed_files(reader: Reader) -> list[FileRow]:
    """Return the skipped files that may hold text and may be read."""
    paths = [path for path, reason in reader.skipped() if reason in (TOO_LARGE, MINIFIED, LOCK_FILE)]
    return [file._replace(language=language_of(file.path)) for file in filter(None, map(reader.file, paths))]


class UnindexedSearch:
    """Large files give hits. Lock files and minified ones would drown other hits, so they are only named."""

    def __init__(self, root: Path, files: Sequence[FileRow], pattern: Pattern) -> None:
        self._root = root
        self._files = files
        self._pattern = pattern
        self._unread: list[str] = []

    def hits(self) -> Iterator[tuple[FileRow, Shown]]:
        for file in self._files:
            if file.skipped == TOO_LARGE and (passages := self._matching_passages(file.path)):
                spans = self._pattern.spans
                first, *others = (place for passage in passages for place in lines_in(passage, [], spans))
                yield file, Shown(first, *window(passages[0], first.line, spans), tuple(others))

    def warnings(self, *, nothing_found: bool) -> Iterator[str]:
        """Yield warnings about files that were not searched or gave no hits. Call it after `hits`."""
        if nothing_found:
            left_out = (file.path for file in self._files if file.skipped != TOO_LARGE)
            if matching := list(filter(self._matching_passages, left_out)):
                yield f"Only lock files or minified files match, and they give no hits: {_listed(matching)}."
        if self._unread:
            yield f"Files over {LARGEST // 1_000_000} MB were not searched: {_listed(self._unread)}."

    def _matching_passages(self, path: str) -> list[Chunk]:
        content, raw = read_bytes(str(self._root), path, any_text_up_to=LARGEST)
        if content.skipped == TOO_LARGE:
            self._unread.append(path)
        if content.skipped or not self._pattern.may_be_in(raw):
            return []
        text = plain_text(path, raw)
        # Masking is slow, so it waits for a match. A match that masking hides would betray a secret.
        return self._passages(text) and self._passages(mask(text, path))

    def _passages(self, text: str) -> list[Chunk]:
        lines = split_lines(text)
        starts = range(0, len(lines), _PASSAGE_LINES)
        texts = {start: "\n".join(lines[start : start + _PASSAGE_LINES]) for start in starts}
        return [
            Chunk(0, start + 1, min(start + _PASSAGE_LINES, len(lines)), texts[start])
            for start in self._pattern.matching(texts.items())
        ]


def _listed(paths: list[str]) -> str:
    named, others = ", ".join(paths[:_MOST_NAMED]), len(paths) - _MOST_NAMED
    return f"{named} and {plural(others, 'other')}" if others > 0 else named

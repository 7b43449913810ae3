"""Files as they were at a commit: read from git, then refused, masked and parsed as the index would."""

from collections.abc import Iterable

from palace_core.git.objects import read_blobs
from palace_core.index.reading import MAX_BYTES, from_bytes
from palace_core.index.records import SourceFile
from palace_core.index.service import Index
from palace_core.index.sweep import refusal
from palace_core.record import replace
from palace_core.text import split_lines


def files_at(index: Index, commit: str, paths: Iterable[str]) -> dict[str, SourceFile]:
    """Those of the paths that a commit has, without symbols. One that is not read says why in `skipped`."""
    guardrails = index.workspace.config().do_not_touch
    files = {}
    for path, raw in read_blobs(index.workspace.root, commit, paths, MAX_BYTES).items():
        content = refusal(path, guardrails) or (None if raw is None else from_bytes(path, raw))
        if content is None or content.skipped:
            reason = content.skipped if content else "too large, or not a regular file"
            files[path] = SourceFile(path, None, "other", "", (), False, reason)
        else:
            text = "".join(line + "\n" for line in split_lines(content.text))
            files[path] = SourceFile(path, content.sha256, content.language, text, (), False)
    return files


def with_symbols(index: Index, file: SourceFile) -> SourceFile:
    """One of `files_at`, parsed. The index has the symbols already if the file is still the same."""
    if file.skipped:
        return file
    with index.read() as reader:
        row = reader.file(file.path)
        if row and row.sha256 == file.sha256:
            return reader.source(row)
    symbols = index.symbols_in(file.path, file.language, file.text)
    return replace(file, symbols=symbols or (), parsed=symbols is not None)

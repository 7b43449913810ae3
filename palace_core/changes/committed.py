"""Reading files at a commit, refused, decoded and masked exactly as the index does it."""

from collections.abc import Iterable
from pathlib import Path

from palace_core.git.objects import read_blobs
from palace_core.index.disk.sweep import refusal
from palace_core.index.reading import MAX_BYTES, MAX_NOTEBOOK_BYTES, from_bytes
from palace_core.index.records import SourceFile
from palace_core.text import split_lines
from palace_core.workspace.globs import Globs
from palace_core.workspace.root import Workspace


def files_at(workspace: Workspace, commit: str, paths: Iterable[str]) -> dict[str, SourceFile]:
    """Return those of the files that a commit has, without their symbols. Raises `GitError`."""
    blobs, guarded = bytes_at(workspace.root, commit, paths), workspace.config().do_not_touch
    return {path: _decoded(path, raw, guarded) for path, raw in blobs.items()}


def bytes_at(root: Path, commit: str, paths: Iterable[str]) -> dict[str, bytes | None]:
    """Return the raw content of those files that a commit has; None for a symlink or a very large file."""
    wanted = set(paths)
    notebooks = {path for path in wanted if path.endswith(".ipynb")}
    blobs = read_blobs(root, commit, wanted - notebooks, MAX_BYTES)
    return blobs | read_blobs(root, commit, notebooks, MAX_NOTEBOOK_BYTES)


def _decoded(path: str, raw: bytes | None, guarded: Globs) -> SourceFile:
    content = refusal(path, guarded)
    if content is None and raw is not None:
        content = from_bytes(path, raw)
    if content is None or content.skipped:
        reason = content.skipped if content else "too large, or not a regular file"
        return SourceFile(path, None, "other", "", (), False, reason)
    text = "".join(f"{line}\n" for line in split_lines(content.text))
    return SourceFile(path, content.sha256, content.language, text, (), False)

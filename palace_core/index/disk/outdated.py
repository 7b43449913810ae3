"""Keeping lines that are no longer on disk out of an answer, while the index is still catching up."""

from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from palace_core.index.disk.sweep import stamp_at
from palace_core.index.reader import Reader
from palace_core.index.reading import read
from palace_core.record import Record, fields_of, replace

T = TypeVar("T")


def is_outdated(root: Path, reader: Reader, path: str) -> bool:
    """Whether the index holds a file's text, and the disk now has another text or none."""
    file = reader.file(path)
    if file is None or file.skipped or (file.stamp and file.stamp == stamp_at(root / path)):
        return False
    return read(str(root), path, only_hash=True).sha256 != file.sha256


def without_outdated(root: Path, reader: Reader, answer: T) -> T:
    """Return an answer without the records, at any depth, that point into files changed since indexing."""
    has_changed = cache(partial(is_outdated, root, reader))

    def is_current(item: object) -> bool:
        if not isinstance(item, Record):
            return True
        fields = fields_of(item)
        # A record with a diff was read from the disk or from git, and not from the index.
        if "path" in fields and ("line" in fields or "line_start" in fields) and "diff" not in fields:
            return not has_changed(fields["path"])
        return is_current(fields.get("symbol"))

    def pruned(value: Any) -> Any:
        if isinstance(value, Record):
            return replace(value, **{name: pruned(field) for name, field in fields_of(value).items()})
        if type(value) in (tuple, list):
            return type(value)(map(pruned, filter(is_current, value)))
        return value

    result: T = pruned(answer)
    return result

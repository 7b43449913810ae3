"""Rewriting the references that have moved, and no other byte of their documents."""

import contextlib
import hashlib
from collections.abc import Iterable, Sequence
from itertools import groupby

from palace_core.diffs import hunks
from palace_core.errors import StorageError
from palace_core.files import inside, write_atomic
from palace_core.index.reading import from_bytes
from palace_core.review.docs.records import DocReference
from palace_core.review.repository import Repository
from palace_core.text import lossless_encoding, split_lines


def rewrite(repository: Repository, references: Iterable[DocReference]) -> tuple[list[DocReference], str]:
    """Apply the references' replacements, except in read-only documents. Return the fixed ones and a diff."""
    read_only = repository.index.workspace.config().read_only
    fixable = [
        reference
        for reference in references
        if reference.replacement and not read_only.matches(reference.path)
    ]
    fixed, diff = [], []
    for path, some in groupby(fixable, key=lambda reference: reference.path):
        file, digest = inside(repository.root, path), repository.code.digest(path)
        try:
            raw = file.read_bytes()
        except OSError as error:
            raise StorageError(f"Cannot read {path}: {error.strerror}.") from error
        if hashlib.sha256(raw).hexdigest() != digest:  # it was saved again since the check
            continue
        before = split_lines(repository.text(None, path))
        with contextlib.suppress(UnicodeError):  # broken UTF-16 cannot be written back as it was
            new, done = _rewritten(raw, before, list(some))
            after = split_lines(from_bytes(path, new).text)
            # A new name that the document's own encoding lacks would come out garbled.
            if done and all(
                reference.replacement and reference.replacement in after[reference.line - 1]
                for reference in done
            ):
                write_atomic(file, new)
                fixed += done
                diff += [f"--- a/{path}", f"+++ b/{path}", *hunks(before, after)]
    return fixed, "".join(f"{line}\n" for line in diff)


def _rewritten(
    raw: bytes, indexed: Sequence[str], references: Sequence[DocReference]
) -> tuple[bytes, list[DocReference]]:
    codec = lossless_encoding(raw)
    text = raw.decode(codec, "surrogateescape")
    line_end = "\n" if "\n" in text else "\r"
    lines, done = text.split(line_end), []
    taken = (0, 0)  # where the last rewritten one starts; one that reaches into it is left for the next run
    for reference in sorted(
        references, key=lambda item: (item.line, item.column, len(item.text)), reverse=True
    ):
        number, old = reference.line - 1, reference.text
        if taken[0] == reference.line and reference.column + len(old) > taken[1]:
            continue
        # Masked secrets and other encodings shift columns, so it is found by counting.
        earlier = indexed[number][: reference.column - 1].count(old)
        pieces = lines[number].split(old)
        if len(pieces) > earlier + 1:
            before, after = old.join(pieces[: earlier + 1]), old.join(pieces[earlier + 1 :])
            lines[number] = f"{before}{reference.replacement}{after}"
            taken = (reference.line, reference.column)
            done.append(reference)
    return line_end.join(lines).encode(codec, "surrogateescape"), done[::-1]

"""Reading one file of the repository, or finding the reason not to.

Every sweep imports this module for its stamps, so `secrets` is imported only when a file is read.
"""

import json
import os
import re
import stat
import sys
import time
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from palace_core.paths import is_link
from palace_core.syntax.languages import PROSE, language_of
from palace_core.text import decode, decode_json, decode_with_encoding, storable

_CTIME = () if sys.platform == "win32" else ("st_ctime_ns",)  # there, `lstat` and `fstat` disagree on it
MAX_BYTES = 2_000_000
MAX_NOTEBOOK_BYTES = 50_000_000  # most of a notebook is output, which is dropped
STAMPED = attrgetter("st_size", "st_mtime_ns", "st_ino", *_CTIME)

# Reasons for leaving a file out of the index.
TOO_LARGE = f"larger than {MAX_BYTES // 1_000_000} MB"
MINIFIED = "minified"
LOCK_FILE = "a lock file"
BINARY = "binary"

_HEAD = 8000  # bytes that tell whether a file is binary
_LOCK_FILES = frozenset({"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "go.sum"})
_OPEN_FLAGS = os.O_RDONLY | sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))
_NOT_TEXT = "[\0-\6\ufffd\uffff\U00040000-\U000dffff]"


class Content(NamedTuple):
    """A file as it was read. One that is `skipped` has no text."""

    path: str
    stamp: int | None  # None where the next sweep must look again
    size: int = 0
    mtime_ns: int = 0
    sha256: str | None = None
    language: str = "other"
    text: str = ""
    skipped: str | None = None
    encoding: str = ""  # the one that was assumed, for text that is not valid Unicode


def stamp_of(status: os.stat_result) -> int:
    """Return a hash of a file's `stat` fields, which changes whenever the file may have changed."""
    return hash(STAMPED(status))


def read(root: str, path: str, *, only_hash: bool = False) -> Content:
    """Read, decode and hash a file. One that cannot be read is returned as skipped, with the reason.

    With `only_hash` it is not decoded, which spares a process the decoder's import.
    """
    found, raw = read_bytes(root, path)
    if found.skipped:
        return found
    return found._replace(sha256=_hash(raw)) if only_hash else _decoded(found, raw)


def read_bytes(root: str, path: str, *, any_text_up_to: int = 0) -> tuple[Content, bytes]:
    """Return a file's stamp or the reason for skipping it, and its bytes, which are not masked.

    With `any_text_up_to`, a size in bytes, it also reads the files that the index leaves out for their shape.
    """
    full = os.path.join(root, path)
    began = time.time_ns()
    try:
        folder = path
        while folder := folder.rpartition("/")[0]:
            if is_link(os.lstat(f"{root}/{folder}")):
                return Content(path, None, skipped="behind a symlink"), b""
        status = os.lstat(full)
        found = Content(path, _trusted_stamp(status, began), status.st_size, status.st_mtime_ns)
        reason = _irregularity(status) or _refusal(path, status.st_size, any_text_up_to)
        if reason and reason != TOO_LARGE:
            return found._replace(skipped=reason), b""
        with open(os.open(full, _OPEN_FLAGS), "rb", buffering=0) as file:
            if reason:  # exact search reads large files later, unless they are binary
                return found._replace(skipped=BINARY if _is_binary(file.read(_HEAD + 1)) else reason), b""
            raw = file.read(status.st_size + 1)
            if len(raw) != status.st_size or stamp_of(os.fstat(file.fileno())) != stamp_of(status):
                found = found._replace(stamp=None)
    except OSError as error:
        return Content(path, None, skipped=f"unreadable: {error.strerror}"), b""
    return found, raw


def masked_lines(root: str, path: str) -> dict[str, str]:
    """Return each line of a file that holds a secret, with its masked form."""
    return _masked_lines(path, read_bytes(root, path)[1])


@lru_cache(maxsize=64)  # many learnings share a file
def _masked_lines(path: str, raw: bytes) -> dict[str, str]:
    from palace_core.secrets import mask

    plain = plain_text(path, raw)
    pairs = zip(plain.split("\n"), mask(plain, path).split("\n"), strict=True)
    return {line: masked for line, masked in pairs if line != masked}


def from_bytes(path: str, raw: bytes) -> Content:
    """Return the `Content`, with no stamp, for a file with these bytes, such as one from a commit."""
    found = Content(path, None, len(raw), skipped=_refusal(path, len(raw)))
    return found if found.skipped else _decoded(found, raw)


def plain_text(path: str, raw: bytes) -> str:
    """A file's text before its secrets are masked."""
    return _as_source(path, decode(raw))


def _as_source(path: str, text: str) -> str:
    return (_notebook_cells(text) if path.lower().endswith(".ipynb") else text).replace("\0", "\ufffd")


def _trusted_stamp(status: os.stat_result, now: int) -> int | None:
    """Return a file's stamp, or None if it is so fresh that another write could get the same time."""
    changed = status.st_mtime_ns if sys.platform == "win32" else status.st_ctime_ns
    tick = 50_000_000 if changed % 10_000_000 else 2_000_000_000  # some file systems keep whole seconds
    return stamp_of(status) if now - changed > tick else None


def _irregularity(status: os.stat_result) -> str | None:
    if is_link(status):
        return "a symlink, which is never followed"
    return None if stat.S_ISREG(status.st_mode) else "not a regular file"


def _refusal(path: str, size: int, any_text_up_to: int = 0) -> str | None:
    from palace_core.secrets.file_kinds import is_secret_file

    name = path.rpartition("/")[2].lower()
    if is_secret_file(name):
        return "may hold secrets, so it is never read"
    if any_text_up_to:
        return TOO_LARGE if size > any_text_up_to else None
    if name in _LOCK_FILES or name.endswith((".lock", ".lockb", ".lock.json")):
        return LOCK_FILE
    if name.endswith((".min.js", ".min.mjs", ".min.css", ".js.map", ".css.map")):
        return MINIFIED
    if size > (MAX_NOTEBOOK_BYTES if name.endswith(".ipynb") else MAX_BYTES):
        return TOO_LARGE
    return None


def _hash(raw: bytes) -> str:
    import hashlib

    return hashlib.sha256(raw).hexdigest()


def _is_binary(raw: bytes) -> bool:
    head = raw[:_HEAD]  # zero bytes are text only in UTF-16 or UTF-32
    whole = slice(-1 if len(raw) > len(head) else None)  # the head may end inside a character
    return head.startswith(b"%PDF-") or bool(b"\0" in head and re.search(_NOT_TEXT, decode_json(head)[whole]))


def _decoded(found: Content, raw: bytes) -> Content:
    from palace_core.secrets import mask

    if _is_binary(raw):
        return found._replace(skipped=BINARY)
    text, encoding = decode_with_encoding(raw)
    text = _as_source(found.path, text)
    if len(text) > MAX_BYTES:
        return found._replace(skipped=TOO_LARGE)
    language = language_of(found.path, text)
    if len(text) > 10_000 and len(text) / (text.count("\n") + 1) > (10_000 if language in PROSE else 1_000):
        return found._replace(skipped=MINIFIED)
    text = mask(text, found.path)
    return found._replace(sha256=_hash(raw), language=language, text=text, encoding=encoding)


def _notebook_cells(text: str) -> str:
    """A notebook as a script in the `# %%` convention: code as it is, prose as comments, no outputs."""
    try:
        blocks = []
        for cell in json.loads(text)["cells"]:
            lines = "".join(cell.get("source", "")).replace("\r\n", "\n").rstrip("\n").split("\n")
            if cell.get("cell_type") == "code":
                blocks.append(["# %%", *(f"# {line}" if line[:1] in ("%", "!") else line for line in lines)])
            else:
                blocks.append(["# %% [markdown]", *(f"# {line}" for line in lines)])
        return storable("\n".join("\n".join(block) + "\n" for block in blocks))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return text  # a broken notebook is still text

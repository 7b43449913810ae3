"""Paths as other programs and other systems write them.

A path can name a file in another letter case, Unicode form or drive notation than the file has. These
functions bring it into the form of this system and this disk. `index/spelling.py` takes the last step, to the
spelling that git and the index have.
"""

import os
import re
import stat
import sys
from pathlib import Path

from palace_core.errors import InputError

_JUNCTION = 0xA0000003  # IO_REPARSE_TAG_MOUNT_POINT, which `stat` defines only on Windows
# As in a URI (`/c:/src`), in Git Bash (`/c/src`), in Cygwin and WSL, or with the prefix for long paths.
_DRIVE = r"(?s)(?:[\\/]{2}\?[\\/](?=.:)|[\\/](?=.:)|/(?:cygdrive/|mnt/)?)([A-Za-z]):?(?:[\\/](.*))?"


def native_path(text: str, platform: str = sys.platform) -> str:
    """Return a path, or a `file:` URI, in this system's notation. Any other text is returned as it is."""
    if text.startswith("file://"):
        from urllib.parse import unquote

        host, _, path = unquote(text.removeprefix("file://"), errors="surrogateescape").partition("/")
        text = f"/{path}" if host in ("", "localhost") else f"//{host}/{path}"
    if platform == "win32" and (drive := re.fullmatch(_DRIVE, text)):
        return f"{drive[1].upper()}:\\" + (drive[2] or "").replace("/", "\\")
    if platform == "linux" and text[1:3] in (":\\", ":/") and os.path.isdir(f"/mnt/{text[0].lower()}"):
        return f"/mnt/{text[0].lower()}/" + text[3:].replace("\\", "/")  # WSL
    return text


def real_path(path: str | os.PathLike[str]) -> Path:
    """Return the one absolute name of a file or folder, however it was reached or spelt."""
    real = os.path.realpath(native_path(os.fspath(path)))
    # Only on macOS does `realpath` leave a wrong letter case as it is.
    return Path("/", spelling_on_disk("/", real[1:]) if sys.platform == "darwin" else real)


def relative_path(root: Path, given: str | os.PathLike[str]) -> str:
    """Return the root-relative form of a path that is absolute or already relative to the root."""
    text = native_path(os.fspath(given))
    if "\0" in text:
        raise InputError("A path cannot hold a NUL character.")
    try:
        os.fsencode(text)
    except UnicodeEncodeError as error:
        raise InputError(f"A path cannot hold the character {text[error.start]!a}.") from None
    if "\\" in text and not os.path.lexists(root / text):
        text = text.replace("\\", "/")
    full = Path(os.path.normpath(root / text))
    # Merely looking at a share would send the user's credentials to whichever host the path names.
    is_foreign_share = full.drive.startswith("\\\\") and full.drive.lower() != root.drive.lower()
    if not full.is_relative_to(root) and not is_foreign_share:
        # The same folder may have been reached by another name, as /tmp is on macOS.
        full = Path(full.anchor, spelling_on_disk(full.anchor, "/".join(full.parts[1:])))
        full = root if real_path(full) == root else real_path(full.parent) / full.name
    if not full.is_relative_to(root):
        raise InputError(f"{os.fspath(given)} is outside the workspace {root}. Give a path inside it.")
    return "/".join(full.relative_to(root).parts)


def spelling_on_disk(folder: str | os.PathLike[str], relative: str) -> str:
    """Return a relative path with each part spelt as its folder lists it.

    A part is replaced if it is missing and exactly one name differs from it only in case or Unicode form.
    """
    parts = relative.split("/")
    for depth, part in enumerate(parts):
        parent = os.path.join(folder, *parts[:depth])
        try:
            names = os.listdir(parent)
        except (OSError, ValueError):
            continue
        if part in names or part in ("", ".", ".."):
            continue
        alike = [name for name in names if composed(name) == composed(part)]
        alike = alike or [name for name in names if folded(name) == folded(part)]
        if len(alike) == 1:
            parts[depth] = alike[0]
        elif sys.platform == "win32" and os.path.lexists(alias := os.path.join(parent, part)):
            # A short name such as `SECRET~1`, or a name with a dot added at its end.
            parts[depth] = part if is_link(alias) else os.path.basename(os.path.realpath(alias))
        else:
            break
    return "/".join(parts)


def upward(path: str) -> list[str]:
    """Return a relative path and each folder above it, as in `["a/b", "a", ""]`. The root is `""`."""
    found = [path]
    while path:
        found.append(path := path.rpartition("/")[0])
    return found


def composed(text: str) -> str:
    """Return the text in Unicode's form NFC. macOS often gives `é` as two characters."""
    if text.isascii():
        return text
    from unicodedata import normalize

    return normalize("NFC", text)


def folded(path: str) -> str:
    """Return a key that is equal for paths which differ only in case or Unicode form."""
    return composed(path).lower()


def is_link(file: str | os.PathLike[str] | os.stat_result) -> bool:
    """Whether a path, or its `lstat`, is a symlink or a junction, which is Windows' link to a folder."""
    try:
        status = file if isinstance(file, os.stat_result) else os.lstat(file)
    except (OSError, ValueError):
        return False
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION


def stamp(file: str | Path) -> tuple[int, ...] | None:
    """Return numbers that change whenever a file is written or replaced, or None if it is missing."""
    try:
        status = os.lstat(file)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def sqlite_uri(path: Path) -> str:
    """Return the URI of a database. Unlike a name, it can carry a path that is not valid UTF-8."""
    uri = path.as_uri()
    # SQLite refuses a URI with a host, so the host of a Windows share becomes part of the path.
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)

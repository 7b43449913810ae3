"""Finding out, without reading any file, which ones may have changed since they were indexed."""

import os
import stat
import zlib
from collections.abc import Callable, Iterable, Mapping
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from palace_core.index.disk.listing import nested_files, start_listing
from palace_core.index.reading import STAMPED, Content, stamp_of
from palace_core.paths import is_link
from palace_core.workspace.globs import Globs


class Sweep(NamedTuple):
    on_disk: dict[str, int]  # every listed path, with its stamp
    known: Mapping[str, int | None]  # the same, from the index
    refused: dict[str, Content]  # the listed files that may not be opened
    suspects: list[str]  # new, or not with the stamp that the index has
    gone: list[str]


def sweep(root: Path, guardrails: Globs, load_known: Callable[[], Mapping[str, int | None]]) -> Sweep:
    # Listing and stamping take about as long as each other, so git lists while the known files are stamped.
    listing = start_listing(root)
    try:
        known = load_known()
        on_disk, folders, links = _stamps(root, known)
    finally:
        in_order = listing()

    listed = set(in_order)
    same_paths = known.keys() == listed
    # In git's order, since a set's would make the suspects slow to sort.
    unstamped = [] if same_paths else list(filterfalse(known.__contains__, in_order))
    folders = [folder for folder in folders if folder in listed]
    while unstamped or folders:
        new, new_folders, new_links = _stamps(root, unstamped)
        on_disk |= new
        links += new_links
        nested = {path for folder in (*folders, *new_folders) for path in nested_files(root, folder)}
        listed |= nested
        unstamped, folders = sorted(nested.difference(on_disk)), []
    if not same_paths:
        on_disk = {path: stamp for path, stamp in on_disk.items() if path in listed}

    # Git goes on listing the files of a folder that has been replaced by a symlink.
    if behind := tuple(f"{link}/" for link in links if os.path.isdir(root / link)):
        on_disk = {path: stamp for path, stamp in on_disk.items() if not path.startswith(behind)}
    guarded = list(filter(guardrails.matches, on_disk)) if guardrails else []
    refused: dict[str, Content] = {}
    for path in {*guarded, *filterfalse(str.isascii, on_disk)}:
        if content := refusal(path, guardrails):
            del on_disk[path]
            on_disk[content.path] = content.stamp or 1
            refused[content.path] = content

    if on_disk == known:
        return Sweep(on_disk, known, refused, [], [])
    suspects = sorted([path for path, stamp in on_disk.items() if known.get(path) != stamp])
    return Sweep(on_disk, known, refused, suspects, sorted(known.keys() - on_disk.keys()))


def refusal(path: str, guardrails: Globs) -> Content | None:
    """Return a skipped entry for a file that is guarded or has an unstorable name; otherwise None."""
    name = path.encode(errors="surrogateescape").decode(errors="backslashreplace")
    if name != path:
        reason = "its name is not valid UTF-8" if "\\x" in name else "its name needs a UTF-8 locale"
    elif glob := guardrails.best(path):
        reason = f"excluded by guardrails.doNotTouchGlobs ({glob})"
    else:
        return None
    return Content(name, zlib.crc32(reason.encode()) or 1, skipped=reason)


def stamp_at(path: str | Path) -> int | None:
    """Return the stamp that a file has now, or None if it is not there."""
    try:
        return stamp_of(os.lstat(path))
    except OSError:
        return None


def _stamps(root: Path, paths: Iterable[str]) -> tuple[dict[str, int], list[str], list[str]]:
    """Return the stamps of the files among `paths`, then the paths that are folders, then the symlinks."""
    stamps, folders, links = {}, [], []
    prefix, lstat, is_regular = os.path.join(root, ""), os.lstat, stat.S_ISREG
    for path in paths:
        try:
            status = lstat(prefix + path)
        except (FileNotFoundError, NotADirectoryError, UnicodeEncodeError):
            continue
        except OSError:
            stamps[path] = 1  # reading it will give the reason
            continue
        if not is_regular(status.st_mode):
            if is_link(status):
                links.append(path)
            elif stat.S_ISDIR(status.st_mode):
                folders.append(path)
                continue
        stamps[path] = hash(STAMPED(status))
    return stamps, folders, links

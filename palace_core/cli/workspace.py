"""Opening the workspace that a command runs in, and reading the paths that were typed."""

import argparse
import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from palace_core import Palace
from palace_core.cli.output import Output, Styled
from palace_core.location import Location
from palace_core.paths import real_path, spelling_on_disk


def open_palace(args: argparse.Namespace, out: Output) -> Palace:
    if args.root is not None:
        return Palace.open(args.root, progress=out.progress)
    return Palace.discover(progress=out.progress)


@contextlib.contextmanager
def open_with_notices(args: argparse.Namespace, out: Output) -> Iterator[Palace]:
    """Open the palace, and print its notices at the end, even if the command fails."""
    with open_palace(args, out) as palace:
        try:
            yield palace
        finally:
            for notice in palace.notices():
                out.note(f"note: {notice}")


def warn_of_problems(palace: Palace, out: Output) -> None:
    for problem in palace.problems():
        out.warn(str(problem))


def typed_path(palace: Palace, typed: str) -> str:
    """Return a path or anchor that was typed from the current folder, made relative to the root.

    A path that does not exist from the current folder is taken to be relative to the root already.
    """
    path = Location.parse(typed, os.path.lexists).path if typed.strip() else ""
    spelt = path if os.path.isabs(path) else spelling_on_disk(".", path.replace(os.sep, "/"))
    is_name = spelt != path and not any(sign in path for sign in "/\\.")  # `Billing` beside `billing/`
    if path and not is_name and os.path.lexists(spelt):
        full = real_path(os.path.dirname(spelt) or ".") / os.path.basename(spelt)
        if Path(os.path.normpath(full)).is_relative_to(palace.root):
            return os.path.relpath(full, palace.root).replace(os.sep, "/") + typed.strip().removeprefix(path)
    return typed


def typed_location(palace: Palace, typed: str) -> str:
    """Return a typed location made relative to the root. A bare identifier is returned unchanged."""
    return typed if typed.isidentifier() else typed_path(palace, typed)


def typed_glob(palace: Palace, typed: str) -> str:
    """Return a filter, taken from the current folder if it starts with `.` or `..` or exists there."""
    here = Path.cwd()
    explicit = typed.partition("/")[0] in (".", "..")
    if here.is_relative_to(palace.root) and (explicit or (here != palace.root and os.path.lexists(typed))):
        return str(here / typed)
    return typed_path(palace, typed)


def location(palace: Palace, path: str, line: int | None = None) -> Styled:
    """Return `path:line`, which a terminal shows as a link."""
    return Styled(str(Location.at(path, line)), "cyan", str(palace.root / path))

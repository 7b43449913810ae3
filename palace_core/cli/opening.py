"""From a command's arguments to its palace and its paths."""

import argparse
import os
from pathlib import Path

from palace_core import Palace
from palace_core.cli.output import Output, Styled
from palace_core.location import Location


def open_palace(args: argparse.Namespace, out: Output) -> Palace:
    if args.root is not None:
        return Palace.open(args.root, progress=out.progress)
    return Palace.discover(progress=out.progress)


def typed_path(palace: Palace, typed: str) -> str:
    """A path or anchor as the shell completes it, from the current folder, made relative to the root.

    One that names nothing here is taken to be relative to the root already.
    """
    path = Location.parse(typed, os.path.lexists).path if typed.strip() else ""
    if path and os.path.lexists(path):
        full = os.path.join(os.path.realpath(os.path.dirname(path) or "."), os.path.basename(path))
        if Path(os.path.normpath(full)).is_relative_to(palace.root):
            return os.path.relpath(full, palace.root).replace(os.sep, "/") + typed.strip().removeprefix(path)
    return typed


def typed_glob(palace: Palace, typed: str) -> str:
    """A filter. One that starts with `.` or `..`, or names something in a subfolder, starts from here."""
    here = Path.cwd()
    explicit = typed.partition("/")[0] in (".", "..")
    if here.is_relative_to(palace.root) and (explicit or (here != palace.root and os.path.lexists(typed))):
        return str(here / typed)
    return typed_path(palace, typed)


def location(palace: Palace, path: str, line: int | None = None) -> Styled:
    """`path:line`, which a terminal shows as a link."""
    return Styled(str(Location.at(path, line)), "cyan", str(palace.root / path))

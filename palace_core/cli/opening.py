"""From a command's arguments to its palace and its paths."""

import argparse
import os
import re

from palace_core.cli.output import Output, Styled
from palace_core.palace import Palace


def open_palace(args: argparse.Namespace, out: Output) -> Palace:
    if args.root is not None:
        return Palace.open(args.root, progress=out.progress)
    return Palace.discover(progress=out.progress)


def typed_path(palace: Palace, typed: str) -> str:
    """A path or anchor as the shell completes it, from the current folder, made relative to the root.

    One that names nothing here is taken to be relative to the root already.
    """
    path = re.sub(r"::.*|:\d+$", "", typed)
    if path and os.path.lexists(path):
        full = os.path.join(os.path.realpath(os.path.dirname(path) or "."), os.path.basename(path))
        if os.path.normpath(full).startswith(os.path.join(palace.root, "")):
            return os.path.relpath(full, palace.root).replace(os.sep, "/") + typed[len(path) :]
    return typed


def location(palace: Palace, path: str, line: int | None = None) -> Styled:
    """`path:line`, which a terminal shows as a link."""
    return Styled(f"{path}:{line}" if line else path, "cyan", str(palace.root / path))

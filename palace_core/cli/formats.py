"""`--format vimgrep|paths`: plain lines for editors, fzf and xargs."""

import argparse
import os
from collections.abc import Iterable
from typing import NamedTuple

from palace_core import Palace
from palace_core.cli.output import Output
from palace_core.errors import InputError
from palace_core.text import one_line


class Match(NamedTuple):
    """`path` is relative to the root, or absolute. `column` counts bytes from 1, as Vim and ripgrep do."""

    path: str
    line: int
    text: str
    column: int = 1


def add_format_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        choices=("vimgrep", "paths"),
        help="print path:line:column:text, or paths alone, best first",
    )


def show_matches(palace: Palace, style: str, matches: Iterable[Match], out: Output) -> None:
    """Print each line or path once. Paths lead from the current folder, for other programs to open."""
    if out.json:
        raise InputError("--format and --json are two kinds of output. Give one of them.")
    lines = {}
    for match in matches:
        path = one_line(_from_here(palace, match.path))
        if style == "paths":
            lines[path, 0] = path
        else:
            lines.setdefault((path, match.line), f"{path}:{match.line}:{match.column}:{match.text}")
    if lines:
        out.text("\n".join(lines.values()))


def _from_here(palace: Palace, path: str) -> str:
    try:
        return os.path.relpath(palace.root / path)
    except (ValueError, OSError):  # it is on another drive, or the current folder is gone
        return str(palace.root / path)

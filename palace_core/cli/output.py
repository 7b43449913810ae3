"""Printing a command's output. Text is never read as markup, and control characters are replaced.

In a pipe this writes plain lines itself. On a terminal it hands over to `terminal`, and only then pays
for importing rich.
"""

import io
import os
import sys
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from palace_core.record import fields_of
from palace_core.text import one_line, printable

if TYPE_CHECKING:
    from palace_core import ScanProgress
    from palace_core.cli.table import Command
    from palace_core.cli.terminal import Marks, ProgressBar, Terminal


class Styled(NamedTuple):
    """Text with a rich style such as `bold cyan`, and the file that it links to, if any."""

    text: str
    style: str
    link: str = ""


Part = str | Styled
TONE_STYLES = {"muted": "dim", "good": "green", "warn": "yellow", "bad": "red"}


class Output:
    def __init__(self, commands: "Sequence[Command]" = ()) -> None:
        self.commands = commands
        self.json = False
        self._bar: ProgressBar | None = None
        self._after_blank_line = True
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")

    def document(self, value: object) -> None:
        """Print one JSON document. Records may stand anywhere in it."""
        import json

        self._write(json.dumps(value, indent=2, default=fields_of))

    def result(self, record: object, line: str) -> None:
        """Print the record as JSON if that was asked for, or else one line of text."""
        if self.json:
            self.document(record)
        else:
            self.line(line)

    def gap(self) -> None:
        """Print a blank line, except at the start or after another."""
        if not self._after_blank_line:
            self.line()

    def line(self, *parts: Part, crop: bool = False) -> None:
        """Print one line. With `crop`, a terminal cuts it at its edge instead of wrapping it."""
        if self._terminal:
            self.close()
            self._terminal.line(parts, crop=crop)
        else:
            self._write("".join(one_line(_text(part)) for part in parts).rstrip())
        self._after_blank_line = not parts

    def text(self, text: str) -> None:
        """Print several lines as they are."""
        self._write(printable(text).removesuffix("\n"))

    def table(self, rows: Iterable[Sequence[Part]], *, right: Sequence[int] = (), indent: str = "") -> None:
        """Print aligned columns. Those numbered in `right` are aligned to the right."""
        from unicodedata import east_asian_width

        def width(cell: Part) -> int:
            return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in one_line(_text(cell)))

        table = list(rows)
        widths = [max(map(width, column)) for column in zip(*table, strict=True)]
        for row in table:
            parts: list[Part] = [indent]
            for column, cell in enumerate(row):
                gap = " " * (widths[column] - width(cell))
                parts += [gap, cell, "  "] if column in right else [cell, gap + "  "]
            self.line(*parts[:-1], crop=True)

    def code(
        self, text: str, language: str, first: int, marks: "Marks | None" = None, *, indent: str = "  "
    ) -> None:
        """Print source with line numbers from `first`, highlighting the spans that `marks` finds."""
        lines = printable(text).split("\n")
        self._after_blank_line = False
        digits = max(4, len(str(first + len(lines))))
        gutters = [f"{indent}{number:>{digits}}  " for number in range(first, first + len(lines))]
        if self._terminal:
            self.close()
            self._terminal.code(gutters, lines, language, marks)
        else:
            self._write(
                "\n".join((gutter + line).rstrip() for gutter, line in zip(gutters, lines, strict=True))
            )

    def diff(self, text: str, *, indent: str = "  ") -> None:
        styles = {"+": "green", "-": "red", "@": "cyan"}
        for line in text.removesuffix("\n").split("\n"):
            self.line(indent, Styled(line.expandtabs(4), styles.get(line[:1], "dim")))

    def note(self, message: str) -> None:
        """Print a remark that is no result, on standard error."""
        self.close()
        print(one_line(message), file=sys.stderr)

    def warn(self, message: str) -> None:
        self.note(f"warning: {message}")

    def error(self, message: str) -> None:
        self.note(f"error: {message}")

    def progress(self, step: "ScanProgress") -> None:
        """Show a scan's progress on a terminal, until anything else is printed."""
        if step.notice:
            self.note(f"note: {step.notice}")
        if self._bar is None and (step.waiting or step.done < step.total) and _is_terminal(sys.stderr):
            from palace_core.cli.terminal import ProgressBar

            self._bar = ProgressBar()
        if self._bar:
            self._bar.show(step)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

    def _write(self, text: str) -> None:
        self.close()
        self._after_blank_line = False
        sys.stdout.write(text + "\n")

    @cached_property
    def _terminal(self) -> "Terminal | None":
        if not _is_terminal(sys.stdout) or os.environ.get("NO_COLOR"):
            return None
        from palace_core.cli.terminal import Terminal

        return Terminal()


def _text(part: Part) -> str:
    return part if isinstance(part, str) else part.text


def _is_terminal(stream: Any) -> bool:
    return bool(stream.isatty()) and os.environ.get("TERM") != "dumb"

"""Colour, links, syntax highlighting and progress bars, in the terminal's own palette."""

import re
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path

from rich.console import Console
from rich.style import Style
from rich.text import Text

from palace_core import ScanProgress
from palace_core.text import one_line

Marks = Callable[[str], list[tuple[int, int]]]  # the spans to mark in a line
_MATCH = "bold not dim underline yellow"


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


class Terminal:
    def __init__(self) -> None:
        self._console = _Console(markup=False, highlight=False, emoji=False)

    def line(self, parts: Sequence[str | tuple[str, str, str]], *, crop: bool) -> None:
        text = Text()
        for part in parts:
            words, style, link = (part, "", "") if isinstance(part, str) else part
            text.append(
                one_line(words), Style.parse(style) + Style(link=Path(link).as_uri() if link else None)
            )
        text.rstrip()
        self._print(text, crop=crop)

    def code(self, gutters: Sequence[str], lines: Sequence[str], language: str, marks: Marks | None) -> None:
        from rich.syntax import Syntax

        source = textwrap.dedent("\n".join(line.expandtabs(4) for line in lines))
        coloured = Text(source)
        # The end of a docstring without its start would turn the colours inside out.
        if source.count('"""') % 2 == 0 or re.search(r'"""\w', source):
            coloured = Syntax("", language, theme="ansi_dark", background_color="default").highlight(source)
        for gutter, line in zip(gutters, coloured.split("\n", allow_blank=True), strict=False):
            for start, end in marks(line.plain) if marks else ():
                line.stylize(_MATCH, start, end)
            self._print(Text.assemble((gutter, "dim"), line), crop=marks is not None)

    def _print(self, text: Text, *, crop: bool) -> None:
        if crop:
            text.truncate(self._console.width, overflow="ellipsis")
        self._console.print(text, soft_wrap=True)


class ProgressBar:
    def __init__(self) -> None:
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

        self._progress = Progress(
            TextColumn("{task.description}"),
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self._task = self._progress.add_task("Indexing")
        self._progress.start()

    def show(self, step: ScanProgress) -> None:
        label = "Another process is indexing" if step.waiting else step.task
        if step.done < self._progress.tasks[0].completed:  # a new task, with a speed of its own
            self._progress.reset(self._task)
        self._progress.update(self._task, description=label, completed=step.done, total=step.total or None)

    def stop(self) -> None:
        self._progress.stop()

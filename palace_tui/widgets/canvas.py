"""A widget that draws all of itself from runs, its border included."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self, cast

from rich.segment import Segment
from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from palace_core.text import one_line
from palace_tui.runs import Run, Runs, fitted, runs_of, tail, width_of

if TYPE_CHECKING:
    from palace_tui.app import Workbench


def set_titles(widget: Widget, title: str, note: str = "") -> None:
    """Write on the border of one of Textual's own widgets, above and below."""
    widget.border_title = Content(one_line(title))
    widget.border_subtitle = Content(one_line(note)) if note else None


def strips_of(widget: Widget, lines: list[list[Segment]], width: int) -> list[Strip]:
    """Lines as the terminal should get them, which may be without colour or with other colours."""
    background = widget.app.styles.background
    for line_filter in widget.get_line_filters():
        lines = [line_filter.apply(line, background) for line in lines]
    return [Strip(line, width) for line in lines]


class Canvas(Widget):
    """Textual's own way from lines to the screen costs several times as much, which is felt when typing.

    The style sheet still says whether there is a border, and reserves its room.
    """

    ground = "paper"
    frame = "border"
    _title = _note = ""
    _drawn: list[Strip] | None = None

    @property
    def bench(self) -> Workbench:
        return cast("Workbench", self.app)

    def lines_within(self, width: int, height: int) -> list[Runs]:
        """The lines inside the border, each exactly `width` cells wide."""
        raise NotImplementedError

    def entitle(self, title: str, note: str = "") -> None:
        if (title, note) != (self._title, self._note):
            self._title, self._note = title, note
            self.refresh()

    def refresh(self, *regions: Region, **options: Any) -> Self:
        self._drawn = None
        return super().refresh(*regions, **options)

    def watch_has_focus(self, _has_focus: bool) -> None:
        self.refresh()  # and no more: no rule of the style sheet depends on it

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        width, height = self.outer_size
        if not self._drawn or (self._drawn[0].cell_length, len(self._drawn)) != (width, height):
            self._drawn = self._draw(width, height)
        lines = self._drawn[crop.y : crop.bottom]
        return lines if crop.width == width else [line.crop(crop.x, crop.right) for line in lines]

    def _draw(self, width: int, height: int) -> list[Strip]:
        if self.styles.border and min(width, height) >= 2:
            edge, words = ("accent", "accent bold") if self.has_focus else (self.frame, "muted")
            side, inner = ("│", edge), width - 2
            rows: list[Runs] = [
                [("╭", edge), *_rule(self._title, inner, edge, words), ("╮", edge)],
                *([side, *line, side] for line in self.lines_within(inner, height - 2)),
                [("╰", edge), *_rule(self._note, inner, edge, "muted")[::-1], ("╯", edge)],
            ]
        else:
            rows = self.lines_within(width, height)
        ink, ground = self.bench.look.ink, self.ground
        lines = [[Segment(text, ink(ground, style)) for text, style in row if text] for row in rows]
        return strips_of(self, lines, width)


def _rule(words: str, width: int, edge: str, style: str) -> list[Run]:
    if not words or width < 8:
        return [("─" * width, edge)]
    runs = runs_of([(f" {tail(words, width - 4) if '/' in words else words} ", style)])
    if width_of(runs) > width - 2:
        runs = [("".join(text for text, _ in fitted(runs, width - 3)) + " ", style)]
    return [("─", edge), *runs, ("─" * (width - 1 - width_of(runs)), edge)]

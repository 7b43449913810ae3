"""A scrollbar of half the usual width, without a track."""

from typing import Any

from rich.color import Color
from rich.segment import Segment, Segments
from rich.style import Style
from textual.geometry import Region
from textual.scrollbar import ScrollBar, ScrollBarRender
from textual.strip import Strip

from palace_tui.widgets.canvas import strips_of


class ThinRender(ScrollBarRender):
    @classmethod
    def render_bar(
        cls,
        size: int = 25,
        virtual_size: float = 50,
        window_size: float = 20,
        position: float = 0,
        *_: Any,
        back_color: Color | None = None,
        bar_color: Color | None = None,
        **__: Any,
    ) -> Segments:
        hidden = virtual_size - window_size
        length = max(1, round(size * window_size / virtual_size)) if window_size and hidden > 0 else 0
        start = round((size - length) * min(position / hidden, 1)) if length else 0

        def cells(count: int, sign: str, action: str) -> list[Segment]:
            return [
                Segment(sign, Style(color=bar_color, bgcolor=back_color, meta={"@mouse.down": action}))
            ] * count

        above, below = cells(start, " ", "scroll_up"), cells(size - start - length, " ", "scroll_down")
        return Segments([*above, *cells(length, "▐", "grab"), *below], new_lines=True)


class ThinScrollbar(ScrollBar):
    """It has three kinds of line at most, which are made once each."""

    def render_lines(self, crop: Region) -> list[Strip]:
        console = self.app.console
        drawn = console.render(self.render(), console.options.update_dimensions(*self.size))
        cells = [cell for cell in drawn if cell.text != "\n"][crop.y : crop.bottom]
        kinds = list(dict.fromkeys(cells))
        lines = dict(zip(kinds, strips_of(self, [[cell] for cell in kinds], 1), strict=True))
        return [lines[cell] for cell in cells]


ScrollBar.renderer = ThinRender  # for Textual's own widgets too

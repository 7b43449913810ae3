"""What lies beneath the panes.

Textual paints every container and screen in full, through its general renderer, though the panes cover them.
That was half the cost of a frame.
"""

from functools import lru_cache

from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.containers import Container
from textual.geometry import Region
from textual.renderables.background_screen import BackgroundScreen
from textual.screen import Screen
from textual.strip import Strip

from palace_tui.widgets.canvas import strips_of


class Group(Container):
    """It only arranges its children. Between them, what is behind it shows."""

    def render_lines(self, crop: Region) -> list[Strip]:
        return []


class Floor(Screen[object]):
    """The screen of the views. All its own lines are the same."""

    def render_lines(self, crop: Region) -> list[Strip]:
        return super().render_lines(crop._replace(y=0, height=1)) * crop.height


def veiled(screen: Screen[object], veil: Color) -> list[Strip]:
    """A screen as it looks through a translucent colour."""
    strips = screen._compositor.render_strips()
    lines = [[Segment(text, _through(style, veil)) for text, style, _ in strip] for strip in strips]
    return strips_of(screen, lines, strips[0].cell_length if strips else 0)


@lru_cache(maxsize=1024)
def _through(style: Style | None, veil: Color) -> Style | None:
    return next(iter(BackgroundScreen.process_segments([Segment("", style)], veil))).style

"""What all dialogs share."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, Any, Self, cast

from textual import events
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.strip import Strip

from palace_tui.widgets.ground import veiled

if TYPE_CHECKING:
    from palace_tui.app import Workbench


class Dialog(ModalScreen[None]):
    _behind: list[Strip] | None = None

    def __init__(self) -> None:
        super().__init__()
        self.ready = asyncio.Event()  # keys that were typed ahead wait for this
        # Textual would add these a moment later, and then work out every style a second time.
        sizes = {name for _, name in (*self.bench.HORIZONTAL_BREAKPOINTS, *self.bench.VERTICAL_BREAKPOINTS)}
        self.add_class(*self.bench.base.classes & sizes, update=False)

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles &= self.ready.is_set()  # the first time, they have only just been worked out
        self.ready.set()

    @property
    def bench(self) -> Workbench:
        return cast("Workbench", self.app)

    def refresh(self, *regions: Region, **options: Any) -> Self:
        self._behind = None
        return super().refresh(*regions, **options)

    def render_lines(self, crop: Region) -> list[Strip]:
        stack, veil = self.app.screen_stack, self.styles.background
        if self not in stack[1:] or veil.a == 1:
            return super().render_lines(crop)
        lines = self._behind = self._behind or veiled(stack[stack.index(self) - 1], veil)
        return [line.crop(crop.x, crop.right) for line in lines[crop.y : crop.bottom]]

    def take_key(self, key: str) -> bool:
        """Act on a key before any widget sees it. False leaves it to them."""
        if key in ("escape", "ctrl+c"):
            self.cancel()
        return key in ("escape", "ctrl+c")

    def cancel(self) -> None:
        self.close()

    def close(self) -> None:
        if self.app.screen is self:
            self.app.pop_screen()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.cancel()

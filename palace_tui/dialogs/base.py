"""What all dialogs share."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, cast

from textual import events
from textual.screen import ModalScreen

if TYPE_CHECKING:
    from palace_tui.app import Workbench


class Dialog(ModalScreen[None]):
    def __init__(self) -> None:
        super().__init__()
        self.ready = asyncio.Event()  # keys that were typed ahead wait for this

    def on_screen_resume(self) -> None:
        self.ready.set()

    @property
    def bench(self) -> Workbench:
        return cast("Workbench", self.app)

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

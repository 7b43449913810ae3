"""The Textual app: its start, its theme, and the order in which keys take effect."""

import asyncio
import time
from contextlib import suppress
from typing import Any

from textual import events
from textual.app import App

from palace_core import Palace
from palace_tui.desktop.editor import in_browser
from palace_tui.keys import Keymap, bindings
from palace_tui.monitor import Monitor
from palace_tui.notices import reporting, warn
from palace_tui.recorder import Recorder
from palace_tui.screen import MainScreen
from palace_tui.services import Services
from palace_tui.themes import DEFAULT, load_themes, use_theme
from palace_tui.widgets.line_input import TextEntry

_LONGEST_WAIT = 2  # seconds that a key waits for the effects of the last


class Workbench(App[None], inherit_bindings=False):
    CSS_PATH = "workbench.tcss"
    TITLE = "Mind Palace"
    BINDINGS = bindings("suspend_process")
    ENABLE_COMMAND_PALETTE = False
    ESCAPE_TO_MINIMIZE = False
    ALLOW_SELECT = False
    AUTO_FOCUS = None
    ALLOW_IN_MAXIMIZED_VIEW = "#header, #footer, ToastRack"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012

    def __init__(self, palace: Palace, query: str = "") -> None:
        super().__init__()
        self.animation_level = "none"
        settings = palace.settings()
        keymap = Keymap(settings.keys, browser=in_browser())
        themes, broken = load_themes(truecolor=self.console.color_system != "256")
        self._problems = [*broken, *keymap.problems]
        if settings.theme not in themes:
            self._problems.append(
                f"There is no theme {settings.theme!r}. The themes are: {', '.join(themes)}."
            )
        use_theme(self, themes.get(settings.theme, themes[DEFAULT]))
        self.monitor = Monitor(palace, settings)
        self.main = MainScreen(Services(palace, self.monitor, keymap, Recorder(palace, self.monitor)), query)
        self.notices: dict[str, float] = {}  # the notifications that are shown, and when each goes

    def get_default_screen(self) -> MainScreen:
        return self.main

    def on_mount(self) -> None:
        self.set_keymap(self.main.services.keymap.changes())
        self.app_resume_signal.subscribe(self, lambda _: self.refresh(layout=True))
        self.call_after_refresh(self.monitor.start)
        for problem in self._problems:
            warn(self, problem)

    async def on_event(self, event: events.Event) -> None:
        """Handle an event, letting each key take full effect before the next.

        Left to the widgets' queues, keys in quick succession overtake one another: the `2` of `esc 2` would
        be typed into the box that `esc` leaves.
        """
        if isinstance(event, events.Key) and not event.is_forwarded and self.screen_stack:
            self.app_focus = True
            self.monitor.give_way()
            await self._catch_up()
            if isinstance(self.focused, TextEntry) and await self.focused.type_key(event):
                return
        await super().on_event(event)

    async def run_action(self, *args: Any, **kwargs: Any) -> bool:
        """Run an action, and show the error of one that cannot be done."""
        with reporting(self):
            return await super().run_action(*args, **kwargs)
        return True

    def notify(self, message: str, **options: Any) -> None:
        """Show a notification, unless the same one is still shown."""
        now = time.monotonic()
        self.notices = {text: ends for text, ends in self.notices.items() if ends > now}
        if (text := f"{options.get('title', '')} {message}".strip()) not in self.notices:
            self.notices[text] = now + options.get("timeout", self.NOTIFICATION_TIMEOUT)
            super().notify(message, **options)

    def clear_notifications(self) -> None:
        self.notices.clear()
        super().clear_notifications()

    async def _catch_up(self) -> None:
        """Wait until the messages on their way from the focused widget to the screen have been handled."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST_WAIT):
                for node in (self.focused or self.screen).ancestors_with_self[:-1]:
                    handled = asyncio.Event()
                    if node.call_later(handled.set):
                        await handled.wait()

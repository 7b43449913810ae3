"""Using the workbench as a person would: pressing keys, and reading the screen."""

import asyncio
import time

from textual import events
from textual.binding import Binding
from textual.keys import key_to_character

PATIENCE = 30  # seconds; only a failing test waits this long
TURNS = 4  # of the event loop; more than it takes to wake a task that waits for another
TICK = time.get_clock_info("monotonic").resolution  # a shorter sleep may not wait at all; 16 ms on Windows


class Driver:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app
        self.main = pilot.app.main

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def screen(self):
        """All that is shown, as text."""
        return "\n".join(strip.text for strip in self.strips)

    @property
    def notices(self):
        return list(self.app.notices)

    def send(self, *keys):
        """Without waiting for their effects."""
        for key in keys:
            [binding] = Binding.make_bindings([("comma" if key == "," else key, "")])
            self.app.post_message(events.Key(binding.key, key if len(key) == 1 else key_to_character(key)))

    async def press(self, *keys):
        for key in keys:
            self.send(key)
            await self.settle()

    async def type(self, text):
        self.send(*("space" if letter == " " else letter for letter in text))
        await self.settle()

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.settle()

    async def click(self, text, times=1):
        """On the first place where this text is shown."""
        x, y = self.place_of(text)
        await self.pilot.click(offset=(x + len(text) // 2, y), times=times)
        await self.settle()

    def place_of(self, text):
        assert text in self.screen, self.screen
        y, line = next((y, line) for y, line in enumerate(self.screen.split("\n")) if text in line)
        return line.index(text), y

    async def drag(self, start, end):
        """From the first letter of one text to the last of another."""
        (x, y), (last_x, last_y) = self.place_of(start), self.place_of(end)
        await self.pilot.mouse_down(offset=(x, y))
        x, y = last_x + len(end) - 1, last_y
        for kind in (events.MouseMove, events.MouseUp):
            self.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False))
            await self.settle()

    async def resize(self, columns, rows):
        await self.pilot.resize_terminal(columns, rows)
        await self.settle()

    async def settle(self):
        """Until nothing is left to do, or to draw."""
        deadline, calm = time.monotonic() + PATIENCE, 0
        while calm < 3 and self.app.is_running and not self.app._exit:
            assert time.monotonic() < deadline, f"The workbench never came to rest:\n{self.screen}"
            await asyncio.sleep(TICK + (0.001 if calm else 0.01))
            calm = calm + 1 if await self._stays_calm() else 0

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"It never happened:\n{self.screen}"
            await asyncio.sleep(TICK + 0.02)

    async def sees(self, text):
        await self.until(lambda: text in self.screen)
        await self.settle()

    async def clear_notices(self):
        self.app.clear_notifications()
        await self.until(lambda: not self.app.screen.query("Toast"))
        await self.settle()

    async def _stays_calm(self):
        """Look on successive turns of the event loop: a key is in no queue while one widget passes it on."""
        for _ in range(TURNS):
            if self.app._exit or not self._is_calm():
                return False
            await asyncio.sleep(0)
        return True

    def _is_calm(self):
        app, screen = self.app, self.app.screen
        if not (
            all(one.is_finished or one.node is app.monitor for one in app.workers) and not app.monitor.busy
        ):
            return False
        nodes = [app, *screen.walk_children(with_self=True)]
        if any(node.message_queue_size or node._next_callbacks for node in nodes):
            return False
        return not (
            screen._layout_required or screen._dirty_widgets or screen._callbacks or app._resize_event
        )

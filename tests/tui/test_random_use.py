"""Random keys, clicks and resizes never crash it.

For a long run: PALACE_STEPS=5000 PALACE_SEED=2 pytest tests/tui/test_random_use.py
"""

import asyncio
import os
import random

from rich.cells import cell_len
from textual import events

from palace_tui.keys import ACTIONS

STEPS, SEED = int(os.environ.get("PALACE_STEPS", "100")), int(os.environ.get("PALACE_SEED", "1"))
QUITTING = {key for action in ACTIONS if action.id in ("quit", "suspend_process") for key in action.keys}
KEYS = [action.keys[0] for action in ACTIONS if action.keys[0] not in QUITTING]
COMMON = ["escape", "escape", "enter", "down", "tab", "right", "o", "C", "T", "<", "1", "2", "5"]
WORDS = ["token", "log_in", "cents", "(", "HEAD"]
SIZES = [(80, 24), (120, 36), (200, 60), (109, 31), (40, 12), (9, 4)]


def test_random_use(scene, drive, monkeypatch):
    chance = random.Random(SEED)

    def mouse(ui):
        at = [chance.randrange(ui.app.size.width), chance.randrange(ui.app.size.height)]
        click, drag = [events.MouseDown, events.MouseUp], [events.MouseDown, events.MouseMove, events.MouseUp]
        for kind in chance.choice([click, click, click * 2, drag, [events.MouseScrollDown]]):
            if kind is events.MouseMove:
                at = [max(cell + chance.randint(-9, 9), 0) for cell in at]
            ui.app.post_message(kind(None, *at, 0, 0, 1, False, False, False))

    @drive("token")
    async def _(ui):
        monkeypatch.setattr(
            type(ui.main), "action_quit", lambda _: None
        )  # the footer and the palette offer it
        for step in range(STEPS):
            roll = chance.random()
            if roll < 0.02:
                await ui.pilot.resize_terminal(*chance.choice(SIZES))
            elif roll < 0.17:
                mouse(ui)
            elif roll < 0.2:
                ui.send("/", *chance.choice(WORDS), "enter")
            elif roll < 0.21:
                scene.write({"billing/charge.py": f"def charge_card(cents):\n    return cents + {step}\n"})
                ui.app.monitor.heal()
            else:
                ui.send(chance.choice(COMMON if roll < 0.55 else KEYS))
            # Most steps do not wait, so that keys also meet half-finished work.
            await (ui.settle() if chance.random() < 0.3 else asyncio.sleep(0))
            assert ui.app.is_running, step
        await ui.resize(80, 24)
        await ui.press("escape", "escape", "escape", "3")
        assert ui.main.view is ui.main.verify
        assert {cell_len(line) for line in ui.screen.split("\n")} == {80}

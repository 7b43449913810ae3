import asyncio
import itertools

import pytest

import palace_core.clock
from palace_core import Palace
from palace_tui.app import Workbench
from palace_tui.styling import phrases
from palace_tui.views import notes, preview, search, start
from tests.support import write_program
from tests.tui.driver import Driver
from tests.tui.scene import NOON, furnish


@pytest.fixture
def clock(monkeypatch):
    """A time that moves only when a test moves it, and ids that count."""
    time, ids = [NOON], itertools.count(1)
    monkeypatch.setattr(palace_core.clock, "now", lambda: time[0])
    monkeypatch.setattr(phrases, "now", lambda: time[0])
    monkeypatch.setattr(palace_core.clock, "new_id", lambda: f"{next(ids):012x}")
    return time


@pytest.fixture
def scene(shop, clock):
    """The shop with rooms, two sessions, and a learning of each verdict."""
    return furnish(shop, clock)


@pytest.fixture
def workbench(repo, monkeypatch):
    """Makes the app. Unless it `watches`, it is spared the process that hears of saves."""
    monkeypatch.setenv("PALACE_DEBUG", "1")  # an unexpected error fails the test

    for module in (notes, preview, search, start):
        monkeypatch.setattr(module, "_REST", 0)
    monkeypatch.setattr("textual.constants.COLOR_SYSTEM", "truecolor")  # Windows ignores COLORTERM

    def make(query="", *, watches=False):
        if not watches:
            monkeypatch.setattr(Palace, "watch", lambda *_, **__: iter(()))
        return Workbench(repo.palace, query)

    repo.palace = repo.open(max_wait=2)
    return make


@pytest.fixture
def drive(workbench):
    """A decorator that runs its function against the workbench, given a `Driver`."""

    def options(query="", *, size=(120, 36), settled=True, **more):
        async def run(script):
            async with workbench(query, **more).run_test(size=size, notifications=True) as pilot:
                driver = Driver(pilot)
                if settled:
                    await driver.settle()
                await script(driver)

        return lambda script: asyncio.run(run(script))

    return options


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Makes $EDITOR a program called vim, and gives a function for the arguments that it last had."""
    log = tmp_path / "edited"
    script = f"import sys\nopen({str(log)!r}, 'w').write('\\n'.join(sys.argv[1:]))\n"
    program = write_program(tmp_path / "vim", script)
    monkeypatch.setenv("EDITOR", str(program))
    return lambda: log.read_text().split("\n") if log.exists() else None

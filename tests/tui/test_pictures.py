"""Each view as a picture. Look at a new one as a PNG before accepting it with --snapshot-update."""

import pytest

from palace_tui.themes import theme_of
from tests.tui.driver import Driver
from tests.tui.scene import DRIFTED, FRESH, PETS

SIZES = {"80x24": (80, 24), "120x36": (120, 36)}
VIEWS = {
    "search": ((), ["2 hits in 2 rooms", "auth/login.py", 'ValueError("empty password")', FRESH[:30]]),
    "start": (("ctrl+u",), ["Uncommitted work", "▲ 2 in doubt"]),
    "map": (("escape", "2"), ["Map of 4 rooms", "← tests"]),
    "calls": (("enter", "enter", "G", "o"), ["Search › make_token", "TokenStore.refresh_token"]),
    "changes": (("escape", "5", "down", "down"), ["2 in doubt"]),
    "rooms": (("escape", "2", "enter"), ["Key symbols", "Entry points"]),
    "verify": (("escape", "3", "A"), ["2 files changed", "+     return {'card': card, 'cents': abs(cents)}"]),
    "in doubt": (("escape", "4"), ["2 left", DRIFTED, "with self.lock:"]),
    "learnings": (("escape", "4", "]"), ["4 learnings", "We deploy on Tuesdays"]),
    "sessions": (("escape", "4", "["), ["Rotate tokens on refresh", "Most edited", "1 active"]),
}
WIDE_TOO = ("search", "map", "changes", "sessions")
EMPTY = {
    "routes": ("", ("escape", "6"), "Press T on any code"),
    "no hits": ("zqxjk", (), "Press ^t to look for the exact text."),
    "verify": ("", ("escape", "3"), "Save a file, and it is listed here"),
    "in doubt": ("", ("escape", "R"), "No learning is in doubt"),
    "learnings": ("", ("escape", "R", "]"), "Press n on any code"),
    "sessions": ("", ("escape", "4", "]"), "Press b to begin"),
}


def after(keys, expected, then=None):
    async def script(pilot):
        ui = Driver(pilot)
        await ui.settle()
        await ui.press(*keys)
        if then:
            await then(ui)
        assert [text for text in expected if text not in ui.screen] == [], ui.screen

    return script


@pytest.mark.parametrize(
    ("view", "size"), [*((view, "80x24") for view in VIEWS), *((view, "120x36") for view in WIDE_TOO)]
)
def test_view(scene, workbench, snap_compare, view, size):
    async def make_stale(ui):
        scene.edit("billing/charge.py", "'cents': cents", "'cents': abs(cents)").write(
            {"docs/deploying.md": None}
        )
        await ui.press("f", "g")

    script = after(*VIEWS[view], make_stale if view == "verify" else None)
    assert snap_compare(workbench("password"), terminal_size=SIZES[size], run_before=script)


def test_a_trace(repo, workbench, snap_compare):
    repo.write(PETS)
    script = after(("enter", "down"), ["What leads here", "UPDATE pets"])
    assert snap_compare(workbench("POST /pets/7/name"), terminal_size=(120, 36), run_before=script)


@pytest.mark.parametrize("state", EMPTY)
def test_an_empty_state_names_the_next_step(repo, workbench, snap_compare, state):
    query, keys, advice = EMPTY[state]
    repo.write({"notes.txt": "hello\n"})
    assert snap_compare(workbench(query), terminal_size=(80, 24), run_before=after(keys, [advice]))


def test_the_light_theme_colours_code_and_diffs(scene, home, workbench, snap_compare):
    scene.palace.remember_theme("light")
    app = workbench()
    assert snap_compare(app, terminal_size=(120, 36), run_before=after(*VIEWS["in doubt"]))
    assert theme_of(app).name == "light"

import random

import pytest

from palace_core.location import Location
from palace_tui.styling.phrases import telling_part
from palace_tui.widgets.map_layout import lay_out, strongest, trace


def test_a_room_shows_its_files_outlines_learnings_and_playbooks(scene, drive, editor):
    playbook = {
        "name": "rotate",
        "summary": "Rotate the keys.",
        "rooms": ["auth"],
        "steps": ["Tell everyone"],
    }
    scene.write({".palace/playbooks/rotate.jsonc": playbook}).commit()

    @drive()
    async def _(ui):
        await ui.press("escape", "2", "enter")
        assert "Key symbols" in ui.screen
        assert "Most changed" in ui.screen
        await ui.click("» rotate")
        assert "1. Tell everyone" in ui.screen
        await ui.click("Tokens are only")
        assert "with self.lock:" in ui.screen

        await ui.press("G", "space", "down", "down", "y")
        assert "TokenStore class" in ui.screen
        assert ui.app.clipboard == "auth/tokens.py:9"

        await ui.press("m")
        await ui.until(lambda: editor() == ["+1", str(scene.root / ".palace/rooms/auth.jsonc")])

        await ui.press("escape", "right", "s")
        await ui.type("cents")
        assert {hit.room for hit in ui.main.search.result.hits} == {"billing"}


def test_rooms_and_entry_points_can_be_changed_but_the_last_stays(shop, drive):
    @drive()
    async def _(ui):
        await ui.press("escape", "2", "m")
        assert "No editor is set" in ui.notices[0]
        assert not (shop.root / ".palace/rooms").exists()

        await ui.press("N")
        await ui.type("refunds")
        await ui.press("tab")
        await ui.type("billing/refund.p")
        await ui.press("enter")
        assert "billing/refund.p" in ui.app.screen.error.content.plain
        await ui.press("y", "enter")
        assert ui.main.map.room.name == "refunds"

        await ui.press("+")
        await ui.type("billing/charge.py")
        await ui.press("enter")
        assert shop.palace.room("refunds").entry_points == ("billing/refund.py", "billing/charge.py")

        await ui.press("enter", "g", "-")
        assert shop.palace.room("refunds").entry_points == ("billing/charge.py",)
        await ui.press("g", "-")
        assert "is the last entry point" in ui.notices[-1]
        assert shop.palace.room("refunds").entry_points == ("billing/charge.py",)


def test_a_link_closes_the_file_that_the_last_link_opened(shop, drive):
    @drive("log_in")
    async def _(ui):
        def opened():
            return {row.key.path for row in ui.main.rooms.contents.rows if isinstance(row.key, Location)}

        await ui.press("enter", "r")
        assert opened() == {"auth/login.py"}
        await ui.press("/", "ctrl+u")
        await ui.type("TokenStore")
        await ui.press("enter", "r")
        assert opened() == {"auth/tokens.py"}
        assert str(ui.main.view.location) == "auth/tokens.py::TokenStore"


def test_the_map_marks_rooms_and_an_edge_lists_its_references(scene, drive):
    @drive()
    async def _(ui):
        await ui.press("escape", "2")
        view = ui.main.map
        boxes = view.map.layout_of_rooms.boxes
        assert boxes["tests"].y < boxes["auth"].y
        assert (view.room.name, ui.screen.count("▲1╮"), ui.screen.count("▼")) == ("auth", 2, 1)
        await ui.press("up", "tab")
        assert "tests → auth" in ui.screen
        await ui.press("enter", "down")
        assert (view.location.path, view.location.line) == ("tests/test_login.py", 5)
        await ui.press("escape", "right", "escape")
        assert (view.room.name, ui.app.focused) == ("auth", view.map)
        await ui.click("│ billing", times=2)
        assert ui.main.view is ui.main.rooms
        assert "charge.py" in ui.screen


@pytest.mark.parametrize("seed", range(5))
def test_boxes_never_overlap_and_each_line_joins_its_two_rooms(seed):
    chance = random.Random(seed)
    names = [f"room{n}" for n in range(chance.randint(2, 30))]
    edges = {tuple(chance.sample(names, 2)): chance.randint(0, 99) for _ in names * 2}
    layout = lay_out(names, edges, chance.randint(40, 150), chance.randint(8, 40))
    cells = [(x, box.y) for box in layout.boxes.values() for x in range(box.x, box.x + box.width)]
    assert set(layout.boxes) == set(names)
    assert len(cells) == len(set(cells))
    assert max(x for x, _ in cells) < layout.width
    lines = strongest(edges)[:8]
    for (user, used), drawing in zip(lines, trace(layout, [[line] for line in lines]), strict=True):
        touched = {
            name: mark for cell, mark in drawing.items() for name in names if layout.boxes[name].holds(*cell)
        }
        assert set(touched) == {user, used}
        assert touched[used] in "▲▼"


@pytest.mark.parametrize("width", [9, 11, 14])
def test_long_names_keep_what_tells_them_apart(width):
    names = ["documents-management", "documents-migrations", "documents-tests", "documents", "paperless_mail"]
    shown = [telling_part(name, names, width) for name in names]
    assert len(set(shown)) == len(names)
    assert max(map(len, shown)) <= width

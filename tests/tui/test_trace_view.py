"""From a URL, a label or a traceback to the table."""

import pytest

from tests.tui.scene import PETS


@pytest.fixture
def pets(repo):
    return repo.write(PETS).commit()


def steps(ui):
    return [row.item.symbol for row in ui.main.trace.main.rows if row.item]


def test_a_pasted_url_shows_the_whole_way_which_can_be_narrowed_copied_and_saved(pets, drive):
    pets.palace.learn("Names are unique.", anchors=["store.py::save_name"])

    @drive()
    async def _(ui):
        await ui.paste("POST https://pets.example/pets/7/name?from=list")
        assert ui.main.view is ui.main.trace
        assert steps(ui)[-3:] == ["rename_pet", "save_name", "pets"]
        assert "pet.html" in ui.screen  # the form that sends it
        assert ui.main.view.item.symbol == "rename_pet"
        await ui.press("down")
        for text in ("✓ Names are unique.", "UPDATE pets", "linked by"):
            assert text in ui.screen

        await ui.press("Y", "enter")
        assert "    - `pets` `schema.sql:1`" in ui.app.clipboard
        await ui.press("Y", "down", "enter")
        assert ui.app.clipboard.startswith("flowchart TD")
        await ui.press("Y", "down", "down", "enter")
        await ui.type("rename")
        await ui.press("enter")
        assert "Read pets schema.sql:1" in pets.palace.playbook("rename").steps[-1]

        await ui.press("f", "enter")
        assert steps(ui) == ["rename_pet", "save_name", "pets"]
        await ui.press("G", "T")
        assert steps(ui)[:3] == ["pets", "save_name", "rename_pet"]
        await ui.press("escape", "escape")
        assert ui.main.view.item.symbol == "save_name"


def test_a_label_a_traceback_and_a_typed_url_are_traced_and_a_pasted_name_is_searched(pets, drive):
    traceback = (
        'Traceback (most recent call last):\n  File "/srv/store.py", line 2, in save_name\nKeyError: 1'
    )

    @drive()
    async def _(ui):
        await ui.paste("save_name")
        assert ui.main.view is ui.main.search
        await ui.press("ctrl+u")
        await ui.paste(traceback)
        assert (ui.main.view, ui.main.view.item.symbol) == (ui.main.trace, "save_name")
        await ui.press("/")
        await ui.paste("Give it another name")
        assert ui.main.view is ui.main.trace
        assert "pet.html" in ui.screen
        await ui.press("/")
        await ui.type("/pets/7/nam")
        await ui.press("enter")
        assert "/pets/{number}/name" in ui.screen  # as the nearest route


def test_routes_are_browsed_filtered_and_traced(pets, drive):
    @drive("pets")
    async def _(ui):
        await ui.press("escape", "6")
        assert "2 routes" in ui.screen
        await ui.press("f")
        await ui.type("post name")
        assert "1 of 2 routes" in ui.screen
        await ui.press("enter")
        assert ui.main.view.item.symbol == "rename_pet"
        await ui.press("escape", "escape", "escape")
        assert len(ui.main.routes.main.rows) == 2

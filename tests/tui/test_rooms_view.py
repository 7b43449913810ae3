from palace_core.location import Location


def test_a_room_shows_its_files_outlines_learnings_and_playbooks(scene, drive, editor):
    playbook = {
        "name": "rotate",
        "summary": "Rotate the keys.",
        "rooms": ["auth"],
        "steps": ["Tell everyone"],
    }
    scene.write({".palace/playbooks/rotate.jsonc": playbook})

    @drive()
    async def _(ui):
        await ui.press("escape", "2")
        await ui.click("» rotate")
        assert "1. Tell everyone" in ui.screen
        await ui.click("Tokens are only")
        assert "with self.lock:" in ui.screen

        await ui.press("G", "space", "down", "down", "y")
        assert "TokenStore class" in ui.screen
        assert ui.app.clipboard == "auth/tokens.py:9"

        await ui.press("m")
        await ui.until(lambda: editor() == ["+1", str(scene.root / ".palace/rooms/auth.jsonc")])

        await ui.press("escape", "j", "s")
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
        assert ui.main.rooms.room.name == "refunds"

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

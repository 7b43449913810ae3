import hashlib

from tests.tui.scene import FRESH


def test_stale_files_show_their_diffs_and_learnings_until_healed_and_dismissed(scene, drive):
    scene.write({"logo.png": b"\x89PNG\0\0\0"})
    stored = hashlib.sha256(scene.read("auth/login.py").encode()).hexdigest()

    @drive()
    async def _(ui):
        await ui.press("escape", "3")
        assert "▸ Changed and scanned" in ui.screen  # on opening
        await ui.press("D", "A")
        assert scene.palace.healed() == ()

        scene.edit("auth/login.py", "if not password", "if not user").write(
            {"new.txt": "x\n", "README.md": None}
        )
        await ui.press("f")
        assert "● 3 stale" in ui.screen
        assert ui.main.view.item.path == "README.md"
        await ui.click("auth/login.py")
        assert f"stored {stored[:16]}" in ui.screen
        assert "if not user:" in ui.screen
        assert f"▲ {FRESH}" in ui.screen

        await ui.press("h")
        assert scene.palace.verify().fresh
        assert "✓ up to date" in ui.screen.split("\n")[0]
        await ui.click("▸ Changed and scanned")
        await ui.click("auth/login.py")
        assert "modified · scanned just now" in ui.screen
        assert ui.main.view.item.path == "auth/login.py"
        await ui.press("tab", "c")
        assert f"✓ {FRESH}" in ui.screen
        await ui.press("escape", "d")
        assert {change.path for change in scene.palace.healed()} == {"new.txt", "README.md"}

        await ui.press("F", "G", "space")
        assert "checked by hashing every file" in ui.screen
        assert "logo.png" in ui.screen
        assert "binary" in ui.screen


def test_without_auto_sync_a_search_heals_and_so_does_turning_it_on(shop, drive):
    shop.write({".palace/palace.jsonc": {"vscode": {"autoSync": False}}})

    @drive(watches=True)
    async def _(ui):
        shop.write({"walrus.txt": "walrus\n"})
        await ui.sees("● 1 stale")
        assert not shop.palace.verify().fresh
        await ui.type("walrus")
        await ui.sees("walrus.txt:1")

        shop.write({"seal.txt": "seal\n"})
        await ui.sees("● 1 stale")
        await ui.press("escape", "3", "A")
        assert shop.palace.verify().fresh


def test_broken_references_come_first_and_a_move_is_rewritten(shop, drive):
    shop.write({"AGENTS.md": "See `billing/charge.py`.\n\nAnd `billing/refund.py`.\n"}).commit()
    shop.git("mv", "billing/charge.py", "billing/cards.py")
    shop.write({"billing/refund.py": None}).commit("Tidy billing")

    @drive()
    async def _(ui):
        await ui.press("escape", "3")
        assert "2 broken references in the docs" in ui.screen
        assert "billing/charge.py is now billing/cards.py" in ui.screen
        assert "Tidy billing" in ui.screen
        await ui.press("X")
        assert "billing/cards.py" in shop.read("AGENTS.md")
        assert "1 broken reference in the docs" in ui.screen
        await ui.press("g", "X")
        assert "It is not clear what took the place of billing/refund.py" in ui.notices[-1]

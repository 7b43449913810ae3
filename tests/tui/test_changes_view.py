import pytest

from palace_tui.pages.changed_symbol import symbol_page
from palace_tui.styling.runs import plain
from tests.tui.scene import learning

TOKENS = "Tokens depend on the user alone."


def test_a_branch_shows_its_symbols_with_what_they_affect_and_follows_edits(shop, drive):
    shop.palace.learn(TOKENS, anchors=["auth/tokens.py::make_token"])
    shop.git("branch", "-M", "main")
    shop.git("switch", "-qc", "salt")
    shop.edit("auth/tokens.py", "def make_token(user)", "def make_token(user, salt)").commit("Add salt")

    @drive()
    async def _(ui):
        await ui.press("escape", "5")
        assert "▲ 1 in doubt" in ui.screen
        await ui.press("down")
        for text in (
            "+ def make_token(user, salt):",
            "return hashlib",
            "log_in  auth/login.py",
            "test_login_gives_a_token",
        ):
            assert text in ui.screen
        await ui.press("tab", "c")
        assert learning(shop, TOKENS).verdict == "fresh"
        assert "no learning or doc in doubt" in ui.screen

        shop.write({"billing/refund.py": None})
        ui.app.monitor.heal()
        await ui.sees("D refund_charge")
        await ui.press("Y", "enter")
        assert "refund_charge" in ui.app.clipboard
        assert "make_token" in ui.app.clipboard

        await ui.press("f", "down", "enter")
        assert [symbol.name for symbol in ui.main.changes.review.symbols] == ["refund_charge"]
        await ui.press("f")
        await ui.type("nonesuch")
        await ui.press("enter")
        assert "nonesuch" in ui.screen
        assert "Press f to choose a range." in ui.screen


@pytest.mark.parametrize("at", [0, 3, 7, 8])
def test_a_removed_line_is_never_shown_in_the_wrong_place(repo, at):
    body = [f"    step_{n}()\n" for n in range(9)]
    repo.write({"a.py": "def run():\n" + "".join(body)}).commit().edit("a.py", body[at], "")
    palace = repo.open()
    review = palace.review("HEAD")
    shown = [plain(line.text).strip() for line in symbol_page(palace, review, review.symbols[0]) if line.at]
    assert f"step_{at}()" in shown
    assert shown == sorted(shown)
    assert len(shown) > 3 or at >= 7

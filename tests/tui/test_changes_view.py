import re
import threading

import pytest

from palace_core import Palace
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
        await ui.click("S make_token")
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


def test_a_branch_or_a_commit_is_picked_and_back_returns_to_the_last_range(shop, drive):
    shop.git("branch", "-M", "main")
    shop.git("switch", "-qc", "salt")
    shop.edit("auth/tokens.py", "def make_token(user)", "def make_token(user, salt)").commit("Add salt")
    shop.git("switch", "-q", "main")
    shop.write({"billing/refund.py": None}).commit("Drop refunds")

    @drive()
    async def _(ui):
        await ui.press("escape", "5")
        for typed, changed in (("salt", "S make_token"), ("drop ref", "D refund_charge")):
            await ui.press("f")
            await ui.type(typed)
            await ui.press("enter")
            assert changed in ui.screen
        await ui.press("escape")
        assert "S make_token" in ui.screen


def test_callers_are_counted_alike_and_an_outdated_review_is_not_green(shop, drive, monkeypatch):
    calls = "".join(f"def step_{n}():\n    make_token(1)\n    make_token(2)\n" for n in range(15))
    shop.write({"many.py": f"from auth.tokens import make_token\n{calls}"}).commit()
    shop.edit("auth/tokens.py", "def make_token(user)", "def make_token(user, salt=0)")
    release, review = threading.Event(), Palace.review

    @drive("make_token", size=(160, 45))
    async def _(ui):
        await ui.press("enter", "U")
        assert "32 lines in 17 callers" in ui.screen
        await ui.press("5")
        assert re.search(r"Callers that the change did not touch +17 ", ui.screen)
        await ui.press("C")
        assert re.search(r"Callers +17 ", ui.screen)
        await ui.press("escape")

        assert "✓ no learning or doc in doubt" in ui.screen
        monkeypatch.setattr(
            Palace, "review", lambda *args, **more: release.wait(60) and review(*args, **more)
        )
        shop.write({"billing/refund.py": None})
        ui.app.monitor.heal()
        await ui.until(lambda: "out of date" in ui.screen)
        assert "✓ no learning" not in ui.screen
        release.set()
        await ui.sees("✓ no learning or doc in doubt")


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

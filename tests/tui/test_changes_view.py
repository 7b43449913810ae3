import random
from difflib import unified_diff

import pytest

from palace_tui.diffs import diff_lines, with_context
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


@pytest.mark.parametrize("seed", range(20))
def test_a_bare_diff_gets_the_context_that_difflib_would_give_it(seed):
    chance = random.Random(seed)
    old = [f"line {n}" for n in range(40)]
    new = list(old)
    for at in sorted(chance.sample(range(40), 3), reverse=True):
        new[at : at + chance.randint(0, 2)] = [f"new {at}"] * chance.randint(0, 2)
    bare, full = ("\n".join(list(unified_diff(old, new, n=n, lineterm=""))[2:]) for n in (0, 3))
    assert diff_lines(with_context(bare, new), "a.txt") == diff_lines(full, "a.txt")

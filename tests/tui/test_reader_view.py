"""Moving through code."""

import re
import threading

import pytest

from palace_core import Palace
from palace_tui.dialogs.jump import closeness, letters_in
from tests.tui.scene import learning


def where(ui):
    return f"{ui.main.view.location.path}:{ui.main.view.location.line}"


def crumbs(ui):
    return ui.screen.split("\n")[1].strip()


async def go_to(ui, letters):
    await ui.press("ctrl+l")
    await ui.type(letters)
    await ui.press("enter")


def test_a_name_leads_to_its_definition_and_back_and_forward(shop, drive):
    @drive("test_login_gives_a_token")
    async def _(ui):
        await ui.press("enter", "enter", "G")
        assert "o go to log_in" in ui.screen
        await ui.press("o", "down", "down", "down", "o")
        assert (crumbs(ui), where(ui)) == ("Search › log_in › make_token", "auth/tokens.py:17")
        await ui.press("<")
        assert where(ui) == "auth/login.py:7"
        await ui.press("right", ".")
        assert where(ui) == "auth/login.py:1"
        await ui.press(",", "right", "o")  # to `user`, a parameter
        assert where(ui) == "auth/login.py:4"
        await ui.press("escape", "escape")
        assert (ui.main.view, where(ui)) == (ui.main.search, "tests/test_login.py:5")
        await ui.press(">")
        assert where(ui) == "auth/login.py:7"

        await ui.click("make_token(user)", times=2)
        assert where(ui) == "auth/tokens.py:17"
        await ui.press("down", "o")
        assert "No definition of sha256 was found" in ui.notices[-1]
        await ui.click("log_in ›")
        assert where(ui) == "auth/login.py:7"


def test_one_trail_returns_to_each_line_that_was_left(shop, drive):
    @drive("test_login_gives_a_token")
    async def _(ui):
        visited = []

        async def leave_by(*keys):
            visited.append((ui.main.view, ui.app.focused, where(ui)))
            await ui.press(*keys)

        await ui.press("enter", "enter", "G")
        await leave_by("o", "down")
        await leave_by("U", "down", "enter", "up")
        await leave_by("/")
        await ui.type("make_token")
        await ui.press("enter", "down", "enter", "g")
        await leave_by("r", "enter", "down")
        await leave_by("3")
        for place in reversed(visited):
            await ui.press("<")
            assert (ui.main.view, ui.app.focused, where(ui)) == place
        for place in visited[1:]:
            await ui.press(">")
            assert (ui.main.view, ui.app.focused, where(ui)) == place


def test_keys_act_on_the_picked_name_and_on_dragged_lines(shop, drive):
    shop.write({"tests/make_token.test.js": "describe('make_token', () => {});\nfunction make_token() {}\n"})

    @drive()
    async def _(ui):
        await go_to(ui, "make_token")
        assert where(ui) == "auth/tokens.py:17"
        await go_to(ui, "login.py:7")
        await ui.press("right", "U")
        assert crumbs(ui).endswith("uses of make_token")
        await ui.drag("if session.revoked", "with self.lock")
        await ui.press("n")
        await ui.type("One lock.")
        await ui.press("enter")
        [anchor] = learning(shop, "One lock.").anchors
        assert (anchor.line_start, anchor.line_end) == (10, 12)


def test_a_guess_is_offered_as_a_choice_and_marked_in_the_tree(repo, drive):
    repo.write({"db.ts": "export class Store {\n  sessionData() {\n    return 1;\n  }\n}\n"})
    repo.write({"save.ts": "export function save(tx) {\n  return tx.sessionData();\n}\n"})

    @drive()
    async def _(ui):
        await go_to(ui, "save.ts:2")
        await ui.press("o")
        assert "Likely definitions of sessionData" in ui.screen
        await ui.press("enter", "C")
        assert re.search(r"save  save.ts +likely", ui.screen)


def test_the_reader_says_why_and_who_and_keeps_a_reason_as_a_learning(shop, drive):
    why = "Fix lockouts on capitals\n\nTokens differed by case, because names are stored in lower case."
    shop.edit("auth/login.py", "make_token(user)", "make_token(user.lower())").commit(why)
    commit = shop.git("rev-parse", "HEAD")[:7]

    @drive(size=(160, 45))
    async def _(ui):
        await go_to(ui, "login.py:7")
        assert re.search(rf"{commit} .* 7 +return make_token", ui.screen)
        assert re.search(rf"Latest commits.*\n.*{commit} Fix lockouts", ui.screen)
        await ui.click("fix Fix lockouts")
        assert "names are stored in lower case" in ui.screen
        await ui.press("n")
        [kept] = shop.palace.recall()
        assert (kept.content[:12], kept.anchors[0].path) == ("Fix lockouts", "auth/login.py")
        await ui.press("escape", "enter", "B")
        assert not re.search(rf"{commit} .* 7 +return make_token", ui.screen)


def test_callers_unfold_into_theirs_beside_tests_and_docs(shop, drive):
    shop.write({"AGENTS.md": "Never log what `make_token` gives.\n"})
    shop.write(
        {
            "auth/api.py": "from auth.login import log_in\n\n\n"
            "def post(form):\n    log_in(*form)\n    log_in()\n"
        }
    )

    @drive()
    async def _(ui):
        await go_to(ui, "mkTok")
        await ui.press("C")
        for text in ("▸ log_in", "refresh_token", "test_login.py", "AGENTS.md:1"):
            assert text in ui.screen
        assert "post" not in ui.screen
        await ui.click("log_in  ")
        await ui.press("right", "down")
        assert where(ui) == "auth/api.py:5"
        assert "×2" in ui.screen
        await ui.press(".")
        assert where(ui) == "auth/api.py:6"
        await ui.press(",", "C")
        assert crumbs(ui) == "Search › make_token › post"
        assert "No uses were found." in ui.screen
        assert "▸ log_in" in ui.screen  # which it calls
        await ui.press("escape")
        assert where(ui) == "auth/api.py:5"


def test_commits_show_their_diffs_whose_names_can_be_followed(shop, drive):
    shop.edit("auth/login.py", "make_token(user)", "make_token(user.lower())").commit("Ignore case")
    shop.write({"README.md": "# Other\n"}).commit("Unrelated")

    @drive("log_in")
    async def _(ui):
        await ui.press("enter", "L")
        assert [row.item.commit.subject for row in ui.main.view.main.rows] == ["Ignore case", "change"]
        assert "+     return make_token(user.lower())" in ui.screen
        await ui.press("y")
        assert ui.app.clipboard == shop.git("rev-parse", "HEAD~1").strip()
        await ui.press("o", "enter")
        assert where(ui) == "auth/tokens.py:17"
        await ui.press("escape")
        await ui.click("make_token(user.", times=2)
        assert where(ui) == "auth/tokens.py:17"


def test_no_git_a_deleted_file_and_too_many_callers_give_notes(shop, drive):
    calls = "".join(f"def step_{n}():\n    return make_token({n})\n" for n in range(520))
    shop.write({"many.py": f"from auth.tokens import make_token\n{calls}"})
    (shop.root / ".git").rename(shop.root.parent / "git")

    @drive()
    async def _(ui):
        await go_to(ui, "tokens.py:18")
        await ui.press("C")
        assert ui.main.view.main.rows[1].label[0][0] == shop.palace.symbol("make_token").cut[0]
        await ui.press("L")
        assert "git" in ui.screen
        shop.write({"auth/tokens.py": None})
        await ui.press("escape")
        assert "auth/tokens.py has been deleted." in ui.screen
        await ui.press("5")
        assert "git" in ui.screen


def test_slow_work_is_named_and_neither_blocks_keys_nor_takes_the_view_back(shop, drive, monkeypatch):
    release, find = threading.Event(), Palace.definitions_at
    monkeypatch.setattr(
        Palace, "definitions_at", lambda *args, **more: release.wait(60) and find(*args, **more)
    )

    @drive("log_in")
    async def _(ui):
        await ui.press("enter")
        ui.send("o")
        await ui.until(lambda: "Looking for log_in…" in ui.screen)
        ui.send("3")
        await ui.until(lambda: ui.main.view is ui.main.verify)
        release.set()
        await ui.settle()
        assert ui.main.view is ui.main.verify
        assert "Looking for" not in ui.screen


def test_long_lines_wrap_and_a_drag_copies_the_code_alone(repo, drive):
    code = f"func walrus() {{\n\treturn 日本({'seal, ' * 30}narwhal)\n\t// the end\n}}\n"
    repo.write({"sea.go": code})

    @drive("walrus")
    async def _(ui):
        assert "narwhal" not in ui.screen
        await ui.press("enter", "W")
        await ui.click("narwhal")
        assert ui.main.view.preview.code.picked.text == "narwhal"
        await ui.drag("return", "// the")
        assert ui.app.clipboard == code[code.index("return") : code.index(" end")]
        await ui.press("W")
        assert "narwhal)" not in ui.screen


@pytest.mark.parametrize(
    ("typed", "better", "worse"),
    [
        ("rulEng", "ruleEngine", "runLongEnough"),
        ("chPing", "Check.ping", "Old.touch_n_pings"),
        ("ping", "Check.ping", "ping_body"),
        ("ping", "ping_body", "Ping.created"),
    ],
)
def test_a_closer_match_comes_first(typed, better, worse):
    assert closeness(typed, better, ".") < (closeness(typed, worse, ".") or (99,))
    assert "".join(better[start:end] for start, end in letters_in(typed, better)).lower() == typed.lower()

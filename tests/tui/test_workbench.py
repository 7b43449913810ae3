"""What holds in every view."""

import json

from rich.cells import cell_len

from palace_tui.keys import ACTIONS
from palace_tui.messages import RunAction
from palace_tui.themes import theme_of


def write_own(home, name, content):
    path = home / ".palace" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def test_the_palette_help_and_footer_follow_rebound_keys(shop, home, drive):
    write_own(home, "settings.jsonc", {"keys": {"rooms": "f2", "copy": "c,f4", "cpoy": "x"}})

    @drive("password")
    async def _(ui):
        assert ui.notices == ["settings.jsonc: keys: there is no action 'cpoy'. Did you mean copy?"]
        assert "F4 copy" in ui.screen  # a letter would go to the box
        await ui.press("c", "f2")
        assert (ui.main.search.box.value, ui.main.view) == ("passwordc", ui.main.map)
        await ui.press("1", "backspace", "enter", "y")
        assert not ui.app.clipboard
        await ui.press("c")
        assert ui.app.clipboard.startswith("auth/login.py:")

        await ui.clear_notices()
        await ui.press("?", "pagedown", "pagedown")
        assert "c F4  Copy path:line" in ui.screen
        await ui.press("escape", "ctrl+p")
        await ui.type("auto-sync")
        await ui.press("enter")
        assert ui.main.view is ui.main.verify
        assert "auto-sync off" in ui.screen


def test_a_theme_is_tried_then_remembered_and_broken_files_are_reported(shop, home, drive):
    write_own(home, "themes/mine.jsonc", '{"extends": "light", "code": {"keyword": "#123456"}, /* mine */}')
    write_own(home, "themes/broken.jsonc", '{\n"colors": {"text": "plaid"}}')
    shop.write({".palace/rooms/torn.jsonc": '{"name": '})

    @drive("password")
    async def _(ui):
        assert "themes/broken.jsonc:2: colors.text must be a colour" in ui.notices[0]
        assert ".palace/rooms/torn.jsonc" in ui.notices[1]
        await ui.press("enter", "t", "down", "down", "down")
        assert theme_of(ui.app).name == "terminal"
        await ui.press("escape")
        assert theme_of(ui.app).name == "dark"

        await ui.press("t")
        await ui.type("mine")
        await ui.press("enter")
        assert "#123456" in ui.app.export_screenshot()
        assert shop.palace.settings().theme == "mine"
        await ui.press("3")
        assert "Broken files" in ui.screen


def test_the_mouse_zoom_and_resizing_keep_the_selection(shop, drive):
    @drive("password")
    async def _(ui):
        await ui.click("test_login.py")
        assert "tests/test_login.py:" in ui.screen.split("\n")[4]
        await ui.press("z")
        assert "learnings, reasons and docs" not in ui.screen
        await ui.press("escape")
        assert "learnings, reasons and docs" in ui.screen

        for size in ((80, 24), (20, 6), (200, 60)):
            await ui.pilot.resize_terminal(*size)
            await ui.settle()
            assert ui.main.view.item.path == "tests/test_login.py"
            assert ("learnings, reasons and docs" in ui.screen) == (size[0] == 200)
            assert ui.app.focused is ui.main.search.main

        await ui.click("3 Verify")
        await ui.click("A auto-sync")
        assert "auto-sync off" in ui.screen


def test_hostile_text_is_shown_as_text_and_keeps_the_layout(repo, drive):
    odd = "[/] [bold]x \x1b[2J\x1b]0;t\x07 \t日本語 \u202e"
    path = "app/[id]/[bold]\x1b[31m日本.tsx"
    repo.write({path: f"export function walrus() {{\n\treturn `{odd}`;\n}}\n// walrus {'long ' * 150}\n"})
    repo.write({".palace/rooms/odd.jsonc": {"name": "odd", "summary": odd, "entryPoints": ["app"]}})
    palace = repo.open()
    session = palace.sessions.start(odd, odd).id
    palace.sessions.log(session, odd, odd, details=odd)
    palace.learn(f"{odd}\n{'字' * 300}", anchors=[f"{path}::walrus"], session=session)
    repo.edit(path, "return", "yield")

    @drive(f"walrus {odd}", size=(80, 24))
    async def _(ui):
        assert "app/[id]/[bold]␛[31m日本.tsx" in ui.screen
        assert "[/] [bold]x ␛[2J" in ui.screen
        for key in (
            "enter",
            "y",
            "n",
            "escape",
            "2",
            "enter",
            "3",
            "4",
            "w",
            "escape",
            "a",
            "escape",
            "]",
            "]",
            "j",
            "5",
            "C",
            "B",
            "T",
        ):
            await ui.press(key)
            lines = ui.screen.split("\n")
            assert {cell_len(line) for line in lines} == {80}, key
            assert len(lines) == 24
            assert all(line.isprintable() for line in lines), key


def test_every_action_does_something_or_says_why_not_in_an_empty_repository(repo, drive):
    @drive(size=(80, 24))
    async def _(ui):
        app = ui.main
        for view in app.views[:-2]:  # the last two are reached only through code
            for action in ACTIONS:
                opens = action.id in (
                    "quit",
                    "palette",
                    "help",
                    "theme",
                    "note",
                    "create_room",
                    "scope",
                    "filter",
                    "report",
                    "range",
                )
                if (
                    action.section in (view.section, "Moving", "Through code", "On code", "On a learning")
                    and not opens
                ):
                    if app.view is not view:
                        app.show(view)
                    await app.on_run_action(RunAction(action.id))
            await ui.settle()
        assert "Select a file or a line of code first." in ui.notices
        assert "Select a learning first. Press 4 for all of them." in ui.notices
        await ui.press("q")
        assert ui.app._exit


def test_no_editor_is_started_from_a_browser(shop, drive, editor, monkeypatch):
    monkeypatch.setenv("PALACE_BROWSER", "1")

    @drive("password")
    async def _(ui):
        await ui.press("ctrl+o", "ctrl+c")
        assert (ui.notices, ui.app._exit) == ([], False)
        assert "F3 exact" in ui.screen
        assert [key for key in ("^t", "^n", "edit") if key in ui.screen] == []
        await ui.press("enter", "enter", "enter")
        assert ui.notices == ["No editor is started from a browser. Copy the path instead."]
        assert editor() is None


def test_a_reloaded_tab_keeps_its_view_its_query_and_a_draft(shop, drive, tmp_path, monkeypatch):
    monkeypatch.setenv("PALACE_BOOKMARK", str(tmp_path / "tab"))

    @drive()
    async def _(ui):
        await ui.type("log_in(")
        await ui.press("f3", "escape", "3", "n")
        await ui.type("Half writ")

    @drive()
    async def _(ui):
        assert ui.main.view is ui.main.verify
        await ui.type("ten.")
        await ui.press("enter")
        assert [one.content for one in shop.palace.recall()] == ["Half written."]
        await ui.press("1")
        assert (ui.main.search.box.value, ui.main.search.result.exact) == ("log_in(", True)

"""The parts that need no running app."""

import os
import re
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies
from rich.cells import cell_len

from docs.key_table import manual_table
from palace_core import InputError
from palace_tui.desktop.editor import editor_for
from palace_tui.keys import ACTIONS, VIEW_SECTIONS, Keymap, applies, edits_text
from palace_tui.pages.diffs import diff_lines, first_change
from palace_tui.styling.runs import fitted, overlaid, plain, runs_of, wrapped
from palace_tui.themes import load_themes
from tests.support import write_program

PARTS = strategies.lists(
    strategies.tuples(strategies.text("ab [/]\t\x1b日é(", max_size=20), strategies.just("bold"))
)


@pytest.mark.parametrize(
    ("value", "arguments", "windowed"),
    [
        ("vim", ["+7", "/a b/$x.py"], False),
        ("nano", ["+7", "/a b/$x.py"], False),
        ("emacs -nw", ["-nw", "+7", "/a b/$x.py"], False),
        ("hx", ["/a b/$x.py:7"], False),
        ("code --reuse-window", ["--reuse-window", "--goto", "/a b/$x.py:7"], True),
        ("zed", ["/a b/$x.py:7"], True),
        ("unheard-of", ["/a b/$x.py"], False),
    ],
)
def test_each_editor_gets_the_line_in_its_own_syntax(tmp_path, monkeypatch, value, arguments, windowed):
    program = write_program(tmp_path / value.split()[0], "")
    arguments = [word.replace("/", os.sep) for word in arguments]
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("EDITOR", "ed")
    monkeypatch.setenv("VISUAL", value)
    assert editor_for(Path("/a b/$x.py"), 7) == ([str(program), *arguments], windowed)


@pytest.mark.parametrize(
    ("value", "cause"), [("", "No editor"), ("nothing-here", "not found"), ("'vi", "quote")]
)
def test_an_unusable_editor_is_one_clear_error(monkeypatch, value, cause):
    monkeypatch.setenv("EDITOR", value)
    with pytest.raises(InputError, match=cause):
        editor_for(Path("/x"), 1)


@pytest.mark.parametrize("section", VIEW_SECTIONS)
def test_no_key_has_two_meanings_in_a_view(section):
    keys = [key for action in ACTIONS if applies(action, section) for key in action.keys]
    assert len(keys) == len(set(keys))


def test_while_typing_only_keys_that_edit_nothing_act():
    acting = [
        key
        for key in ("q", "1", "space", "left", "ctrl+u", "escape", "f1", "ctrl+p", "ctrl+o", "ctrl+y")
        if not edits_text(key)
    ]
    assert acting == ["escape", "f1", "ctrl+p", "ctrl+o", "ctrl+y"]


def test_a_rebound_key_is_taken_from_its_old_action_and_a_wrong_one_is_ignored():
    keymap = Keymap([("heal", "e"), ("quit", "ctlr+q"), ("zoom", "")])
    assert keymap.changes() == {"zoom": "unbound", "edit": "ctrl+o", "heal": "e"}
    assert (keymap.key("edit"), keymap.key("quit"), keymap.key("zoom")) == ("^o", "q", "")
    assert "'ctlr+q' is not a key" in keymap.problems[0]


def test_the_manual_has_the_current_keys_and_every_role_of_a_theme():
    manual = (Path(__file__).parents[2] / "docs" / "workbench.md").read_text(encoding="utf-8")
    assert manual_table() in manual, "Run docs/screenshot.py, which also writes the table."
    assert set(load_themes()[0]["dark"].roles) <= set(re.findall(r"`(\w+)`", manual))


@pytest.mark.parametrize("name", ["dark", "light", "high-contrast"])
def test_text_is_legible_in_the_built_in_themes(name):
    def luminance(color):
        parts = [
            one / 12.92 if one <= 0.04045 else ((one + 0.055) / 1.055) ** 2.4
            for one in color.triplet.normalized
        ]
        return 0.05 + 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2]

    theme = load_themes()[0][name]
    for role in theme.roles.keys() - {"background", "surface", "border", "faint"}:
        ink = theme.style(role)
        darker, lighter = sorted(map(luminance, (ink.color, ink.bgcolor)))
        assert lighter / darker >= (7 if name == "high-contrast" else 4.5), role


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "themes/x.jsonc"),
        ('{"extends": "sepia"}', "extends must be one of dark"),
        ('{"code": {"keywrod": "red"}}', "code.keywrod is not something"),
        ('{"styles": {"mark": "very red"}}', "styles.mark must be a style"),
        ('{"colors": []}', "colors must be an object"),
    ],
)
def test_a_broken_theme_is_left_out_with_its_cause(home, text, cause):
    (home / ".palace/themes").mkdir(parents=True)
    (home / ".palace/themes/x.jsonc").write_text(text)
    themes, [problem] = load_themes()
    assert list(themes) == ["dark", "high-contrast", "light", "terminal"]
    assert cause in problem


def test_a_terminal_of_256_colours_gets_the_fallback_unless_a_theme_overrides_it(home):
    (home / ".palace/themes").mkdir(parents=True)
    (home / ".palace/themes/x.jsonc").write_text('{"diff": {"added": "on green"}}')
    roles = load_themes(truecolor=False)[0]["x"].roles
    assert (str(roles["added"]), str(roles["removed"])) == ("on green", "on color(52)")
    assert load_themes()[0]["x"].roles["removed"].bgcolor.triplet


def test_a_diff_is_numbered_as_its_files_are_and_picks_out_the_changed_words():
    diff = "@@ -9,3 +19,3 @@\n     a = 1\n-    b = old(2)\n+    b = new(2)\n     c = 3\n"
    lines = diff_lines(diff, "x.py")
    shown = [plain([*line.gutter, *line.text]) for line in lines]
    assert shown == [" 19   a = 1", " 10 - b = old(2)", " 20 + b = new(2)", " 21   c = 3"]
    assert [text for line in lines for text, style in line.text if "Word" in style] == ["old", "new"]
    assert first_change(diff) == 20


@settings(max_examples=60)
@given(PARTS, strategies.integers(2, 30), strategies.booleans())
def test_runs_fit_any_width_and_wrapping_loses_no_letter(parts, width, code):
    runs = runs_of(parts)
    assert plain(runs).isprintable()
    assert cell_len(plain(fitted(runs, width))) == width
    assert plain(overlaid(runs, [(1, 3), (2, 4), (9, 99)], "mark")) == plain(runs)
    lines = [plain(line) for line in wrapped(runs, width, code=code)]
    assert max(map(cell_len, lines)) <= width
    assert "".join(lines).replace(" ", "") == plain(runs).replace(" ", "")

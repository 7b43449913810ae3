import json

import pytest
from hypothesis import given, strategies as st

from palace_core import ConfigError, jsonc

CONFIG = ".palace/palace.jsonc"
GUARDED = '{\n  // why\n  "guardrails": {\n    "doNotTouchGlobs": ["billing/**"]\n  }\n}\n'

SAVED = {
    "plain": GUARDED.encode(),
    "bom": GUARDED.encode("utf-8-sig"),
    "utf-16": GUARDED.encode("utf-16"),
    "utf-16 without a mark": GUARDED.encode("utf-16-le"),
    "crlf": GUARDED.replace("\n", "\r\n").encode(),
    "cr": GUARDED.replace("\n", "\r").encode(),
    "trailing commas": GUARDED.replace('"]', '",],').encode(),
    "block comment": GUARDED.replace("// why", '/* it\'s "why" */').encode(),
    "json5": b"{guardrails: {doNotTouchGlobs: ['billing/**']}}",
    "backslashes": GUARDED.replace("billing/", "billing\\\\").encode(),
    "unescaped backslash": GUARDED.replace("billing/", "billing\\").encode(),
    "dot slash": GUARDED.replace("billing/", "./billing/").encode(),
    "bare folder": GUARDED.replace("billing/**", "billing/").encode(),
    "one string": GUARDED.replace('["billing/**"]', '"billing/**"').encode(),
    "unknown keys": GUARDED.replace("// why", '"future": [1],').encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_config_means_the_same_however_it_was_saved(shop, form):
    palace = shop.write({CONFIG: SAVED[form]}).open()
    assert [file.path for file in palace.skipped()] == [
        f"billing/{n}.py" for n in ("__init__", "charge", "refund")
    ]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('{\n "a": 1\n "b": 2\n}', 3, "expecting ','"),
        ('{\n // note\n "a": [1,\n', 4, "ends too early"),
        ("{\n “a”: 1}", 2, "curly quote"),
        ('{\n<<<<<<< HEAD\n "a": 1\n=======\n>>>>>>> x\n}', 2, "merge-conflict"),
        ('{\n "guardrails": {\n  "doNotTouchGlobs": 3}}', 3, "must be a list"),
        ('{\n "guardrails": []}', 2, "must be an object"),
        ("[]", 1, "one object"),
        ('{"a":' * 5000 + "1" + "}" * 5000, None, "nested too deeply"),
        ("{a:" * 5000, None, "nested too deeply"),
        (" " * 1_000_001, None, "larger than"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_config_names_file_line_and_cause_and_nothing_is_indexed(shop, text, line, cause):
    palace = shop.write({CONFIG: text}).open()
    with pytest.raises(ConfigError, match=cause) as caught:
        palace.scan()
    assert (caught.value.path, caught.value.line) == (CONFIG, line)
    assert palace.revision() == 0
    assert [(problem.path, problem.line) for problem in palace.lint()] == [(CONFIG, line)]


def test_guardrails_apply_to_the_next_query_in_both_directions(shop):
    palace = shop.open()
    assert palace.search("charge_card").hits
    shop.write({CONFIG: GUARDED})
    assert not palace.search("charge_card", exact=True).hits
    assert "doNotTouchGlobs (billing/**)" in palace.why("billing/charge.py").reason
    shop.write({CONFIG: None})
    assert palace.search("charge_card").hits[0].path == "billing/charge.py"


def test_read_only_files_are_found_and_marked(shop):
    shop.write({CONFIG: {"guardrails": {"readOnlyGlobs": ["billing/charge.py"]}}})
    hits = shop.open().search("charge").hits
    assert {hit.path for hit in hits if hit.read_only} == {"billing/charge.py"}


def test_flags_beat_the_project_which_beats_the_user_who_beats_defaults(shop, home):
    palace = shop.open()
    assert palace.settings().limit == 10
    (home / ".palace").mkdir()
    (home / ".palace/settings.jsonc").write_text('{"search": {"limit": 3}, "autoSync": false}')
    assert len(palace.search("token charge").hits) == 3
    shop.write({CONFIG: {"search": {"limit": 2}, "vscode": {"autoSyncDelay": 900}}})
    assert len(palace.search("token charge").hits) == 2
    assert len(palace.search("token charge", limit=1).hits) == 1
    assert (palace.settings().auto_sync, palace.settings().auto_sync_delay) == (False, 900)


def test_broken_settings_are_a_warning(shop, tmp_path, monkeypatch):
    monkeypatch.setenv("PALACE_HOME", str(tmp_path))
    (tmp_path / "settings.jsonc").write_text('{\n"autoSync": "yes"}')
    result = shop.open().search("token")
    assert result.hits
    assert result.warnings == (f"{tmp_path / 'settings.jsonc'}:2: autoSync must be true or false",)


def test_remembering_a_theme_keeps_comments(shop, home):
    (home / ".palace").mkdir()
    (home / ".palace/settings.jsonc").write_text('{\n  // mine\n  "theme": "dark"\n}\n')
    shop.open().remember_theme("light")
    assert (home / ".palace/settings.jsonc").read_text() == '{\n  // mine\n  "theme": "light"\n}\n'


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(alphabet="a/*\"\\,]}' 😀\n"),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(alphabet="k/*", max_size=3), inner, max_size=3)
    ),
    max_leaves=8,
)


@given(VALUES)
def test_comments_and_trailing_commas_never_change_a_value(value):
    assert jsonc.parse(f'/* a */ {{ // b\n "key": {json.dumps(value)}, }}', "f") == {"key": value}


@given(st.text(alphabet="{}[]\",:/*\\' \nau0d81-", max_size=30))
def test_any_text_gives_an_object_or_a_config_error(text):
    try:
        assert isinstance(jsonc.parse(text, "f"), dict)
    except ConfigError as error:
        assert error.path == "f"

import json
import re

import json5
import pytest
from hypothesis import assume, given, settings, strategies as st

from palace_core.jsonc.editing import append_item, is_empty, remove, set_value
from palace_core.jsonc.spans import locate


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{}", '{\n  "new": [\n    1\n  ]\n}'),
        ("{ }", '{ "new": [1] }'),
        ('{"a": 1}', '{"a": 1, "new": [1]}'),
        ("{ a: 1, }", '{ a: 1, "new": [1], }'),
        ('{\n\t"a": 1 // why\n}\n', '{\n\t"a": 1, // why\n\t"new": [\n\t\t1\n\t]\n}\n'),
        ('{\r\n "a": 1,\r\n}', '{\r\n "a": 1,\r\n "new": [\r\n  1\r\n ],\r\n}'),
        ("{\n  // later\n}", '{\n  // later\n  "new": [\n    1\n  ]\n}'),
        ('{\n  "a": 1\n  // "b": 2\n}', '{\n  "a": 1,\n  "new": [\n    1\n  ]\n  // "b": 2\n}'),
        ('\ufeff{"a": "// }"}', '\ufeff{"a": "// }", "new": [1]}'),
    ],
)
def test_a_new_member_is_laid_out_like_its_neighbours_and_leaves_no_trace(before, after):
    assert set_value(before, ["new"], [1]) == after
    assert append_item(before, ["new"], 1) == after
    assert remove(after, ["new"]) == before


@pytest.mark.parametrize("text", ["", "\ufeff", "  \n", "// nothing yet", "/* nothing yet */\r\n"])
def test_empty_text_is_an_empty_object(text):
    edited = set_value(text, ["a", "b"], "é")
    assert edited.startswith(text)
    assert json5.loads(edited) == {"a": {"b": "é"}}
    assert remove(text, ["a"]) == text


def test_replacing_keeps_the_comments_around_and_a_one_line_array_on_its_line():
    text = '{\n  theme: /* a */ "dark", // b\n  globs: ["x"],\n}'
    text = set_value(set_value(text, ["theme"], "light"), ["globs"], ["x", "y"])
    assert text == '{\n  theme: /* a */ "light", // b\n  globs: ["x", "y"],\n}'


@pytest.mark.parametrize(
    ("before", "place", "after"),
    [
        ("[1, 2, 3]", 0, "[2, 3]"),
        ("[1, 2, 3]", 1, "[1, 3]"),
        ("[1, 2, 3]", -1, "[1, 2]"),
        ("[1, 2, 3]", 3, "[1, 2, 3]"),
        ("[\n  1,\n  2\n]", 0, "[\n  2\n]"),
        ("[\n  1, // one\n  2\n]", 0, "[\n  // one\n  2\n]"),
        ("[\n  1, // one\n  2]", 1, "[\n  1 // one\n  ]"),
    ],
)
def test_removing_an_item(before, place, after):
    assert remove(before, [place]) == after


def test_the_last_of_a_doubled_key_is_set_and_all_are_removed():
    text = "{a: 1, b: 2, '\\u0061': 3}"
    assert set_value(text, ["a"], 4) == "{a: 1, b: 2, '\\u0061': 4}"
    assert remove(text, ["a"]) == "{b: 2}"


def test_a_comment_makes_a_container_worth_keeping():
    text = "{a: [ ], b: {/* keep */}, c: [0], d: ''}"
    assert [key for key in "abcde" if is_empty(text, [key])] == ["a"]


@pytest.mark.parametrize(
    "text",
    [
        "{",
        "{a}",
        "{a:}",
        "{a: 1 b: 2}",
        "{a: 1,,}",
        "{,}",
        "{a: tru}",
        '{"a: 1}',
        "{} /*",
        "{}}",
        "[}",
        "{1: 2}",
    ],
)
def test_broken_text_is_refused_with_its_line(text):
    for edit in (lambda: set_value("\n" + text, ["a"], 1), lambda: remove("\n" + text, ["a"])):
        with pytest.raises(ValueError, match=r"^line 2: "):
            edit()


@pytest.mark.parametrize(
    ("edit", "keys", "cause"),
    [
        (set_value, ["a", "b"], "a is not an object"),
        (set_value, ["list", 0], "list has no item 0"),
        (set_value, ["absent", 0, "b"], "absent has no item 0"),
        (append_item, ["a"], "a is not an array"),
    ],
)
def test_a_path_through_the_wrong_kind_of_value_is_refused(edit, keys, cause):
    with pytest.raises(ValueError, match=cause):
        edit("{a: 1, list: []}", keys, 0)


def test_deep_nesting_needs_no_recursion():
    text = '{"deep": ' + "[" * 50_000 + "]" * 50_000 + "}"
    assert remove(set_value(text, ["a"], 1), ["a"]) == text
    with pytest.raises(ValueError, match="expected a value"):
        remove("[" * 50_000, [0])


GAPS = st.sampled_from(
    ["", "", " ", "\n", "\n  ", " \r\n\t", "\n\n", "/*c*/", " /*c,\n}*/ ", " //c]\n", "//c \r\n "]
)
SCALARS = st.sampled_from(["1", "-.5e3", "0xFF", "null", '"a, b"', "'it\\'s'", '"// ]"', '"a\\\nb"'])
KEYS = ["a", "$b", '"c d"', "'e'", '"\\u00e9"']
VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=3,
)


@st.composite
def containers(draw, depth=2):
    keys = draw(st.lists(st.sampled_from(KEYS), unique=True, max_size=3))
    is_object = draw(st.booleans())
    entries = [
        draw(GAPS)
        + (f"{key}{draw(GAPS)}:{draw(GAPS)}" if is_object else "")
        + draw(SCALARS | containers(depth - 1) if depth else SCALARS)
        + draw(GAPS)
        for key in keys
    ]
    inside = ",".join(entries) + ("," if entries and draw(st.booleans()) else "") + draw(GAPS)
    return f"{{{inside}}}" if is_object else f"[{inside}]"


def places(container):
    return list(container) if isinstance(container, dict) else list(range(len(container)))


def pick_container(data, document):
    keys = []
    while data.draw(st.booleans()):
        if inner := [key for key in places(document) if isinstance(document[key], dict | list)]:
            keys.append(data.draw(st.sampled_from(inner)))
            document = document[keys[-1]]
    return keys, document


def closed_up(text):
    return re.sub(r"(?<=[\[{])\r?\n[ \t]*(?=[]}])", "", text)


@settings(max_examples=60)
@given(containers(), VALUES, st.data())
def test_an_addition_reads_back_and_its_removal_restores_the_text(text, value, data):
    document = json5.loads(text)
    keys, container = pick_container(data, document)
    if isinstance(container, dict):
        edited, container["new"], place = set_value(text, [*keys, "new"], value), value, "new"
    else:
        edited, place = append_item(text, keys, value), -1
        container.append(value)
    assert json5.loads(edited) == document
    assert remove(edited, [*keys, place]) == text or closed_up(remove(edited, [*keys, place])) == closed_up(
        text
    )


@settings(max_examples=60)
@given(containers(), VALUES, st.data())
def test_any_value_can_be_replaced_or_removed(text, value, data):
    document = json5.loads(text)
    keys, container = pick_container(data, document)
    assume(container)
    place = data.draw(st.sampled_from(places(container)))
    was_scalar_item = isinstance(place, int) and not isinstance(container[place], dict | list)
    container[place] = value
    assert json5.loads(set_value(text, [*keys, place], value)) == document
    del container[place]
    removed = remove(text, [*keys, place])
    assert json5.loads(removed) == document
    if was_scalar_item:
        assert re.findall("/[/*]c", removed) == re.findall("/[/*]c", text)


@given(st.dictionaries(st.text(max_size=2), VALUES, max_size=3), VALUES, st.sampled_from([2, 4, "\t"]))
def test_strict_json_stays_as_its_own_formatter_would_write_it(document, value, indent):
    def formatted(content):
        return json.dumps(content, indent=indent, ensure_ascii=False)

    assume(document and formatted(value).isascii())
    assert set_value(formatted(document), ["new", "key"], value) == formatted(
        document | {"new": {"key": value}}
    )


@settings(max_examples=80)
@given(containers(depth=1), st.data())
def test_damaged_text_is_judged_as_json5_judges_it(text, data):
    def accepts(read):
        try:
            return read(text) is not None
        except ValueError:
            return False

    at = data.draw(st.integers(0, len(text) - 1))
    text = text[:at] + data.draw(st.sampled_from(["", *"{}[],:'\"/*\\x1 \n"])) + text[at + 1 :]
    assert accepts(locate) == accepts(json5.loads)

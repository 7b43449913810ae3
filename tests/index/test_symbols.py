from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

from palace_core.syntax.definitions import KINDS, extract
from palace_core.syntax.languages import PARSED

SAMPLES = Path(__file__).parent / "samples"
SAMPLED = sorted(PARSED - {"tsx"})


def sample(language):
    return (SAMPLES / f"{language}.txt").read_text(encoding="utf-8")


def describe(symbol):
    """One line of a `.outline` file: `[lead>]start-end kind[?] [parent/]name | signature`."""
    lead = f"{symbol.lead}>" if symbol.lead != symbol.line_start else ""
    parent = f"{symbol.parent}/" if symbol.parent else ""
    kind = symbol.kind + "?" * symbol.declaration
    return f"{lead}{symbol.line_start}-{symbol.line_end} {kind} {parent}{symbol.name} | {symbol.signature}"


def names(language, text):
    return [f"{s.parent}.{s.name}" if s.parent else s.name for s in extract(language, text)]


@pytest.mark.parametrize("language", SAMPLED)
def test_the_outline_of_a_sample(language):
    expected = (SAMPLES / f"{language}.outline").read_text(encoding="utf-8").splitlines()
    assert [describe(symbol) for symbol in extract(language, sample(language))] == expected


def test_tsx_has_the_symbols_of_typescript_and_reads_markup():
    assert extract("tsx", sample("typescript")) == extract("typescript", sample("typescript"))
    (button,) = extract("tsx", "export const Button = (p: Props) => (\n  <b>{p.label}</b>\n);\n")
    assert describe(button) == "1-3 function Button | export const Button = (p: Props) =>"


def test_other_languages_have_no_symbols():
    assert extract("css", "def f(): pass") == []


@pytest.mark.parametrize("language", sorted(PARSED))
def test_an_empty_file_has_no_symbols(language):
    assert extract(language, "") == []


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(SAMPLED),
    st.integers(0, 1200),
    st.integers(0, 200),
    st.text("{}()\"'#/*<\n é\0", max_size=4),
)
def test_damaged_code_gives_well_formed_symbols(language, start, length, noise):
    text = sample(language)
    start %= len(text)
    text = text[:start] + noise + text[start + length :]
    for symbol in extract(language, text):
        assert symbol.kind in KINDS
        assert symbol.name
        assert "\n" not in symbol.name + symbol.signature + (symbol.parent or "")
        assert len(symbol.signature) <= 200
        assert 1 <= symbol.lead <= symbol.line_start <= symbol.line_end <= text.count("\n") + 1


def test_lines_end_only_at_line_feeds():
    text = "x = 'é\u2028\x0c\x85'\n\x0c\ndef größe(): pass\n"
    assert describe(extract("python", text)[-1]) == "3-3 function größe | def größe()"


def test_long_signatures_are_cut():
    function, constant = extract("python", f"def f({'a, ' * 500}): pass\nTABLE = [{'1, ' * 500}]")
    assert (len(function.signature), len(constant.signature)) == (200, 80)
    assert function.signature.endswith("…")


def test_deep_nesting_needs_no_recursion():
    symbols = extract("javascript", "function f() {\n" * 1500 + "}\n" * 1500)
    assert len(symbols) == 1500
    assert symbols[2].parent == "f.f"
    (innermost,) = extract("cpp", "namespace a {\n" * 1500 + "int f();\n" + "}\n" * 1500)
    assert innermost.name == "f"


def test_python_definitions_are_found_in_any_block():
    text = """
def outer():
    try:
        for x in y:
            with z:
                class Local:
                    def method(self): pass
    except E:
        hidden = 1
        def fallback(): pass
"""
    assert names("python", text) == ["outer", "outer.Local", "outer.Local.method", "outer.fallback"]


def test_an_error_costs_only_the_definition_it_is_in():
    text = "function a() {\n  x = (((;\n  if (y) {\n}\n\nfunction b() {\n}\n\nclass C {\n  d() {}\n}\n"
    assert names("typescript", text)[-3:] == ["b", "C", "C.d"]


def test_a_comment_after_code_is_no_lead():
    text = "int a; /* about\n a */\nint b;\n// about c\n\nint c;\n"
    assert [(s.lead, s.line_start) for s in extract("c", text)] == [(1, 1), (3, 3), (6, 6)]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("go", "// Runs.\n//go:noinline\nfunc run() {\n}"),
        ("kotlin", '// Runs.\n@Suppress("A")\npublic fun run(): A =\n    b()'),
        ("rust", "// Runs.\n#[inline]\n// Really.\nfn run() {}"),
        ("cpp", "// Runs.\ntemplate <class T>\nrequires A<T>\nvoid run() {}"),
    ],
)
def test_what_modifies_a_definition_belongs_to_it(language, text):
    (symbol,) = extract(language, text)
    assert (symbol.lead, symbol.line_start, symbol.line_end) == (1, 2, 4)


@pytest.mark.parametrize(
    "body",
    [
        "    if one:\n        return [\n            1,\n        ]\n\n    return 2\n",
        '    """Says.\n\n    More.\n    """\n    return 1\n',
        "    call(\n1, key=2\n)\n",
        "    one = 1 + \\\n2\n",
        '    text = """\ndef not_one():\n    pass\n"""\n',
        "    one = 1\n# at the margin\n    return one\n",
        "    if one:\n        two = 2\n  \n        three = 3\n",
        "    return 1\n    # trailing\n",
        "    def inner():\n        return 1\n    class Local:\n        def own(self):\n            two\n",
        "\tif one:\n\t\treturn 1\n",
    ],
)
@pytest.mark.parametrize("head", ["def first():\n", "async def first(\n    one,  # note:\n) -> int:\n"])
def test_leaving_out_python_bodies_changes_no_symbol(monkeypatch, head, body):
    text = f'\n{head}{body}SAMPLE = """\ndef quoted():\n    return 1\n"""\ndef last():\n    return 3'
    found = extract("python", text)
    monkeypatch.setattr("palace_core.languages.python.definitions.without_bodies", lambda source: source)
    assert found == extract("python", text)
    assert [symbol.name for symbol in found if not symbol.parent] == ["first", "SAMPLE", "last"]


def test_a_const_field_makes_no_constant_of_a_c_struct():
    text = "static struct entry {\n    const char *name;\n} table[4];\n"
    text += "struct outer { struct inner { int n; } one; };\n"
    found = {symbol.name: symbol.kind for symbol in extract("c", text) if symbol.kind != "field"}
    assert found == {"entry": "struct", "inner": "struct", "outer": "struct", "table": "variable"}


def test_c_parameters_are_in_the_signature_and_sizeof_is_no_function():
    text = "static_assert(sizeof(unsigned long) >= 4);\nint run(struct loop *loop,\n        int mode) {\n}\n"
    [run] = extract("c", text)
    assert (run.signature, run.line_start, run.line_end) == ("int run(struct loop *loop, int mode)", 2, 4)

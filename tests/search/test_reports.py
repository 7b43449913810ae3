"""Long queries: bug reports and tracebacks, and the places that they point at."""

from itertools import product

import pytest
from hypothesis import given, strategies as st

from palace_core.search.report import read_report
from tests.support import Repo

FORM = """### Describe the bug
{}
### Steps to reproduce
<!-- Please give a clear and concise description -->
- [x] I have searched the existing issues
### Environment
Firefox on Ubuntu, behind a gateway
"""
FILLER = "".join(f"def step_{n}(parcel):\n" + f"    parcel.move({n})\n" * 20 + "\n\n" for n in range(60))
WEIGH = "def weigh(parcel):\n    tare = parcel.box\n    return parcel.gross / tare\n"
FILES = {
    ".github/ISSUE_TEMPLATE/bug_report.md": FORM.format("What happened, and what did you expect?"),
    "post/parcels.py": FILLER + WEIGH + "\n\n" + FILLER.replace("step", "stage"),
    "post/labels.py": 'def print_label(to):\n    raise ValueError(f"No postcode is known for {to}")\n',
    "post/gateway.py": "def gateway():\n    return 'Firefox on Ubuntu'\n",
    "post/main.py": "def run():\n    start()\n    weigh(parcel)\n",
    "web/net.ts": "export function send() {\n  open()\n  write()\n}\n",
    "app/net.ts": "export function net() {\n  return 'web net ts'\n}\n",
    "src/Till.java": "class Till {\n  void ring() {\n    total();\n  }\n}\n",
}
WEIGH_LINE = FILLER.count("\n") + 1
CHATTER = " ".join("remark" + "".join(letters) for letters in product("bcdfghjkmpqv", repeat=3))


@pytest.fixture(scope="module")
def palace(tmp_path_factory):
    with Repo(tmp_path_factory.mktemp("reports"), git=False).write(FILES) as repo:
        opened = repo.open()
        opened.scan()
        yield opened


def first(palace, query):
    hit = palace.search(query, refresh=False).hits[0]
    return hit.path, hit.line


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_report_that_follows_the_form_finds_the_code_and_its_function(palace, newline):
    text = "It crashes on empty boxes\n" + FORM.format("When I weigh a parcel whose tare is zero, it fails.")
    result = palace.search(text.replace("\n", newline))
    assert (result.hits[0].path, result.hits[0].symbol) == ("post/parcels.py", "weigh")
    assert "post/gateway.py" not in [hit.path for hit in result.hits]
    assert not result.weak


@pytest.mark.parametrize("newline", ["\n", " "])
def test_the_end_of_a_very_long_report_counts(palace, newline):
    assert len(CHATTER) > 10_000
    assert (
        first(palace, newline.join(["Something broke", CHATTER, "The postcode was not known."]))[0]
        == "post/labels.py"
    )


def test_a_quoted_error_leads_to_the_line_that_raises_it(palace):
    text = "Cannot send\nI tried again today, and got:\n```\nValueError: No postcode is known for Ely\n```"
    assert first(palace, text) == ("post/labels.py", 2)


@pytest.mark.parametrize(
    ("query", "place"),
    [
        ("web/net.ts:3", ("web/net.ts", 3)),
        ("./web/net.ts:3:7", ("web/net.ts", 3)),
        ("C:\\work\\shop\\web\\net.ts(3,7): error TS2304", ("web/net.ts", 3)),
        ("https://example.org/shop/blob/main/web/net.ts#L3", ("web/net.ts", 3)),
        ("    at send (/srv/shop/web/net.ts:3:7)", ("web/net.ts", 3)),
        ("\tat shop.Till.ring(Till.java:3)", ("src/Till.java", 3)),
        ('File "/srv/post/main.py", line 3, in run', ("post/main.py", 3)),
        (
            'File "/srv/post/parcels.py", line 2, in weigh',
            ("post/parcels.py", WEIGH_LINE),
        ),  # an older version
        ("web/net.ts:999", ("web/net.ts", 1)),
    ],
)
def test_a_place_as_tools_print_it_is_the_answer(palace, query, place):
    assert first(palace, query) == place
    assert not palace.search(query).weak


def test_a_bare_traceback_leads_to_its_innermost_frame_in_the_project(palace):
    python = f"""Traceback (most recent call last):
  File "/srv/post/main.py", line 3, in run
    weigh(parcel)
  File "/srv/post/parcels.py", line {WEIGH_LINE + 2}, in weigh
    return parcel.gross / tare
  File "/usr/lib/python3.12/site-packages/other/labels.py", line 1, in divide
ZeroDivisionError: division by zero"""
    assert first(palace, python) == ("post/parcels.py", WEIGH_LINE + 2)
    node = "Error: closed\n    at send (/srv/web/net.ts:3:3)\n    at net (/srv/app/net.ts:2:3)"
    assert first(palace, node) == ("web/net.ts", 3)


@pytest.mark.parametrize("budget", [400, 4000])
def test_a_pack_for_a_report_shows_the_function_to_change(palace, budget):
    text = "Division by zero\n" + FORM.format("A parcel in a box with no tare cannot be weighed.")
    pack = palace.context(text, budget=budget)
    assert WEIGH.strip() in pack.passages[0].text
    assert pack.tokens <= budget
    lines = [(one.path, n) for one in pack.passages for n in range(one.line_start, one.line_end + 1)]
    assert len(lines) == len(set(lines))


def test_a_list_of_packages_is_not_read():
    report = read_report("It hangs\nOn exit.\n```\nattrs==19.3.0\npytest   7.4.0\nclose(pool)\n```")
    assert (report.title, report.prose.strip(), report.code) == ("It hangs", "On exit.", "close(pool)")


def test_the_reporters_own_headings_sentences_and_errors_are_kept():
    said = "It has done this ever since we moved the depot to another town."
    report = read_report(
        f"## Labels come out blank\n**Version**\nthe latest\n{said}\nError: refused by 10.0.0.1"
    )
    assert report.title == "## Labels come out blank"
    assert report.prose.split("\n")[1:] == [said, "Error: refused by 10.0.0.1"]


PIECES = [
    "```",
    "\n",
    "### OS",
    "<!--",
    "web/net.ts:0",
    "a.py:9" * 3,
    "parcel",
    "\0",
    "\ud800",
    "用",
    "'",
    " - ",
    "/.",
]


@given(st.lists(st.sampled_from(PIECES), min_size=6, max_size=50))
def test_no_report_is_an_error(palace, pieces):
    for hit in palace.search(" ".join(pieces), refresh=False).hits:
        assert hit.line_start <= hit.line <= hit.line_end

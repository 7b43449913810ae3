"""The uses of definitions, in each language and framework.

A case in `cases/` is a name, the locations to look up, and a folder of files. A line marked USE is a resolved
use of the first location, one marked MAYBE is a likely use, and no other line is any use. USE2 and MAYBE2 are
for the second location, and so on. Cases share one repository, so their global names must differ, but for
those whose names end in `_alone`.
"""

import re
from pathlib import Path

import pytest

from palace_core.syntax.languages import CODE
from palace_core.syntax.references.facts import Facts
from palace_core.syntax.referencing import packed_facts, scoping_of
from tests.support import Repo

CASES_FOLDER = Path(__file__).with_name("cases")


def read_cases():
    for path in sorted(CASES_FOLDER.glob("*.txt")):
        for case in f"\n{path.read_text(encoding='utf-8')}".split("\n=== ")[1:]:
            title, *files = case.split("\n--- ")
            name, *locations = title.split()
            texts = dict(file.split("\n", 1) for file in files)
            yield name, (locations, {path: text.rstrip() + "\n" for path, text in texts.items()})


CASES = dict(read_cases())
LOOKUPS = [
    (name, number) for name, (locations, _) in CASES.items() for number in range(1, len(locations) + 1)
]


def marked(folder, files, number):
    return {
        (f"{folder}/{path}", line_number): "resolved" if word == "USE" else "likely"
        for path, text in files.items()
        for line_number, line in enumerate(text.split("\n"), 1)
        for word, of in re.findall(r"\b(USE|MAYBE)(\d*)\b", line)
        if int(of or 1) == number
    }


@pytest.fixture(scope="module")
def palace(tmp_path_factory):
    """All the cases side by side, so that one parser process serves them."""
    with Repo(tmp_path_factory.mktemp("cases"), git=False) as repo:
        for name, (_, files) in CASES.items():
            if not name.endswith("_alone"):
                repo.write({f"{name}/{path}": text for path, text in files.items()})
        yield repo.open()


@pytest.mark.parametrize(("name", "number"), LOOKUPS)
def test_the_marked_lines_are_the_uses(palace, request, name, number):
    locations, files = CASES[name]
    if name.endswith("_alone"):
        repo = request.getfixturevalue("repo")
        repo.write({f"{name}/{path}": text for path, text in files.items()})
        palace = repo.open()
    report = palace.symbol(f"{name}/{locations[number - 1]}", reasons=False)
    found = {(use.path, use.line): use.certainty for use in report.uses + report.test_uses}
    assert found == marked(name, files, number)


@pytest.mark.parametrize("language", sorted(one for one in CODE if scoping_of(one).queries))
def test_every_languages_query_compiles_and_takes_broken_text(language):
    assert Facts(packed_facts(language, "é(( {{ 'a\n class def fn }")).scopes.all()


def test_a_method_lists_what_it_overrides_and_what_overrides_it(palace):
    [disc] = palace.symbol("python_dispatch/shapes.py::Shape.area").implementations
    [shape] = palace.symbol("python_dispatch/shapes.py::Disc.area").overrides
    assert (disc.symbol, disc.line, shape.symbol, shape.line) == ("Disc.area", 4, "Shape.area", 2)
    subtypes = palace.symbol("python_dispatch/shapes.py::Shape").implementations
    assert [use.symbol for use in subtypes] == ["Disc", "Square"]


def test_a_go_type_implements_an_interface_by_having_its_methods(palace):
    assert [use.symbol for use in palace.symbol("go/store/store.go::Saver").implementations] == ["Store"]


def test_calls_point_at_definitions_and_leave_out_locals(palace):
    calls = palace.symbol("python_alias/shop.py::total").calls
    assert [(use.path, use.line, use.symbol, use.certainty) for use in calls] == [
        ("python_alias/tax.py", 1, "compute_levy", "resolved")
    ]


def test_a_position_leads_to_its_declaration(palace):
    def at(line, column):
        found = palace.definitions_at("python_alias/shop.py", line, column)
        return [(use.path.rpartition("/")[2], use.line, use.column) for use in found]

    assert at(7, 13) == at(1, 34) == [("tax.py", 1, 5)]
    assert at(5, 6) == [("shop.py", 4, 14)]
    assert at(3, 1) == at(99, 1) == []


def test_the_uses_are_the_same_once_every_file_is_linked(palace, request):
    assert not palace.scan(graph=True).unparsed
    for name, number in LOOKUPS:
        if not name.endswith("_alone"):
            test_the_marked_lines_are_the_uses(palace, request, name, number)


def test_symbols_are_found_by_some_of_their_letters(palace):
    assert palace.symbols("cmplevy")[0].name == "compute_levy"
    assert len(palace.symbols(limit=3)) == 3
    assert palace.symbols("zzzz%") == ()

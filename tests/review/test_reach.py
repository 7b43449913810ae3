"""The callers and tests that a review finds, however the change reaches them."""

import pytest

from tests.support import Repo

FILES = {
    "tax.py": "def levy(amount):\n    rate = 7\n    share = amount * rate\n    return share / 100\n\n\n"
    "def rebate(amount):\n    return amount\n",
    "bill.py": "from tax import levy, rebate\n\n\ndef total():\n    return levy(1) - rebate(1)\n",
    "tests/test_sums.py": "from bill import total\n\n\ndef test_total():\n    assert total()\n",
    "db.py": "def wipe():\n    pass\n",
    "tests/db/conftest.py": "import pytest\nfrom db import wipe\n\n\n"
    "@pytest.fixture(autouse=True)\ndef clean():\n    wipe()\n",
    "tests/db/test_any.py": "def test_any():\n    pass\n",
    "tests/test_reset.py": "from db import wipe\n\n\ndef test_reset():\n    wipe()\n",
    "web/rates.json": '{"euro": 1}\n',
    "web/round.js": "export function round(n) { return n }\n",
    "web/floor.js": "export function round(n) { return 0 }\n",
    "web/money.js": 'import rates from "./rates.json"\nimport { round } from "./round.js"\n'
    "export function convert(n) { return round(n * rates.euro) }\n",
    "web/prices.test.js": 'import { convert } from "./money.js"\ntest("converts", () => { convert(1) })\n',
    "club/Member.java": "package club;\nimport lombok.*;\n@Data class Member {\n  private String nick;\n}\n",
    "club/Desk.java": "package club;\nclass Desk {\n  void run(Member member) { member.getNick(); }\n}\n",
}


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    with Repo(tmp_path_factory.mktemp("reach")) as repo:
        repo.git("config", "user.name", "test")
        repo.git("config", "user.email", "test@example.invalid")
        yield repo.write(FILES).commit(), repo.open()


@pytest.fixture
def review_of(opened):
    """Returns a function that reviews one edit of a file or, given only a path, its deletion."""
    repo, palace = opened

    def review(path, *edits):
        if not edits:
            repo.write({path: None})
        for old, new in edits:
            repo.edit(path, old, new)
        return palace.review("HEAD")

    yield review
    repo.write(FILES)


def callers(review):
    return {(caller.symbol, caller.of) for caller in review.callers}


@pytest.mark.parametrize("edits", [(), [("def levy", "def duty")]], ids=["deleted", "renamed"])
def test_a_name_that_is_gone_leads_to_the_tests_of_its_callers(review_of, edits):
    review = review_of("tax.py", *edits)
    assert "total" in {caller.symbol for caller in review.callers}
    assert [test.path for test in review.tests] == ["tests/test_sums.py"]


def test_a_function_that_is_no_longer_exported_has_its_importer_as_a_caller(review_of):
    assert ("convert", "web/round.js::round") in callers(review_of("web/round.js", ("export ", "")))


def test_a_caller_of_two_changed_symbols_is_listed_under_both(review_of):
    review = review_of("tax.py", ("rate = 7", "rate = 8"), ("return amount\n", "return 0\n"))
    assert callers(review) == {("total", "tax.py::levy"), ("total", "tax.py::rebate")}
    assert [symbol.callers for symbol in review.symbols] == [1, 1]


@pytest.mark.parametrize(
    ("path", "edit"), [("web/rates.json", ("1", "2")), ("web/money.js", ("./round.js", "./floor.js"))]
)
def test_changed_data_or_imports_lead_to_the_importers_tests(review_of, path, edit):
    assert [test.path for test in review_of(path, edit).tests] == ["web/prices.test.js"]


def test_a_renamed_field_leaves_behind_the_calls_of_its_generated_getter(review_of):
    review = review_of("club/Member.java", ("nick", "alias"))
    assert "Desk.run" in {caller.symbol for caller in review.callers}


def test_the_tests_in_the_scope_of_an_automatic_fixture_come_last(opened):
    tests = opened[1].impact("wipe").tests
    assert [test.path for test in tests] == ["tests/test_reset.py", "tests/db/test_any.py"]


def test_a_function_that_is_renamed_and_edited_is_renamed_for_its_learning_too(opened, review_of):
    learning = opened[1].learn("The rate is in per cent", anchors=["tax.py::levy"])
    review = review_of("tax.py", ("def levy", "def duty"), ("rate = 7", "rate = 8"))
    assert [(symbol.change, symbol.name) for symbol in review.symbols] == [("renamed", "duty")]
    [doubted] = review.learnings
    assert (doubted.id, doubted.verdict) == (learning.id, "drifted")


def test_a_removed_default_export_leaves_behind_only_the_importers_of_its_file(repo):
    files = {
        "page.js": "export default function () {\n  return 1;\n}\n",
        "app.js": 'import page from "./page";\npage();\n',
        "config.js": 'import data from "./data.json";\nexport default function () {}\n',
        "data.json": "{}",
    }
    palace = repo.write(files).commit().open()
    for text in ("export const other = 1;\n", None):
        repo.write({"page.js": text})
        assert {caller.path for caller in palace.review("HEAD").callers} == {"app.js"}

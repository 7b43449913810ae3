import pytest

from palace_core import InputError, NotFoundError
from palace_core.graph import service
from palace_core.graph.service import Graph
from palace_core.index.service import Index
from palace_core.workspace.root import Workspace


def ask(repo, question):
    repo.open().scan()
    index = Index(Workspace(repo.root))
    try:
        with index.read() as reader:
            return question(Graph(index, reader))
    finally:
        index.close()


def test_callers_come_by_distance_with_their_learnings_and_tests(shop):
    shop.write({"web.py": "from auth.login import log_in\n\ndef page():\n    return log_in('a', 'b')\n"})
    palace = shop.open()
    learning = palace.learn("The page trusts the token", anchors=["web.py::page"])
    report = palace.impact("make_token")
    assert [(one.symbol, one.distance, one.of) for one in report.callers] == [
        ("log_in", 1, "auth/tokens.py::make_token"),
        ("TokenStore.refresh_token", 1, "auth/tokens.py::make_token"),
        ("page", 2, "auth/login.py::log_in"),
    ]
    assert [(test.symbol, test.distance) for test in report.tests] == [("test_login_gives_a_token", 2)]
    assert [one.id for one in report.learnings] == [learning.id]
    near = palace.impact(["auth/tokens.py"], depth=1)
    assert ([one.symbol for one in near.callers], near.tests) == (["log_in"], report.tests)


def test_tests_are_reached_through_fixtures_and_by_their_names(shop):
    fixture = (
        "import pytest\nfrom billing.charge import *\n@pytest.fixture\ndef paid():\n    charge_card(1, 2)\n"
    )
    shop.write(
        {
            "tests/conftest.py": fixture,
            "tests/test_orders.py": "def test_paid(paid): ...\ndef test_other(): ...\n",
            "tests/test_charge_card.py": "def test_by_url(client): ...\n",
        }
    )
    tests = shop.open().impact("charge_card").tests
    assert {(test.path, test.symbol) for test in tests} == {
        ("tests/test_orders.py", "test_paid"),
        ("tests/test_charge_card.py", None),
    }


def test_a_component_is_used_by_the_files_that_import_it(repo):
    repo.write({"Cart.vue": "<template><p/></template>\n", "main.js": "import Cart from './Cart.vue'\n"})
    assert [one.path for one in repo.open().impact("Cart.vue").callers] == ["main.js"]


def test_a_location_that_is_unknown_or_ambiguous_offers_the_near_matches(shop):
    palace = shop.write({"cards.py": "def make_token(): ...\n"}).open()
    with pytest.raises(InputError, match=r"auth/tokens\.py::make_token, cards\.py::make_token"):
        palace.impact("make_token")
    with pytest.raises(NotFoundError, match="Did you mean charge_card"):
        palace.impact("charge_crad")
    for locations, depth in (([], 2), ("log_in", 11), ("log_in", 0)):
        with pytest.raises(InputError):
            palace.impact(locations, depth=depth)


def test_a_name_with_too_many_uses_says_what_was_cut(repo, monkeypatch):
    monkeypatch.setattr(service, "MOST_USES", 5)
    repo.write({"log.py": "def say(): ...\n"})
    repo.write({f"m{n}.py": "from log import say\nsay()\nsay()\n" for n in range(10)})
    report = repo.open().symbol("say")
    assert report.more
    assert len(report.uses) == 5
    assert report.cut == ("Of 30 uses, the first 5 are listed.",)


def test_long_chains_and_deep_nesting_give_an_answer(repo):
    chain = "".join(f"def f{n}(): return f{n + 1}()\nclass C{n}(C{n + 1}): ...\n" for n in range(150))
    calls = f"f0().stop()\nC0().stop()\nx{'.a()' * 600}.stop()\n"
    repo.write({"a.py": f"class End:\n    def stop(self): ...\n{chain}{calls}"})
    assert {use.certainty for use in repo.open().symbol("End.stop").uses} <= {"likely"}


def test_the_command_prints_for_people_and_for_programs(shop):
    assert "tests/test_login.py:4  test_login_gives_a_token" in shop.run("impact", "make_token").stdout
    assert shop.run("impact", "log_in", "--tests", "--format", "paths").stdout == "tests/test_login.py\n"
    lines = shop.run(
        "symbol", "make_token", "--format", "vimgrep", cwd=shop.root / "auth"
    ).stdout.splitlines()
    assert lines[0] == "tokens.py:17:5:def make_token(user):"
    assert "login.py:7:12:    return make_token(user)" in lines


def test_dependencies_count_the_references_between_files(shop):
    edges = ask(shop, lambda graph: graph.dependencies()).edges
    assert [(edge.source, edge.target, edge.symbols) for edge in edges if edge.symbols] == [
        ("auth/login.py", "auth/tokens.py", (("make_token", 2),)),
        ("tests/test_login.py", "auth/login.py", (("log_in", 2),)),
    ]


def test_the_uses_of_a_removed_symbol_are_still_found(shop):
    removed = shop.open().symbol("make_token").definitions[0].symbol
    shop.edit("auth/tokens.py", "def make_token", "def new_token")
    shop.write({"other.py": "from secrets import make_token\nmake_token()\n"})
    left = ask(shop, lambda graph: graph.remaining_uses(removed))
    assert [(use.path, use.line) for use in left] == [
        ("auth/login.py", 1),
        ("auth/login.py", 7),
        ("auth/tokens.py", 13),
    ]


def test_a_damaged_or_foreign_cache_is_made_anew(shop):
    palace = shop.open()
    before = palace.symbol("make_token").uses
    [cache] = shop.root.glob(".palace/index/*/graph-*.db")
    cache.write_bytes(b"not a database" * 100)
    assert palace.symbol("make_token").uses == palace.symbol("make_token").uses == before


def test_the_tests_named_after_a_change_are_not_buried_by_those_that_pass_through_it(repo):
    passing = "from page_repo import publish\n\n\ndef test_it():\n    publish()\n"
    files = {f"tests/test_feature{number}.py": passing for number in range(12)}
    files |= {
        "page_repo.py": "def publish():\n    pass\n",
        "tests/test_page_repo.py": "def test_it():\n    pass\n",
    }
    palace = repo.write(files).open()
    assert "tests/test_page_repo.py" in [test.path for test in palace.impact("publish").tests][:5]
    repo.write(dict.fromkeys(name for name in files if name.startswith("tests/")))
    repo.write({"tests/test_page.py": "def test_it():\n    pass\n"})
    assert [test.path for test in palace.impact("publish").tests] == ["tests/test_page.py"]

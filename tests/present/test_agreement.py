"""The front ends draw the same reports: the same sections, in the same order and words."""

import re
from types import SimpleNamespace

import pytest

from palace_core import Caller, IndexState, UnlinkedLine, Use, describe
from palace_core.agents.server.symbols import get_symbol
from palace_core.cli.drawing import Drawing
from palace_core.cli.markdown import as_markdown
from palace_core.cli.output import Output
from palace_core.location import Location
from palace_core.present.code import caller_count, impact_report, symbol_report
from palace_core.present.learnings import facts
from palace_core.present.review import review_report
from palace_core.record import replace
from palace_tui.pages.cards import learning_card
from palace_tui.pages.reports import report_rows
from palace_tui.styling.runs import plain, runs_of
from palace_tui.views.call_tree import tree_rows, use_rows

UNLINKED = {"unlinked": (UnlinkedLine("jobs.yml", 4, "run: make_token"),), "unlinked_total": 3}


def in_workbench(rows):
    """All that a list shows at first, as text."""
    lines = []
    for row in rows:
        lines.append(plain(runs_of([*row.label, " ", *row.aside, " ", *row.detail])))
        if row.children and row.open:
            lines.append(in_workbench(row.children()))
    return "\n".join(lines)


@pytest.fixture
def palace(shop):
    return shop.open()


@pytest.fixture
def in_terminal(palace, capsys):
    def draw(report):
        Drawing(palace, Output()).report(report)
        return capsys.readouterr().out

    return draw


@pytest.fixture
def everywhere(palace, in_terminal, monkeypatch):
    """Draws a symbol's report in each front end."""

    def draw(report):
        monkeypatch.setattr(palace, "symbol", lambda *_, **__: report)
        client = SimpleNamespace(palace=palace, progress=lambda _: [], saw=lambda _: [])
        return {
            "terminal": in_terminal(symbol_report(report)),
            "MCP": get_symbol(client, report.name),
            "list of uses": in_workbench(use_rows(report)),
            "tree of calls": in_workbench(tree_rows(Location("a.py", "f"), lambda _: report, None)),
        }

    return draw


def assert_in_order(pieces, text, front_end):
    rest = text
    for piece in pieces:
        assert piece in rest, (front_end, piece, text)
        rest = rest.partition(piece)[2]


def test_calls_come_first_with_their_marks_and_imports_and_generated_code_are_counted(palace, everywhere):
    long_name = "App.Http.Controllers." * 5 + "post_register"
    uses = (
        Use("stubs/auth_pb2.py", 1, "Stub.call", "make_token()", "resolved", generated=True),
        *(Use(f"importer{n}.py", 1, None, "import make_token", "resolved", via="import") for n in range(90)),
        Use("caller.py", 5, long_name, "make_token(a)", "resolved"),
        Use("caller.py", 6, long_name, "make_token(b)", "resolved"),
        Use("urls.py", 9, "urlpatterns", "path('t', make_token)", "likely", via="route"),
    )
    report = replace(palace.symbol("make_token"), uses=uses, **UNLINKED)
    expected = [
        ".post_register",
        "via route",
        "Unlinked lines",
        "1 of 3",
        "jobs.yml:4",
        "Imports",
        "90",
    ]
    for front_end, text in everywhere(report).items():
        assert_in_order([*expected, "Uses in generated code"], text, front_end)
        assert re.search(r"likely\W+via route", text), front_end
        assert "importer" not in text and "auth_pb2" not in text, front_end
    assert caller_count(report) == 2


@pytest.mark.parametrize("doubt", [UNLINKED, {"cut": ("Half was searched.",)}, {"index": IndexState(False)}])
def test_none_is_said_only_when_nothing_is_unexplained(palace, everywhere, in_terminal, doubt):
    unused, impact = palace.symbol("refund_charge"), palace.impact("refund_charge")
    assert all("No uses were found." in text for text in everywhere(unused).values())
    assert "No callers" in in_terminal(impact_report(impact)) and "No tests" in in_terminal(
        impact_report(impact)
    )
    for front_end, text in everywhere(replace(unused, **doubt)).items():
        assert "No uses" not in text and "There may be uses" in text, front_end
    assert "No " not in in_terminal(impact_report(replace(impact, **doubt)))


def test_a_function_has_one_number_of_callers(shop, palace):
    shop.edit("auth/login.py", "return make_token(user)", "make_token(user)\n    return make_token(user)")
    shop.commit().edit("auth/tokens.py", "sha256", "sha512")
    direct = [caller for caller in palace.impact("make_token").callers if caller.distance == 1]
    report = palace.symbol("make_token")
    # What the graph marks as an import is no caller, whether or not it is at the top of its file.
    report = replace(report, uses=tuple(use for use in report.uses if "import" not in use.text))
    assert caller_count(report) == len(direct) == palace.review("HEAD").symbols[0].callers == 2


def test_a_review_has_the_same_sections_everywhere(shop, palace, in_terminal):
    shop.write({"AGENTS.md": "Call `refund_charge`.\n\nOnly `make_token` makes tokens.\n"}).commit()
    palace.learn("Tokens are not salted", anchors=["make_token"])
    shop.edit("auth/tokens.py", "make_token(user):", "make_token(user, salt):").write(
        {"billing/refund.py": None}
    )
    review = palace.review("HEAD")
    stub = Caller("stubs/auth_pb2.py", 1, "Stub.call", 1, of="auth/tokens.py::make_token", generated=True)
    symbols = tuple(replace(symbol, **UNLINKED) for symbol in review.symbols)
    review = replace(review, callers=(stub, *review.callers), symbols=symbols)
    report = review_report(review)
    keys = [
        "contracts",
        "learnings",
        "docs",
        "changed",
        "callers",
        "unlinked",
        "generated",
        "tests",
        "mentions",
    ]
    assert [section.key for section in report.sections] == keys
    drawn = {
        "terminal": in_terminal(report),
        "Markdown": as_markdown(report, "Review of"),
        "workbench": in_workbench(report_rows(review_report(review, detailed=True))),
    }
    for front_end, text in drawn.items():
        assert_in_order([section.title for section in report.sections], text, front_end)
        assert_in_order(["not salted", "AGENTS.md:1", "log_in", "jobs.yml:4"], text, front_end)
    assert "auth_pb2" not in drawn["terminal"] + drawn["workbench"]
    assert "- auth/login.py:7 (log_in) uses make_token" in palace.context(diff="HEAD").markdown


def test_a_learning_has_the_same_facts_everywhere(shop, palace, capsys):
    palace.learn("Tokens are not salted", anchors=["make_token"], confidence=0.3, kind="idea")
    shop.edit("auth/tokens.py", "make_token(user):", "make_token(user: str):")
    [learning] = palace.recall()
    expected = [fact.text for fact in facts(learning)]
    assert expected == ["minor drift: type annotations", "confidence 0.3", "idea"]
    Drawing(palace, Output()).learning(learning)
    card = "\n".join(plain(line.text) for line in learning_card(learning))
    for front_end, text in (
        ("terminal", capsys.readouterr().out),
        ("agents", describe(learning)),
        ("card", card),
    ):
        assert_in_order(expected, text, front_end)

import re
import threading

import pytest
from textual import events

from palace_core import Palace
from palace_core.location import Location
from palace_core.record import replace
from palace_tui.subjects import SearchRequest, SearchTerms
from tests.tui.scene import FRESH, learning


def paths(ui):
    return [row.item.path for row in ui.main.search.main.rows if hasattr(row.item, "path")]


def test_typing_finds_code_that_can_be_copied_edited_and_packed(scene, drive, editor):
    @drive()
    async def _(ui):
        await ui.type("password")
        assert paths(ui) == ["auth/login.py", "tests/test_login.py"]
        await ui.press("down", "ctrl+y")  # the box keeps the focus
        assert ui.app.clipboard.startswith("tests/test_login.py:")
        assert ui.notices == [f"Copied {ui.app.clipboard}"]

        await ui.press("enter", "k", "enter", "G", "e")  # to the results, to the preview, to its last line
        await ui.until(lambda: editor() == ["+7", str(scene.root / "auth/login.py")])
        await ui.press("g", "y")
        assert ui.app.clipboard == "auth/login.py:1"

        await ui.press("Y")
        assert "## Learnings" in ui.screen
        assert ui.app.clipboard == "auth/login.py:1"
        await ui.press("enter")
        assert ui.app.clipboard == scene.palace.context("password").markdown

        await ui.press("/", "backspace")
        assert "Where you were" in ui.screen
        await ui.press("ctrl+r", "enter")
        assert (ui.main.search.box.value, len(paths(ui))) == ("password", 2)


def test_rooms_filter_and_fold_and_exact_mode_is_literal(scene, drive):
    @drive("password")
    async def _(ui):
        await ui.press("ctrl+f", "down", "down", "enter")
        assert paths(ui) == ["tests/test_login.py"]
        assert "Search in tests" in ui.screen
        await ui.press("enter", "f")
        await ui.type("all")
        await ui.press("enter", "v", "space")
        assert "▸ auth" in ui.screen
        assert paths(ui) == ["tests/test_login.py"]
        await ui.press("right")
        assert len(paths(ui)) == 2

        await ui.press("/", "ctrl+t")
        await ui.type("'password')")
        assert paths(ui) == ["tests/test_login.py"]
        assert "Find exact text in all rooms" in ui.screen


def test_a_hit_explains_itself_and_leads_to_its_uses_its_room_and_its_learning(scene, drive):
    @drive("password")
    async def _(ui):
        await ui.press("enter", "i")
        hit = ui.main.search.main.item
        assert f"score {hit.score:.2f}" in ui.screen
        assert max(hit.signals, key=lambda signal: signal.points).reason[:30] in ui.screen

        await ui.press("i", "U")
        assert "uses of log_in" in ui.screen
        assert Location.at("tests/test_login.py", 5, symbol="test_login_gives_a_token") in [
            r.item for r in ui.main.view.main.rows
        ]
        await ui.press("escape")
        assert ui.main.search.main.item == hit

        await ui.press("r")
        assert ui.main.view is ui.main.rooms
        assert (ui.main.rooms.room.name, str(ui.main.view.location)) == ("auth", "auth/login.py::log_in")
        await ui.press("escape", "tab", "tab", "enter")
        assert ui.main.view is ui.main.learnings
        assert ui.main.view.item.content == FRESH


def test_a_note_is_anchored_to_the_symbol_and_survives_a_mistake(scene, drive):
    @drive("charge_card")
    async def _(ui):
        await ui.press("ctrl+n")
        await ui.type("Cents are never negative")
        await ui.press("tab", "tab", "s", "enter")
        assert "learnings" in ui.app.screen.error.content.plain
        await ui.press("backspace", "enter")
        noted = learning(scene, "Cents are never negative")
        assert [anchor.label for anchor in noted.anchors] == ["billing/charge.py::charge_card"]
        assert "✓ Cents are never negative" in ui.screen


def test_more_hits_further_matches_and_near_spellings_are_a_key_away(repo, drive):
    filler = "".join(f"def filler_{count}(value):\n    return value + {count}\n\n\n" for count in range(200))
    repo.write({f"note{count}.txt": "walrus\n" for count in range(25)})
    repo.write(
        {"far.py": f"def one():\n    return 'narwhal'\n\n\n{filler}def two():\n    return 'narwhal'\n"}
    )

    @drive("walrus")
    async def _(ui):
        await ui.press("enter", "G", "enter")
        assert len(paths(ui)) == 25
        await ui.press("/")
        await ui.type("narwhul")
        await ui.press("enter")
        assert ui.main.search.box.value == "narwhal"
        await ui.press("enter")
        lines = []
        for key in ".,.":
            await ui.press(key)
            lines.append(ui.main.view.location.line)
        assert set(lines) == {2, 806}
        assert lines[0] == lines[2]

        code = ui.main.search.preview.code
        code.scroll_to_line(400)
        code.post_message(events.MouseScrollDown(code, 0, 0, 0, 0, 0, False, False, False))
        await ui.press("J")
        assert code.scroll_offset.y > 403
        assert ("def", "keyword") in [(text.strip(), style) for text, style in code.listing.line(404)]


def test_a_slow_answer_never_replaces_a_newer_one(shop, drive, monkeypatch):
    search, begun, release, shown = Palace.search, threading.Event(), threading.Event(), []

    def slow(palace, query, **options):
        if query == "refund":
            begun.set()
            release.wait(60)
        return search(palace, query, **options)

    monkeypatch.setattr(Palace, "search", slow)

    @drive()
    async def _(ui):
        view = ui.main.search
        monkeypatch.setattr(view, "show_selected", lambda: shown.append(view.result and view.result.query))
        view.box.fill("refund")
        await ui.until(begun.is_set)
        view.box.fill("password")
        await ui.until(lambda: view.request.query == "password")
        release.set()
        await ui.settle()
        assert shown == ["password"]


def test_the_model_reranks_after_a_pause_and_typing_never_waits_for_it(shop, drive, monkeypatch):
    search, begun, release = Palace.search, threading.Event(), threading.Event()

    def reversed_by_meaning(palace, query, *, meaning, **options):
        found = search(palace, query, meaning=False, **options)
        if meaning:
            begun.set()
            release.wait(60)
        return replace(found, hits=found.hits[::-1], meaning=True) if meaning else found

    monkeypatch.setattr(Palace, "search", reversed_by_meaning)

    @drive()
    async def _(ui):
        view = ui.main.search
        view._has_model = True
        view.box.fill("card cents")
        await ui.until(begun.is_set)
        view.box.fill("empty password")
        await ui.until(lambda: paths(ui) == ["auth/login.py", "tests/test_login.py"])
        release.set()
        await ui.settle()
        assert paths(ui) == ["tests/test_login.py", "auth/login.py"]


def test_the_scrollbar_takes_clicks(shop, drive):
    shop.write({"long.py": "narwhal = 1\n" + "x = 1\n" * 500})

    @drive("narwhal")
    async def _(ui):
        code = ui.main.search.preview.code
        bar = code.vertical_scrollbar.region
        await ui.pilot.click(offset=(bar.x, bar.bottom - 1))
        await ui.until(lambda: code.scroll_offset.y >= code.size.height)


def test_hits_are_in_the_order_of_their_ranks_and_eight_fit_a_small_screen(repo, drive):
    rooms = ("north", "south", "east")
    repo.write({f".palace/rooms/{room}.jsonc": {"name": room, "entryPoints": [room]} for room in rooms})
    repo.write({f"{rooms[n % 3]}/n{n}.txt": "walrus " * (12 - n) + "ice " * 4 * n for n in range(9)})

    def ranks(ui):
        return [row.item.rank for row in ui.main.search.main.rows if hasattr(row.item, "rank")]

    @drive("walrus")
    async def _(ui):
        assert ranks(ui) == list(range(1, 10))
        await ui.press("enter", "v")
        assert ranks(ui) == [1, 4, 7, 2, 5, 8, 3, 6, 9]
        assert not re.search(r"\d \w+/n\d.txt", ui.screen)  # under rooms, ranks would seem out of order
        await ui.press("v")
        await ui.resize(80, 24)
        assert len(re.findall(r"\d \w+/n\d.txt:1", ui.screen)) == 8


def test_a_regular_expression_is_searched_and_a_broken_one_is_explained(shop, drive):
    @drive("def (LOG|make)_\\w+")
    async def _(ui):
        await ui.press("ctrl+s")
        assert paths(ui) == ["auth/tokens.py"]
        await ui.press("ctrl+u")
        await ui.type("class tokens?")  # without a capital, case does not count
        assert paths(ui) == ["auth/tokens.py"]
        await ui.type("(")
        assert paths(ui) == []
        assert "regular expression" in "\n".join(ui.screen.split("\n")[4:])


def test_a_report_of_many_lines_is_written_shown_and_searched(shop, drive):
    @drive()
    async def _(ui):
        await ui.press("f2")
        await ui.type("It broke")
        await ui.press("ctrl+j")
        await ui.type("in refund_charge")
        await ui.press("enter")
        assert ui.main.search.result.query == "It broke\nin refund_charge"
        assert "│ in refund_charge" in ui.screen
        assert paths(ui)[0] == "billing/refund.py"


def test_a_hit_lists_the_docs_that_name_it(shop, drive):
    shop.write({"AGENTS.md": "# Rules\n\nNever call `charge_card` twice.\n"})

    @drive("card cents charge_card")
    async def _(ui):
        assert "¶ AGENTS.md:3" in ui.screen
        await ui.click("¶ AGENTS.md:3")
        assert str(ui.main.view.preview.location.path) == "AGENTS.md"


@pytest.mark.parametrize(
    ("request_", "terms"),
    [
        (SearchRequest("path:src/*.py log in -test"), SearchTerms("log in", path="src/*.py", tests=False)),
        (SearchRequest('a lang:py room:"web ui" b', "x"), SearchTerms("a b", "web ui", lang="py")),
        (SearchRequest("std::path::Path path::new unit-test -testing"), None),
        (SearchRequest("path:name", mode="exact"), None),
        (SearchRequest("path: name ", mode="exact"), None),
    ],
)
def test_filters_are_taken_out_of_a_query(request_, terms):
    assert request_.terms == (terms or SearchTerms(request_.query))


def test_filters_in_the_box_narrow_the_hits(scene, drive):
    @drive()
    async def _(ui):
        for query, found in {
            "password -test": ["auth/login.py"],
            "path:tests password": ["tests/test_login.py"],
            "room:auth lang:py password": ["auth/login.py"],
            "password lang:klingon": [],
        }.items():
            ui.main.search.box.fill(query)
            await ui.settle()
            assert paths(ui) == found
        assert "There is no language named 'klingon'" in ui.screen


def test_it_opens_on_this_branch_and_on_where_you_were(scene, drive):
    @drive("charge_card")
    async def _(ui):
        await ui.press("enter", "enter", "down")

    @drive()
    async def _(ui):
        assert ui.app.focused is ui.main.search.box
        for text in (
            "Uncommitted work",
            "▲ 2 in doubt",
            "Tokens are only",
            "with self.lock:",
            "Where you were",
        ):
            assert text in ui.screen
        await ui.click("M TokenStore.refresh_token", times=2)
        assert (ui.main.view, ui.main.view.item.name) == (ui.main.changes, "TokenStore.refresh_token")
        await ui.press("escape")
        await ui.click("charge_card  ", times=2)
        assert (ui.main.view, ui.main.view.location.lines) == (ui.main.reader, (2, 2))

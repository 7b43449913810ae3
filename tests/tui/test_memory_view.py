from tests.tui.scene import DRIFTED, FRESH, ORPHANED, UNANCHORED, learning


def listed(ui):
    return [row.item.content for row in ui.main.view.main.rows]


def test_one_key_confirms_or_retires_and_one_undoes(scene, drive):
    @drive()
    async def _(ui):
        await ui.press("escape", "4")
        assert listed(ui) == [DRIFTED, ORPHANED]
        await ui.press("c")
        assert learning(scene, DRIFTED).verdict == "fresh"
        await ui.press("c")
        assert "Its code is gone" in ui.notices[-1]
        await ui.press("x")
        assert learning(scene, ORPHANED).retired
        assert "No learning is in doubt" in ui.screen

        await ui.press("u", "u")
        assert listed(ui) == [DRIFTED, ORPHANED]
        assert ui.main.view.item.content == DRIFTED
        await ui.press("u")
        assert ui.notices[-1] == "There is nothing to undo."

        await ui.clear_notices()
        await ui.click("c  yes", times=2)
        assert listed(ui) == [ORPHANED]
        assert len(ui.notices) == 1  # the second click did not reach the next learning


def test_rewording_and_re_anchoring_clear_the_doubt(scene, drive):
    @drive()
    async def _(ui):
        await ui.press("escape", "R", "w", "enter")
        assert ui.notices == ["Nothing was changed."]
        await ui.press("w")
        await ui.type(" Or so it was.")
        await ui.press("tab", "tab", "ctrl+u", "1", "5", "0", "enter")
        assert "'150'. Give a percentage from 0 to 100" in ui.app.screen.error.content.plain
        await ui.press("ctrl+u", "5", "0", "enter")
        reworded = learning(scene, f"{DRIFTED} Or so it was.")
        assert (reworded.verdict, reworded.confidence) == ("fresh", 0.5)

        await ui.press("a")
        await ui.type("give_back")
        await ui.press("enter")
        moved = learning(scene, ORPHANED)
        assert (moved.verdict, moved.anchors[0].label) == ("fresh", "billing/refund.py::give_back")
        assert listed(ui) == []


def test_learnings_are_filtered_shared_promoted_and_restored(scene, drive):
    async def filter_by(ui, words):
        await ui.press("f")
        await ui.type(words)
        await ui.press("enter")
        return listed(ui)

    @drive()
    async def _(ui):
        await ui.press("escape", "4", "]")
        assert await filter_by(ui, "author codex") == [UNANCHORED, ORPHANED]
        assert await filter_by(ui, "room billing") == [ORPHANED]
        await ui.press("escape")
        assert await filter_by(ui, "verdict fresh") == [FRESH]

        await ui.press("S", "P")
        assert (scene.root / f".palace/learnings/{ui.main.view.item.id}.jsonc").is_file()
        assert [one.content for one in scene.palace.corridors.personal()] == [FRESH]
        await ui.press("escape")
        assert await filter_by(ui, "origin shared") == [FRESH]

        await ui.press("x")
        assert "– retired" in ui.screen
        await ui.press("x", "y")
        assert "– retired" not in ui.screen
        assert ui.app.clipboard == FRESH


def test_an_activity_leads_to_its_code_its_learning_or_its_search(scene, drive):
    @drive()
    async def _(ui):
        await ui.press("escape", "4", "[", "down")
        assert "import hashlib" in ui.screen
        await ui.press("enter")
        assert (ui.main.view, ui.main.view.location.path) == (ui.main.reader, "auth/tokens.py")
        await ui.press("escape", "down", "enter")
        assert (ui.main.view, ui.main.view.item.content) == (ui.main.learnings, DRIFTED)
        await ui.press("escape")
        await ui.click("search refresh token", times=2)
        assert (ui.main.view, ui.main.search.result.query) == (ui.main.search, "refresh token")


def test_a_learning_in_doubt_gives_sizes_commits_and_successors_and_folds_minor_drifts(shop, drive):
    palace = shop.open()
    palace.learn("Empty passwords are refused.", anchors=["auth/login.py::log_in"])
    palace.learn("Charges are plain data.", anchors=["billing/charge.py::charge_card"])
    palace.learn("Refunds negate the cents.", anchors=["billing/refund.py::refund_charge"])
    shop.edit("auth/login.py", "not password", "not user").commit("Check the user")
    shop.edit("billing/charge.py", "(card, cents)", "(card: str, cents: int)")
    shop.write(
        {
            "billing/refund.py": "def refund(charge, share):\n"
            "    cents = -charge['cents'] * share\n    return cents\n"
        }
    )
    commit = shop.git("rev-parse", "--short=7", "HEAD").strip()

    @drive()
    async def _(ui):
        await ui.click("3 in doubt")
        assert f"+1 −1 log_in · {commit} Check the user" in ui.screen
        await ui.press("down")
        assert "perhaps now billing/refund.py::refund" in ui.screen
        await ui.press("a", "enter")
        assert learning(shop, "Refunds negate the cents.").anchors[0].symbol == "refund"
        await ui.press("G")
        assert "▸ Minor drifts" in ui.screen
        assert "type annotations" in ui.screen
        await ui.press("M")
        assert listed(ui) == ["Empty passwords are refused."]
        assert learning(shop, "Charges are plain data.").verdict == "fresh"


def test_decisions_read_as_a_timeline(scene, clock, drive):
    for words in ("We store cents.", "We use one lock."):
        clock[0] += 86_400
        scene.palace.learn(words, kind="decision")

    @drive()
    async def _(ui):
        await ui.press("escape", "R", "f")
        await ui.type("decision")
        await ui.press("enter")
        shown = [row.item.content if row.item else row.key for row in ui.main.view.main.rows]
        assert shown == ["2023-11-17", "We use one lock.", "2023-11-16", "We store cents."]


def test_a_session_records_searches_reading_and_learnings_until_it_is_ended(shop, drive):
    shop.git("config", "user.name", "Tester")

    @drive()
    async def _(ui):
        await ui.press("escape", "b")
        await ui.type("Mend login")
        await ui.press("enter", "/")
        await ui.type("log_in")
        await ui.press("enter", "enter", "down", "n")
        await ui.type("Users have names.")
        await ui.press("enter")

    @drive()
    async def _(ui):
        assert "● Mend login" in ui.screen  # it outlasts the workbench
        await ui.press("escape", "b")
        await ui.type("Done.")
        await ui.press("enter", "/")
        await ui.type("cents")
        await ui.press("enter", "enter", "4", "]")
        assert "✓ Tester  Mend login" in ui.screen

    [session] = shop.palace.sessions.list()
    noted = learning(shop, "Users have names.")
    steps = [(step.kind, step.target) for step in shop.palace.sessions.get(session.id).activities]
    assert steps == [("search", "log_in"), ("file_read", "auth/login.py"), ("learning", noted.id)]
    assert (session.summary, noted.author) == ("Done.", "Tester")


def test_the_diff_of_code_that_moved_into_a_class_has_only_what_changed(repo, drive):
    body = ["total = 0", "for item in items:", "    total += item.price", "total += 1", "return total"]
    repo.write({"a.py": "def add_up(items):\n" + "".join(f"    {line}\n" for line in body)})
    repo.palace.learn("Adds prices.", anchors=["a.py::add_up"])
    body[3] = "total += 2"
    repo.write(
        {"a.py": "class Cart:\n    def add_up(items):\n" + "".join(f"        {line}\n" for line in body)}
    )

    @drive()
    async def _(ui):
        await ui.press("escape", "R")
        assert [line.fill for line in ui.main.view.preview.page.lines if line.fill] == ["removed", "added"]

"""`Palace.history` and `Palace.blame`: the commits that changed some code, and that wrote each line."""

import pytest

from palace_core import InputError
from tests.support import Repo

TOKENS = "auth/tokens.py"
SHIP = """def ship_order(order, carrier):
    label = carrier.print_label(order.address, order.weight, 'A6')
    order.tracking = label.number
    warehouse.release(order.items, label)
    return label
"""
WRAPPED = SHIP.replace(
    "(order.address, order.weight, 'A6')",
    '(\n        order.address,\n        order.weight,\n        "A6",\n    )',
)
OTHER = "def count_stock(shelf):\n    return sum(item.quantity for item in shelf.items)\n"


def subjects(history):
    return [revision.commit.subject for revision in history]


def authors(palace, path):
    return [commit and commit.subject for commit in palace.blame(path).commits]


def test_a_symbol_is_traced_through_a_rename_and_past_uncommitted_lines(repo):
    palace = repo.write(Repo.SHOP).commit("Start").open()
    repo.edit(TOKENS, "self.lock", "self.mutex").commit("Use a mutex")
    repo.edit(TOKENS, "sha256", "sha512").commit("Change another function")
    repo.git("mv", TOKENS, "auth/keys.py")
    repo.commit("Move").edit("auth/keys.py", "revoked:", "expired:").commit("Check expiry")
    repo.edit("auth/keys.py", "import hashlib", "\n" * 9)
    found = palace.history("refresh_token")
    assert [(one.commit.subject, one.change, one.path) for one in found] == [
        ("Check expiry", "modified", "auth/keys.py"),
        ("Move", "moved", "auth/keys.py"),
        ("Use a mutex", "modified", TOKENS),
        ("Start", "added", TOKENS),
    ]
    assert (found[1].moved_from, found[1].diff) == (f"{TOKENS}::TokenStore.refresh_token", "")
    assert "\n-        with self.lock:\n+        with self.mutex:\n" in found[2].diff
    assert subjects(palace.history("auth/keys.py:17-19", 1)) == ["Check expiry"]
    assert subjects(palace.history("auth/keys.py:20-21")) == ["Move", "Use a mutex", "Start"]
    assert len(palace.history("auth/keys.py")) == 5


def test_moves_renames_and_reformatting_hide_no_earlier_commit(repo):
    palace = repo.write({"a.py": SHIP + OTHER, "b.py": "import os\n"}).commit("Start").open()
    repo.edit("a.py", "label.number", "label.code").commit("Track by code")
    repo.write({"a.py": repo.read("a.py").replace("\n", "\r\n")}).commit("Line ends")
    moved = SHIP.replace("number", "code")
    repo.write({"a.py": OTHER, "b.py": f"import os\n{moved}"}).commit("Move")
    repo.write({"b.py": "import os\n" + WRAPPED.replace("number", "code")}).commit("Reformat")
    repo.edit("b.py", "ship_order", "dispatch").commit("Rename")
    assert subjects(palace.history("dispatch")) == ["Rename", "Move", "Track by code", "Start"]
    assert subjects(palace.history("count_stock")) == ["Start"]
    repo.edit("b.py", "return label", "return None")
    written = authors(palace, "b.py")
    assert written[:6] + written[7:] == ["Start", "Rename", *["Start"] * 4, "Track by code", "Start", None]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_a_change_of_encoding_is_no_change(repo, encoding):
    palace = repo.write({"a.py": SHIP}).commit("Start").open()
    repo.write({"a.py": SHIP.encode(encoding)}).commit("Encode")
    assert (subjects(palace.history("ship_order")), set(authors(palace, "a.py"))) == (["Start"], {"Start"})


def test_a_removed_last_line_and_a_dedent_are_changes(repo):
    body = "def run(jobs):\n    for job in jobs:\n        job.start()\n        save(jobs)\n    log(jobs)\n"
    palace = repo.write({"a.py": body + OTHER}).commit("Start").open()
    repo.edit("a.py", "    log(jobs)\n", "").commit("No log")
    repo.edit("a.py", "        save", "    save").commit("Save once")
    assert subjects(palace.history("run")) == ["Save once", "No log", "Start"]


def test_overloads_have_their_own_histories(repo):
    one = "  int area(int side) {\n    return side * side;\n  }\n"
    two = "  int area(int width, int height) {\n    return width * height;\n  }\n"
    palace = repo.write({"A.java": f"class A {{\n{one}}}\n"}).commit("Start").open()
    repo.edit("A.java", one, two + one).commit("Oblongs").edit("A.java", "side * side", "sq(side)").commit(
        "Sq"
    )
    assert subjects(palace.history("A.java:2")) == ["Oblongs"]
    assert subjects(palace.history("A.java:5")) == ["Sq", "Start"]
    assert subjects(palace.history("A.area")) == ["Sq", "Oblongs", "Start"]


def test_both_sides_of_a_merge_are_followed_even_where_one_renamed_the_file(repo):
    palace = repo.write({"a.py": SHIP + OTHER}).commit("Start").open()
    repo.git("checkout", "-qb", "side")
    repo.edit("a.py", "'A6'", "'A5'").commit("Side")
    repo.git("checkout", "-q", "main")
    repo.git("mv", "a.py", "b.py")
    repo.edit("b.py", "return label", "return order").commit("Main")
    repo.git("merge", "-q", "--no-edit", "side")
    assert sorted(subjects(palace.history("ship_order"))) == ["Main", "Side", "Start"]
    assert authors(palace, "b.py")[:5] == ["Start", "Side", "Start", "Start", "Main"]


def test_copied_code_is_new(repo):
    palace = repo.write({"a.py": SHIP}).commit("Start").open()
    repo.write({"b.py": SHIP, "a.py": SHIP + OTHER}).commit("Copy")
    assert (subjects(palace.history("b.py::ship_order")), set(authors(palace, "b.py"))) == (
        ["Copy"],
        {"Copy"},
    )


def test_secrets_are_masked_and_paths_start_at_the_root(repo):
    token = "ghp_" + "a1B2" * 9
    repo.write(Repo.SHOP).commit().edit(TOKENS, "user.encode()", f"'{token}'").commit(f"Use {token}")
    repo.write({"auth/.env": "A=1\n"}).commit()
    with Repo(repo.root / "auth", git=False) as inner:
        latest, _ = inner.open().history("make_token")
        assert (latest.path, token in repr(latest)) == ("tokens.py", False)
        with pytest.raises(InputError, match="not read"):
            inner.open().history(".env")


def test_code_that_is_not_committed_has_none(repo):
    palace = repo.write({"a.py": "def old(): pass\n"}).open()
    assert palace.history("old") == ()
    repo.commit().write({"b.py": OTHER})
    assert (palace.history("count_stock"), authors(palace, "b.py")) == ((), [None, None])


@pytest.mark.parametrize(("option", "cause"), [("--depth=2", "shallow"), ("--filter=blob:none", "partial")])
def test_a_clone_says_what_it_lacks_and_fetches_nothing(repo, tmp_path, option, cause):
    repo.write({"a.py": SHIP}).commit("Start").edit("a.py", "A6", "A5").commit("A5")
    repo.edit("a.py", "number", "code").commit("Code").git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", option, repo.root.as_uri(), str(tmp_path / "clone"))
    with Repo(tmp_path / "clone", git=False) as clone:
        palace, objects = clone.open(), clone.git("count-objects", "-v")
        history, blame = palace.history("ship_order"), palace.blame("a.py")
        assert subjects(history) == (["Code"] if cause == "shallow" else [])
        assert cause in history.notes[0] and cause in blame.notes[0] and blame.commits[0] is None
        assert clone.git("count-objects", "-v") == objects
        if cause == "shallow":
            clone.git("fetch", "-q", "--unshallow")
            assert (authors(palace, "a.py")[0], palace.blame("a.py").notes) == ("Start", ())


def test_the_command(repo):
    repo.write({"a.py": SHIP}).commit("Start").edit("a.py", "A6", "A5").commit("Use [bold]A5")
    shown = repo.run("history", "ship_order", "--diff", "--limit", "1").stdout
    assert "Use [bold]A5" in shown and "'A6')" in shown and "There are more" in shown
    assert [one["change"] for one in repo.json("history", "a.py")["revisions"]] == ["modified", "added"]


def test_a_file_that_is_gone_has_its_commits_up_to_the_one_that_took_it_away(repo):
    repo.write({"old/a.py": SHIP, "b.py": OTHER, ".env": "TOKEN=1\n"}).commit("Start")
    palace = repo.edit("old/a.py", "A6", "A5").commit("Use A5").write({"old/a.py": None}).open()
    (repo.root / "old").rmdir()
    uncommitted = palace.history("old/a.py")
    assert subjects(uncommitted) == ["Use A5", "Start"] and "not on disk" in uncommitted.notes[0]
    repo.write({"b.py": None, "stock.py": OTHER, ".env": None}).commit("Tidy").commit("Later")
    deleted = palace.history("old/a.py")
    assert [revision.change for revision in deleted] == ["deleted", "modified", "added"]
    assert "-def ship_order" in deleted[0].diff
    assert subjects(palace.history("old/a.py", 1)) == ["Tidy"]
    assert [(found.change, found.path) for found in palace.history("b.py")] == [
        ("moved", "stock.py"),
        ("added", "b.py"),
    ]
    for unknown in ("old", "old/never.py", ".env", "old/a.py::ship_order"):
        with pytest.raises(InputError, match=r"Nothing is named|no indexed file"):
            palace.history(unknown)

"""The memory commands, through the real parser and in process."""

import io
import json

import pytest

from palace_core.cli.main import main
from tests.support import Repo


@pytest.fixture
def run(shop, capsys, monkeypatch):
    monkeypatch.chdir(shop.root)

    def run(*arguments, code=0):
        assert main(list(map(str, arguments))) == code
        out, run.err = capsys.readouterr()
        return json.loads(out) if "--json" in arguments else out

    return run


def test_from_learning_to_a_failing_gate_and_back(shop, run):
    learned = run(
        "learn", "Rotate under the lock", "--at", "auth/tokens.py:12", "--confidence", "0.6", "--json"
    )
    id = learned["id"]
    assert (learned["confidence"], learned["kind"], learned["verdict"]) == (0.6, "learning", "fresh")
    assert [(one["path"], one["symbol"]) for one in learned["anchors"]] == [
        ("auth/tokens.py", "TokenStore.refresh_token")
    ]
    assert "Private learnings are not checked" in shop.run("verify", "--learnings").stderr
    assert f".palace/learnings/{id}.jsonc" in run("learnings", "share", id[:5])
    assert "1 shared learning checked" in run("verify", "--learnings")

    shop.edit("auth/tokens.py", "self.lock", "self.mutex")
    for shown in (run("verify", "--learnings", code=1), run("learnings", "show", id)):
        assert f"≠ drifted  {id}" in shown
        assert "at auth/tokens.py:9  TokenStore.refresh_token  (1 line added, 1 removed)" in shown
        assert "+        with self.mutex:" in shown
    assert run("verify", "--learnings", "--json", code=1)["learnings"][0]["id"] == id
    assert "1 drifted; 1 shared" in run("status")
    assert run("status", "--json")["learnings"]["by_verdict"]["drifted"] == 1
    assert run("learnings", "confirm", id, "--json")["confidence"] == 0.7
    run("verify", "--learnings", "--diff", "HEAD")


def test_learn_says_what_it_anchored_and_what_is_nearly_the_same(run):
    assert "at auth/tokens.py:17  make_token" in run("learn", "make_token has no salt")
    assert "already known" in run("learn", "MAKE_TOKEN", "has", "no", "salt")
    assert "Nearly the same as" in run("learn", "make_token still has no salt")


def test_edit_retire_restore_and_forget(run, shop, monkeypatch):
    id = run("learn", "Old words", "--json")["id"]
    monkeypatch.chdir(shop.root / "auth")
    edited = run("learnings", "edit", id, "--at", "login.py::log_in", "New words", "--json")
    assert (edited["content"], edited["anchors"][0]["path"]) == ("New words", "auth/login.py")
    assert run("learnings", "edit", id, "--unanchor", "--json")["verdict"] == "unanchored"
    run("learnings", "retire", id)
    assert run("recall", "--json")["learnings"] == []
    assert "retired" in run("recall", "words", "--all")
    run("learnings", "restore", id)
    assert "New words" in run("recall")
    run("learnings", "forget", id)
    assert "No learnings" in run("recall", "--all")


def test_export_and_import_keep_every_character(run, tmp_path):
    text = "验证 \x1b[2J \x9b \u202e \u2028 done"
    run("learn", text)
    (tmp_path / "piped.json").write_text(run("learnings", "export"), encoding="utf-8")
    run("learnings", "export", tmp_path / "written.json")
    other = Repo(tmp_path / "other").root
    assert "Imported 1 learning; 0 already" in run(
        "learnings", "import", tmp_path / "piped.json", "--root", other
    )
    assert run("learnings", "import", tmp_path / "written.json", "--root", other, "--json") == {
        "added": 0,
        "known": 1,
    }
    assert run("recall", "--root", other, "--json")["learnings"][0]["content"] == text


def test_ask_and_symbol_show_learnings_and_no_escape_sequence(run):
    run("learn", "[/] \x1b[31mnot salted", "--at", "make_token")
    for command in ("ask", "symbol", "recall"):
        assert "[/] ␛[31mnot salted" in run(command, "make_token")
        assert len(run(command, "make_token", "--json")["learnings"]) == 1


def test_sessions(run):
    id = run("session", "start", "--agent", "claude", "--goal", "fix login").strip()
    run("session", "log", id, "file_edit", "auth/login.py", "--outcome", "success")
    [listed] = run("session", "list", "--active", "--json")["sessions"]
    assert [listed[key] for key in ("id", "agent", "goal", "state")] == [id, "claude", "fix login", "active"]
    assert "1 active: claude" in run("status")
    run("session", "end", id, "--summary", "fixed it")
    assert "completed" in run("session", "list")
    shown = run("session", "show", id[:4])
    assert "fixed it" in shown
    assert "file_edit  auth/login.py  success" in shown


def test_corridors(run, tmp_path):
    other = Repo(tmp_path / "other").write({"net.py": "def back_off(): ...\n"}).root
    theirs = run("learn", "back_off has no jitter", "--root", other, "--json")["id"]
    run("corridor", "link", "lib", other)
    assert run("corridor", "list", "--json")["links"][0]["path"] == str(other)
    assert "linked from lib" in run("corridor", "search", "jitter")
    assert "[lib] net.py:1" in run("ask", "back_off", "--linked")
    run("corridor", "promote", theirs)
    assert "personal, from lib" in run("corridor", "personal")
    other.rename(tmp_path / "moved")
    assert "jitter" in run("recall")
    assert "The link lib was skipped" in run.err
    assert "dead" in run("corridor", "list")
    run("corridor", "unlink", "lib")
    assert "No links" in run("corridor", "list")


@pytest.mark.parametrize(
    "arguments",
    [
        ["learn", "x", "--confidence", "1.5"],
        ["learn", "x", "--confidence", "nan"],
        ["learn", ""],
        ["learn", "x", "--at", "auth/nope.py"],
        ["learnings", "show", "nope"],
        ["learnings", "import", "nope.json"],
        ["learnings"],
        ["recall", "--verdict", "stale"],
        ["session", "end", "nope"],
        ["corridor", "link", "x", "nowhere"],
        ["verify", "--learnings", "--diff=-p"],
    ],
    ids=" ".join,
)
def test_bad_input_is_one_line(shop, run, arguments):
    assert run(*arguments, code=2) == ""
    assert run.err.startswith("error: ")
    assert run.err.count("\n") == 1
    assert "Unexpected" not in run.err
    assert not (shop.root / ".palace/memory.db").exists()


def test_a_damaged_database_stops_recall_but_not_search_or_status(shop, run):
    shop.write({".palace/memory.db": b"junk" * 500})
    for arguments, code in ((["recall"], 2), (["ask", "token"], 0), (["status"], 0)):
        run(*arguments, code=code)
        assert "memory.db is damaged" in run.err


def test_export_makes_no_folder_for_a_mistyped_path(shop, run):
    run("learnings", "export", "no/such.json", code=2)
    assert "There is no folder no" in run.err
    assert not (shop.root / "no").exists()
    run("learnings", "export", "auth", code=2)
    assert "auth is a folder" in run.err


def test_standard_input(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("Two\nlines, 两行\n".encode())))
    assert run("learn", "-", "--json")["content"] == "Two\nlines, 两行"
    run("learnings", "import", code=2)
    assert "The input is empty" in run.err


def test_a_change_to_a_shared_or_promoted_learning_says_what_is_left_to_do(run):
    id = run("learn", "Cents only", "--json")["id"]
    assert "Commit" not in run("learnings", "confirm", id)
    run("learnings", "share", id)
    assert "Commit" in run("learnings", "edit", id, "Whole cents only")
    run("corridor", "promote", id)
    run("learnings", "forget", id)
    assert "personal store has a copy" in run.err
    run("learnings", "forget", id)
    assert run("recall", "--all", "--json")["learnings"] == []


def test_several_at_once_and_minor_drifts(shop, run):
    assert "covers auth/tokens.py, lines 10-11" in run(
        "learn", "One", "--at", "auth/tokens.py:10-11", "--share"
    )
    two = run("learn", "Two", "--at", "charge_card", "--share", "--json")
    assert two["origin"] == "shared"
    shop.commit().edit("billing/charge.py", "cents):", "cents: int):").commit("Add a type")
    shown = run("verify", "--learnings", code=1)
    assert "minor drift: type annotations" in shown
    assert '"Add a type"  by test on 20' in shown
    run("learnings", "confirm", code=2)
    run("learnings", "confirm", "--minor", two["id"], code=2)
    assert "Confirmed 1 learning. Commit" in run("learnings", "confirm", "--minor")
    assert run("learnings", "confirm", "--minor", "--json") == {"learnings": []}
    ids = [one["id"] for one in run("recall", "--json")["learnings"]]
    assert [one["retired"] for one in run("learnings", "retire", *ids, "--json")["learnings"]] == [True, True]

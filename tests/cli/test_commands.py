import json
import os
import re
import signal
import subprocess
import sys

import pytest

from palace_core import __version__
from palace_core.cli.main import main
from tests.support import PALACE, WINDOWS, Repo


@pytest.fixture
def palace(shop, capsys, monkeypatch):
    """Runs a command in this process, in the shop. Gives its exit code, output and errors."""
    monkeypatch.chdir(shop.root)
    return lambda *args: (main(args), *capsys.readouterr())


def on_a_terminal(repo, *args, **environment):
    if WINDOWS:
        pytest.skip("Windows has no pseudo-terminals")
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm-256color"} | environment
    process = subprocess.Popen([*PALACE, *args], cwd=repo.root, stdout=theirs, stderr=theirs, env=environment)
    os.close(theirs)
    shown = b""
    with open(ours, "rb", buffering=0) as screen:
        try:
            while chunk := screen.read(4096):
                shown += chunk
        except OSError:
            pass
    assert process.wait() == 0
    return shown.decode()


def test_ask_indexes_and_answers_in_plain_text(palace):
    code, out, err = palace("ask", "how", "--limit", "1", "is", "a", "token", "refreshed")
    assert (code, err) == (0, "")
    assert out.startswith(
        "auth\n  1. auth/tokens.py:9  TokenStore.refresh_token\n       9      def refresh_token("
    )


def test_json_has_the_documented_shapes(palace, shop):
    def document(*args):
        return json.loads(palace(*args, "--json")[1])

    counts = {"files", "added", "modified", "deleted", "skipped"}
    assert document("scan").keys() == {*counts, "hash", "unparsed", "guessed_encodings"}
    asked = document("ask", "token")
    assert asked.keys() >= {"query", "unmatched", "weak", "learnings", "index", "rooms"}
    assert asked["index"] == {"complete": True, "pending": 0}
    assert asked["rooms"][0]["hits"][0].keys() >= {
        "rank",
        "path",
        "line_start",
        "line_end",
        "score",
        "symbol",
        "snippet",
    }
    assert document("ask", "token", "--explain")["rooms"][0]["hits"][0]["signals"][0]["group"] == "bm25"
    assert document("rooms")["rooms"][0].keys() >= {"name", "summary", "files", "entry_points"}
    shop.write({"README.md": None})
    assert document("verify")["changes"][0].keys() == {"path", "status", "stored", "current"}
    assert document("status")["stale"] == 1
    assert document("why", "auth/login.py")["room"] == "auth"
    assert document("symbol", "log_in")["definitions"][0]["symbol"]["line_start"] == 4
    assert ".palace/palace.jsonc" in document("init")["written"]
    assert document("playbooks")["playbooks"][0]["checks"][0]["name"] == "tests"
    assert document("lint") == {"valid": True, "problems": []}


def test_exit_codes(palace, shop):
    assert palace("verify")[:2] == (1, "✗ stale  there is no index. Run `palace scan`.\n")
    assert palace("ask", "giraffe")[:2] == (0, "Nothing matched.\nFound nowhere: giraffe\n")
    assert palace("verify", "--strict")[0] == 0
    shop.write({"auth/login.py": "x = 1\n", ".palace/rooms/r.jsonc": "{"})
    assert palace("verify", "--fast")[0] == 1
    assert palace("lint")[0] == 1
    assert ".palace/rooms/r.jsonc:1" in palace("rooms")[2]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["sacn"], "Did you mean scan"),
        (["ask"], "QUERY"),
        (["ask", "x", "--limit", "0"], "1 or more"),
        (["ask", "rm", "-rf"], "Put -- before"),
        (["ask", "x", "--room", "nope"], "no room named"),
        (["verify", "--fast", "--strict"], "not allowed"),
        (["verify", "--diff=--output=x"], "not a range"),
        (["why", "auth/logn.py"], "Did you mean auth/login.py"),
        (["why", "auth"], "is a folder"),
        (["status", "--root", "nowhere"], "does not exist"),
        (["playbooks", "x"], "no playbook"),
    ],
)
def test_an_error_is_one_line_with_its_cause(palace, args, cause):
    code, out, err = palace(*args)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_text_after_two_dashes_is_the_query(palace):
    assert "billing/refund.py:2" in palace("ask", "--exact", "--", "-charge[")[1]


def test_paths_may_be_relative_to_the_current_folder(palace, shop, monkeypatch):
    monkeypatch.chdir(shop.root / "auth")
    assert palace("why", "login.py")[1].startswith("auth/login.py is indexed")
    assert "refund_charge" in palace("symbol", "../billing/refund.py")[1]
    assert "charge_card" in palace("--root", str(shop.root), "symbol", "billing/charge.py")[1]


def test_reports_read_well(palace):
    palace("init")
    assert re.search(r"billing +3 files  Card charges and refunds\.", palace("rooms")[1])
    assert "Entry points\n  auth\n" in palace("rooms", "auth")[1]
    assert "Checks\n  tests: " in palace("playbooks", "make-a-change")[1]
    assert "✓ up to date" in palace("status")[1]
    assert "Uses in tests (1)" in palace("symbol", "log_in")[1]
    assert re.search(r"\+\d\.\d\d  bm25 ", palace("ask", "token", "--explain")[1])


def test_without_a_terminal_the_bare_command_prints_help(shop):
    assert "  ask " in shop.run().stdout
    assert shop.run("--version").stdout == f"palace {__version__}\n"
    assert not (shop.root / ".palace").exists()


def test_colour_only_on_a_terminal_and_a_files_escapes_never_reach_it(shop):
    shop.write({"app/[id]\x1b[31m.py": "needle = '[/] [bold]x \x1b]0;title\x07 \x9b2J'\n"})
    coloured, plain = on_a_terminal(shop, "ask", "needle"), on_a_terminal(shop, "ask", "needle", NO_COLOR="1")
    assert "\x1b[" in coloured
    assert not any(escape in coloured for escape in ("\x1b]0;", "\x07", "\x9b", "\x1b[31m.py"))
    assert "app/[id]␛[31m.py:1" in plain
    assert "[/] [bold]x ␛]0;title␇" in plain
    assert "\x1b" not in plain + shop.run("ask", "needle", "--json").stdout


def test_a_scan_shows_a_progress_bar_on_a_terminal(repo):
    assert "Indexing" in on_a_terminal(repo.write({f"{n}.txt": "x" for n in range(40)}), "scan")


def test_a_progress_bar_names_its_task(repo):
    repo.write({f"m{n}.py": "def shared(): ...\n" if n == 0 else "shared()\n" for n in range(30)}).run("scan")
    assert "Linking" in on_a_terminal(repo, "impact", "shared")


def test_a_closed_pipe_ends_quietly(shop):
    process = subprocess.Popen(
        [*PALACE, "ask", "token"], cwd=shop.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.needs("signals")
def test_scan_watch_takes_in_a_save_and_ctrl_c_ends_it_quietly(shop):
    with subprocess.Popen(
        [*PALACE, "scan", "--watch", "--json"],
        cwd=shop.root,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as watching:
        assert json.loads(watching.stdout.readline())["added"] > 1
        shop.write({"new.py": "x = 1\n"})
        assert json.loads(watching.stdout.readline())["added"] == 1
        watching.send_signal(signal.SIGINT)
        assert watching.stderr.read() == "Watching for saves. Ctrl-C stops.\n"


def test_a_search_in_a_pipe_imports_nothing_heavy(shop):
    shop.run("scan")
    script = (
        "import sys; from palace_core.cli.main import main; main(['ask', 'token']); "
        "print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-P", "-c", script], cwd=shop.root, capture_output=True, text=True)
    assert "auth/tokens.py" in done.stdout
    heavy = {"textual", "rich", "mcp", "pydantic", "json5", "tree_sitter", "watchfiles"}
    if sys.version_info < (3, 14):  # from then on, argparse loads it
        heavy.add("dataclasses")
    assert not heavy & set(done.stderr.split())


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (".", {"auth/a.py"}),
        ("./*.py", {"auth/a.py"}),
        ("a.py", {"auth/a.py"}),
        ("../*.py", {"a.py"}),
        ("..", {"a.py", "auth/a.py", "old/auth/a.py"}),
        ("*.py", {"a.py", "auth/a.py", "old/auth/a.py"}),
        ("old/auth", {"old/auth/a.py"}),
    ],
)
def test_a_path_filter_typed_in_a_subfolder_starts_there(shop, palace, monkeypatch, typed, expected):
    shop.write(dict.fromkeys(["a.py", "auth/a.py", "old/auth/a.py"], "zebra = 1\n"))
    monkeypatch.chdir(shop.root / "auth")
    rooms = json.loads(palace("ask", "zebra", "--path", typed, "--json")[1])["rooms"]
    assert {hit["path"] for room in rooms for hit in room["hits"]} == expected


def test_an_empty_answer_names_the_filters(palace):
    assert "Try it without --path and --lang." in palace("ask", "token", "--path", "x", "--lang", "py")[1]
    assert "Try it" not in palace("ask", "kubernetes")[1]


def test_an_empty_root_is_not_the_current_folder(shop, palace):
    code, _, err = palace("scan", "--root", "")
    assert code == 2 and "is no path" in err
    assert not (shop.root / ".palace").exists()


@pytest.mark.parametrize(("closed", "arguments", "code"), [(0, [], 0), (1, ["status"], 0), (2, ["nope"], 2)])
@pytest.mark.needs("fork")
def test_a_closed_stream_is_no_error_and_spills_into_no_other(shop, closed, arguments, code):
    done = shop.run(*arguments, preexec_fn=lambda: os.close(closed))
    assert (done.returncode, done.stderr) == (code, "")
    assert "error" not in done.stdout


def test_a_query_that_looks_like_a_flag_is_told_how_to_get_through(palace):
    assert "does not take '->'. Put -- before" in palace("ask", "--exact", "->")[2]
    assert "required: QUERY" in palace("ask", "--exact")[2]


def test_an_unfinished_index_does_not_claim_that_a_word_is_nowhere(palace):
    _, out, err = palace("ask", "token", "--no-refresh")
    assert "not complete" in err and "nowhere" not in out


@pytest.mark.needs("any file name")
def test_a_root_whose_name_is_not_utf8_works(tmp_path):
    root = Repo(tmp_path / os.fsdecode(b"caf\xe9")).write({"a.py": "def brew(): ...\n"})
    assert root.json("learn", "Warm the pot", "--at", "brew")["verdict"] == "fresh"
    assert root.json("ask", "brew")["learnings"]


def test_a_name_that_the_locale_cannot_spell_is_indexed_all_the_same(shop):
    shop.write({"é.py": "x = 1\n"}).run("scan")
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "é.py is indexed" in shop.run("why", "é.py", env=plain).stdout


@pytest.mark.parametrize("suffix", ["", ":2", ":2-3", "#L2-L3", "::clamp"])
def test_a_typed_location_starts_from_the_current_folder(palace, shop, monkeypatch, suffix):
    for path in ("util.py", "sub/util.py"):
        shop.write({path: "def clamp(x):\n    x = max(x, 0)\n    return min(x, 9)\n"})
    monkeypatch.chdir(shop.root / "sub")
    _, output, _ = palace("learn", "It clamps", "--at", f"util.py{suffix}", "--json")
    assert [anchor["path"] for anchor in json.loads(output)["anchors"]] == ["sub/util.py"]


@pytest.mark.parametrize("command", ["trace log_in --format mermaid", "ask token --format paths"])
def test_two_kinds_of_output_are_refused_before_any_work(shop, command):
    done = shop.run(*command.split(), "--json")
    assert (done.returncode, "--format and --json" in done.stdout + done.stderr) == (2, True)
    assert not (shop.root / ".palace").exists()

import json
import os
import subprocess
import sys
import time

import apsw
import pytest
from hypothesis import given, settings, strategies as st

from palace_core.agents.hook.answers import answer
from palace_core.agents.hook.events import MAX_INPUT, parse, reply
from tests.support import PALACE, Repo


def event(repo, name="PostToolUse", tool="Read", path="auth/tokens.py", **more):
    fields = {"session_id": "one", "cwd": str(repo.root), "hook_event_name": name, "tool_name": tool}
    return json.dumps({**fields, "tool_input": {"file_path": str(repo.root / path)}, **more}).encode()


def told(repo, *arguments, **fields):
    """What the hook says, without a process of its own."""
    parsed = parse(event(repo, *arguments, **fields))
    return answer(parsed, None) if parsed else ""


def hook(folder, raw, *arguments):
    done = subprocess.run(
        [*PALACE, "hook", *arguments], input=raw, cwd=folder, capture_output=True, timeout=60
    )
    assert (done.returncode, done.stderr) == (0, b"")
    return json.loads(done.stdout) if done.stdout else None


@pytest.fixture
def palace(shop):
    opened = shop.open()
    opened.learn("Unsalted on purpose", anchors=["auth/tokens.py::make_token"])
    return opened


def test_a_read_brings_the_files_learnings_once_and_is_logged(shop, palace, home):
    output = hook(home, event(shop))["hookSpecificOutput"]
    assert output["hookEventName"] == "PostToolUse" and "Unsalted on purpose" in output["additionalContext"]
    assert hook(home, event(shop)) is None
    assert hook(home, event(shop, path="README.md")) is None
    assert "Unsalted" in str(
        hook(home, event(shop, session_id="two", cwd=str(home)), f"--root={shop.root}", "--odd")
    )
    assert [(done.kind, done.target) for done in palace.sessions.recent()][1:3] == [
        ("file_read", "README.md"),
        ("file_read", "auth/tokens.py"),
    ]


def test_it_tells_again_whoever_has_not_heard_or_has_forgotten(shop, palace):
    assert told(shop) and not told(shop)
    assert told(shop, agent_id="explorer") and not told(shop, agent_id="explorer")
    assert "Unsalted" in told(shop, "SessionStart", source="compact")
    assert told(shop) and not told(shop)


def test_a_session_starts_with_a_briefing_and_ends(shop, palace):
    earlier = palace.sessions.start("codex", "stronger hashes")
    palace.sessions.end(earlier.id, "Moved to SHA-512")
    briefing = told(shop, "SessionStart", source="startup", transcript_path="/x/.claude/t.jsonl")
    assert all(part in briefing for part in ("search_mind_palace", "Moved to SHA-512", "Unsalted"))
    assert len(briefing) < 1500 and not told(shop, "SessionStart", source="startup")
    told(shop)
    assert [session.agent for session in palace.sessions.list(active=True)] == ["claude-code"]
    assert not told(shop, "SessionEnd") and not palace.sessions.list(active=True)
    shop.edit("auth/tokens.py", "sha256", "sha512")
    assert "auth/tokens.py: changed make_token" in told(shop, "SessionStart", source="resume")


def test_an_edit_that_makes_a_learning_drift_is_pointed_out_once(shop, palace):
    told(shop)
    shop.edit("auth/tokens.py", "user.encode()", " user.encode( ) ")
    assert not told(shop, tool="Edit")  # only its layout changed
    shop.edit("auth/tokens.py", "sha256", "sha512")
    warning = told(shop, tool="Edit")
    assert "after this edit" in warning and "drifted" in warning and "review_learning" in warning
    assert not told(shop, tool="Edit")


def test_only_the_edit_that_removes_a_symbol_hears_of_its_orphan(shop, palace):
    told(shop)
    shop.write({"auth/tokens.py": "TOKENS = {}\n"})
    assert "orphaned" in told(shop, tool="Write")
    told(shop, "SessionEnd")
    assert not told(shop, session_id="later") and not told(shop, tool="Write", session_id="later")


def test_another_live_editor_is_a_warning_but_never_oneself(shop):
    assert not told(shop, tool="Edit") and not told(shop, tool="Edit")
    assert "another live session has edited auth/tokens.py" in told(shop, session_id="two")
    assert not told(shop, session_id="two")
    told(shop, "SessionEnd")
    assert not told(shop, session_id="three")


def test_a_hook_and_a_server_under_one_agent_are_one_session(shop, serve):
    wire = serve(shop.root)
    wire.greet()
    wire.tool("get_symbol", name="auth/tokens.py:1-5")
    shop.edit("auth/tokens.py", "sha256", "sha512")
    assert hook(shop.root, event(shop, tool="Edit")) is None
    context = wire.tool("get_session_context")
    assert (
        "edited auth/tokens.py" in context and "Changed since" not in context and "Other live" not in context
    )
    assert len(shop.open().sessions.list()) == 1


def test_each_clients_way_of_saying_it(shop, palace):
    patch = "*** Begin Patch\n*** Update File: tokens.py\n@@\n*** Add File: new file.py\n+x\n*** End Patch"
    codex = told(shop, tool="apply_patch", tool_input={"command": patch}, cwd=str(shop.root / "auth"))
    assert "Unsalted" in codex
    assert {done.target for done in palace.sessions.recent()} == {"auth/tokens.py", "auth/new file.py"}

    gemini = {"tool_input": {"file_path": "auth/tokens.py"}, "session_id": "g"}
    assert not told(shop, "AfterTool", "read_file", **gemini, tool_response={"error": {"message": "denied"}})
    assert "Unsalted" in told(shop, "AfterTool", "read_file", **gemini)
    assert {session.agent for session in palace.sessions.list()} == {"codex", "gemini"}

    cursor = {
        "hook_event_name": "afterFileEdit",
        "cursor_version": "2",
        "workspace_roots": ["/project"],
        "file_path": "a",
    }
    parsed = parse(json.dumps(cursor).encode("utf-8-sig"))
    assert parsed.paths == (os.path.join("/project", "a"),) and json.loads(reply(parsed, "x")) == {
        "additional_context": "x"
    }


def test_each_of_cursors_folders_is_its_own_project(shop, palace, tmp_path):
    with Repo(tmp_path / "first") as first:
        window = {"cursor_version": "2", "workspace_roots": [str(first.root), shop.root.as_uri()]}
        assert "Unsalted" in told(shop, "postToolUse", cwd=None, **window)
        assert "Unsalted" in told(shop, "postToolUse", cwd=str(first.root), session_id="two", **window)
        told(shop, "sessionEnd", cwd=None, **window)
        assert len(palace.sessions.list(active=True)) == 1


def test_the_end_of_a_turn_in_vs_code_leaves_its_edits_known_to_others(shop):
    vscode = {"transcript_path": "/x/workspaceStorage/t.jsonl"}
    told(shop, tool="replace_string_in_file", **vscode)
    told(shop, "Stop", **vscode)
    assert "another live session has edited" in told(shop, session_id="two")


def test_an_event_that_comes_twice_is_logged_once(shop):
    for _ in range(2):
        told(shop, tool_use_id="call-1")
    assert len(shop.open().sessions.recent()) == 1


def test_many_learnings_come_a_few_at_a_time(shop, palace):
    for number in range(9):
        palace.learn(f"Rule {number}. " + "Long. " * 500, anchors=["auth/tokens.py"])
    first, second = told(shop), told(shop)
    assert len(first) < 4000 and "lists more" in first
    assert (first + second).count("\n- ") == 10 and not told(shop)


def test_it_passes_on_that_memory_was_restored(shop, palace):
    palace.close()
    shop.git("clean", "-xfdq")
    said = told(shop)
    assert "Unsalted" in said and "restored" in said.lower()


def test_it_never_scans(shop, palace):
    revision = palace.revision()
    shop.write({"auth/tokens.py": None, "fresh.py": "x = 1\n"})
    told(shop, "SessionStart")
    told(shop, tool="Write", path="fresh.py")
    assert palace.revision() == revision


def test_a_worktree_is_judged_by_its_own_code_and_a_submodule_belongs_to_the_project(
    shop, palace, monkeypatch
):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(shop.root))
    shop.git("worktree", "add", "-q", ".claude/worktrees/w")
    shop.edit(".claude/worktrees/w/auth/tokens.py", "sha256", "sha512")
    inside = {"cwd": str(shop.root / ".claude/worktrees/w"), "path": ".claude/worktrees/w/auth/tokens.py"}
    assert "; drifted;" in told(shop, **inside)
    shop.git("init", "-q", "vendor")
    assert "; fresh;" in told(shop, cwd=str(shop.root / "vendor"))
    assert not (shop.root / "vendor/.palace").exists()


def test_outside_a_project_nothing_is_said_or_made(shop, home, tmp_path):
    plain = tmp_path / "plain"
    plain.mkdir()
    for folder in (home, plain, plain / "gone"):
        assert not told(shop, "SessionStart", cwd=str(folder))
        assert not (folder / ".palace").exists()
    assert not told(shop, path="../elsewhere.py") and not shop.open().sessions.recent()


def test_junk_a_locked_database_and_a_broken_config_all_end_quietly(shop, palace):
    assert hook(shop.root, b"\xff{junk") is None
    assert hook(shop.root, event(shop, padding="x" * MAX_INPUT)) is None
    locker = apsw.Connection(str(shop.root / ".palace/memory.db"))
    locker.execute("BEGIN EXCLUSIVE")
    assert hook(shop.root, event(shop)) is None
    locker.close()
    assert hook(shop.root, event(shop, padding="x" * (MAX_INPUT // 2)))  # what went unsaid is not lost
    assert hook(shop.write({".palace/palace.jsonc": "{"}).root, event(shop, session_id="two")) is None


def test_it_gives_up_on_input_that_never_ends(shop):
    with subprocess.Popen([*PALACE, "hook"], cwd=shop.root, stdin=subprocess.PIPE) as process:
        assert process.wait(60) == 0


def test_it_loads_nothing_heavy(shop, palace):
    command = [sys.executable, "-X", "importtime", *PALACE[1:], "hook"]
    done = subprocess.run(command, input=event(shop), capture_output=True, env=os.environ)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert b"Unsalted" in done.stdout and "apsw" in loaded
    assert not loaded & {"argparse", "mcp", "rich", "textual", "tree_sitter", "json5"}


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=20),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=5,
)


@given(st.binary() | JSON.map(lambda value: json.dumps(value).encode()) | st.just(b"[" * 100_000))
def test_what_is_no_event_is_ignored(raw):
    assert parse(raw) is None


def test_no_mangled_event_raises(shop, palace, monkeypatch):
    monkeypatch.chdir(shop.root)
    paths = st.sampled_from(
        ["auth/tokens.py", "auth", "", "..", "a\0b", "\ud800", "x" * 300, "x/" * 3000, ".git/HEAD"]
    )
    patches = paths.map("*** Delete File: {}\n*** Move to: \n".format)
    inputs = st.dictionaries(
        st.sampled_from(["file_path", "path", "command", "old_string"]), paths | patches | JSON
    )
    events = st.fixed_dictionaries(
        {
            "hook_event_name": st.sampled_from(["PostToolUse", "AfterTool", "SessionStart", "SessionEnd"]),
            "tool_name": st.sampled_from(["Read", "Edit", "apply_patch"]),
            "tool_input": inputs | patches | JSON,
        },
        optional={
            "cwd": paths.filter(lambda path: path != "..") | st.none() | st.integers(),
            "workspace_roots": st.lists(st.none() | st.just("auth")) | st.integers(),
            "source": st.sampled_from(["clear", "resume"]) | JSON,
            **dict.fromkeys(["session_id", "tool_use_id", "agent_id", "tool_response"], paths | JSON),
        },
    )

    @settings(max_examples=120)
    @given(events)
    def check(fields):
        if parsed := parse(json.dumps(fields).encode()):
            said = answer(parsed, None)
            assert len(said) <= 10_000 and json.loads(reply(parsed, said))

    check()
    assert [learning.verdict for learning in palace.recall()] == ["fresh"]


def test_an_edit_that_undoes_a_fix_is_told_once_its_history_has_been_read(shop, palace):
    shop.edit("auth/tokens.py", "sha256", "sha512").commit(
        "Fix logins\n\nShort hashes collided, so we lost users."
    )
    shop.edit("auth/tokens.py", "sha512", "sha256")
    assert "collided" not in told(shop, tool="Edit")
    deadline = time.monotonic() + 60
    while palace.undone_fixes("auth/tokens.py", read_history=False) is None:
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert "Short hashes collided" in told(shop, path="README.md")
    assert "collided" not in told(shop, tool="Edit")

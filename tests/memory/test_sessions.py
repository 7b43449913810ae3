"""Sessions: by hand, and the automatic ones of agents."""

import subprocess
import sys
import time

import apsw
import pytest

from palace_core import InputError, NotFoundError, clock
from palace_core.sessions import sessions as sessions_module


@pytest.fixture
def sessions(palace):
    return palace.sessions


@pytest.fixture
def later(monkeypatch):
    return lambda hours: monkeypatch.setattr(clock, "now", lambda: time.time() + hours * 3600)


@pytest.fixture
def under(monkeypatch):
    return lambda process: monkeypatch.setattr(sessions_module, "agent_process", lambda: process)


def test_a_session_from_start_to_end(palace, sessions):
    started = sessions.start("claude", "fix login")
    sessions.log(started.id[:6], "file_edit", "./auth/login.py", outcome="success")
    sessions.log(started.id, "command", "pytest")
    learning = palace.learn("Empty passwords raise", session=started.id[:6])
    assert sessions.list(active=True)[0].activity_count == 3
    ended = sessions.end(started.id, "fixed it")
    assert (ended.state, ended.goal, ended.summary) == ("completed", "fix login", "fixed it")
    assert sessions.end(started.id) == ended
    done = [(activity.kind, activity.target) for activity in sessions.get(started.id).activities]
    assert done == [("file_edit", "auth/login.py"), ("command", "pytest"), ("learning", learning.id)]
    assert (learning.author, palace.recall(session=started.id)) == ("claude", (learning,))
    assert sessions.list(active=True) == ()
    with pytest.raises(InputError, match="has ended"):
        sessions.log(started.id, "command", "ls")


def test_an_unknown_or_ambiguous_session_changes_nothing(shop, sessions, monkeypatch):
    for call in (sessions.get, sessions.end, lambda id: sessions.log(id, "command", "ls")):
        with pytest.raises(NotFoundError, match="palace session list"):
            call("nope")
    assert not (shop.root / ".palace/memory.db").exists()
    monkeypatch.setattr(clock, "new_id", iter(["ab1", "ab2"]).__next__)
    both = (sessions.start(), sessions.start())
    with pytest.raises(InputError, match="ab1 or ab2"):
        sessions.end("ab")
    sessions.note("nope", "search", "x")
    assert (sessions.list(), sessions.recent()) == (both[::-1], ())


def test_a_day_idle_reads_as_abandoned_until_it_acts(sessions, later):
    session = sessions.start()
    later(25)
    assert (sessions.get(session.id).state, sessions.list(active=True)) == ("abandoned", ())
    sessions.log(session.id, "command", "ls")
    assert sessions.get(session.id).state == "active"


@pytest.mark.needs("sh")
def test_shells_between_an_agent_and_its_hook_do_not_count(tmp_path):
    ask = [sys.executable, "-c", "from palace_core.sessions.process import agent_process as a; print(a())"]
    wrapper = tmp_path / "wrapper"
    wrapper.write_text('#!/bin/sh\n"$@"\ntrue\n')
    wrapper.chmod(0o755)
    other_agent = [sys.executable, "-c", "import subprocess, sys; subprocess.run(sys.argv[1:])"]
    prefixes = ([], ["sh", "-c", '"$@"; true', "sh", wrapper], other_agent)
    direct, wrapped, other = (subprocess.check_output([*prefix, *ask]) for prefix in prefixes)
    assert direct == wrapped != other


def test_a_server_and_a_hook_are_one_session(shop, sessions, under):
    under("agent")
    server = sessions.current("claude-code")
    hook = shop.open().sessions
    assert hook.current("claude", conversation="a").id == server.id
    assert hook.current("claude", conversation="cleared", takeover=True).id == server.id
    second = hook.current("claude", conversation="b")
    assert sessions.current("claude-code").id == second.id != server.id
    under("another agent")
    assert sessions.current("codex").id not in (server.id, second.id)


def test_a_resumed_conversation_gets_its_session_back(sessions, under):
    under("monday")
    first = sessions.current("claude", conversation="a")
    sessions.leave(first.id)
    under("tuesday")
    sessions.current("claude")
    assert sessions.current("claude", conversation="a").id == sessions.current("claude").id == first.id
    assert len(sessions.list(active=True)) == 1


def test_what_changed_since_it_was_seen_and_who_did_it(shop, sessions, later):
    me, other = sessions.start("claude"), sessions.start("codex")
    sessions.saw(me.id, ["auth/tokens.py", "auth/login.py", "README.md", "../outside"])
    assert sessions.changes(me.id) == ()
    shop.edit("auth/tokens.py", "self.lock", "self.mutex").edit(
        "auth/tokens.py", "def make_token", "def mint"
    )
    shop.write({"auth/login.py": None})
    sessions.saw(other.id, str(shop.root / "auth/tokens.py"), edited=True)
    login, tokens = sessions.changes(me.id)
    assert (login.deleted, login.removed, login.editors) == (True, ("log_in",), ())
    assert (tokens.changed, tokens.added, tokens.removed) == (
        ("TokenStore.refresh_token",),
        ("mint",),
        ("make_token",),
    )
    assert [editor.agent for editor in tokens.editors] == ["codex"]
    assert sessions.changes(me.id, "auth/tokens.py") == (tokens,)
    assert sessions.editors("auth/tokens.py", besides=me.id) == tokens.editors
    assert sessions.changes(other.id) == sessions.editors("auth/tokens.py", besides=other.id) == ()
    later(1)
    assert sessions.editors("auth/tokens.py") == ()


def test_an_ended_session_or_another_worktree_is_no_rival(shop, sessions, tmp_path):
    shop.git("worktree", "add", "-q", str(tmp_path / "w"))
    other = sessions.start("codex")
    sessions.saw(other.id, "auth/tokens.py", edited=True)
    with type(shop)(tmp_path / "w", git=False) as worktree:
        assert worktree.open().sessions.editors("auth/tokens.py") == ()
    sessions.end(other.id)
    assert sessions.editors("auth/tokens.py") == ()


def test_things_are_told_once(sessions):
    one, two = sessions.start().id, sessions.start().id
    assert [sessions.untold(one, "ab"), sessions.untold(one, "bc"), sessions.untold(two, "a")] == [
        ["a", "b"],
        ["c"],
        ["a"],
    ]
    sessions.clear_told(one)
    assert sessions.untold(one, "a") == ["a"]


def test_the_timeline(sessions, later):
    session = sessions.start("claude").id
    sessions.saw(session, ["auth/login.py", "README.md"], edited=True)
    later(12.5)
    sessions.saw(session, "auth/login.py", edited=True)
    assert [(one.agent, one.target) for one in sessions.recent(limit=2)] == [
        ("claude", "auth/login.py"),
        ("claude", "README.md"),
    ]
    assert sessions.most_edited() == (("auth/login.py", 2), ("README.md", 1))
    assert sessions.pulse(buckets=4) == (0, 2, 0, 1)


@pytest.mark.parametrize("mode", ["normal", "exclusive"])
def test_best_effort_gives_up_on_a_locked_database(shop, palace, note, mode):
    session = palace.sessions.start().id
    palace.close()
    holder = apsw.Connection(str(shop.root / ".palace/memory.db"))
    holder.execute(f"PRAGMA locking_mode = {mode}; BEGIN EXCLUSIVE").fetchall()
    hook = shop.open()
    assert hook.sessions.current("claude") is None
    hook.sessions.saw(session, "auth/tokens.py")
    assert hook.sessions.untold(session, "a") == []
    assert hook.learnings.about("auth/tokens.py", refresh=False) == ((note,) if mode == "normal" else ())
    holder.close()
    assert hook.sessions.recent() == ()


def test_status_counts_every_active_session(shop, palace):
    for _ in range(70):
        palace.sessions.start("claude")
    assert "70 active" in shop.run("status").stdout

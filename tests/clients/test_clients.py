"""What the model receives under each real client. `make test-clients` runs these."""

import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from palace_core.agents.connect.checks import check
from palace_core.agents.connect.clients import named
from palace_core.agents.connect.connector import connect
from tests.agents.scene import BRIEFED, DRIFT, EDIT, ON_CHARGE, ON_REFUND, READ, RECORDED, set_scene
from tests.agents.test_hook_warnings import APPLICATION
from tests.clients.drivers import ClaudeCode, Codex, Copilot, Gemini, Opencode
from tests.clients.model import Model

ALL = [ClaudeCode, Codex, Copilot, Gemini, Opencode]


@pytest.fixture
def model():
    with Model() as started:
        yield started
        started.shutdown()


@pytest.fixture
def palace(shop):
    return set_scene(shop)


@pytest.fixture
def start(shop, palace, home, model):
    def start(driver, *, for_user=False):
        client = driver(shop, home, model)
        [outcome] = connect(None if for_user else shop.root, [named(client.name)], client.launcher)
        assert not outcome.error
        shop.commit("Connect")
        return client

    return start


def record(client, name):
    if os.environ.get("RECORD"):
        text = "".join(json.dumps(message) + "\n" for message in client.sent())
        for place, folder in (("<root>", client.repo.root), ("<home>", client.home)):
            text = text.replace(str(folder), place).replace(
                str(folder).replace("/", "-").replace("_", "-"), "shop"
            )
        (RECORDED / f"{client.name}-{name}.jsonl").write_text(text)


@pytest.mark.parametrize("driver", ALL)
def test_a_session(start, driver, model, palace):
    client = start(driver)
    [on_refund] = palace.learnings.about("billing/refund.py")
    client.play(
        "main",
        client.shell(READ),
        client.shell(EDIT),
        client.tool("get_context", task="log in with a password"),
        client.tool("review_learning", id=on_refund.id, action="confirm"),
    )
    assert BRIEFED in model.heard("main", 0) and ON_CHARGE not in model.heard("main", 0)
    assert ON_CHARGE in model.heard("main", 1) and DRIFT not in model.heard("main", 1)
    assert DRIFT in model.heard("main", 2) and ON_REFUND in model.heard("main", 2)
    assert "empty password" in model.heard("main", 3)
    assert palace.learnings.get(on_refund.id).verdict == "fresh"
    [session] = palace.sessions.list()
    assert session.goal == "log in with a password"
    record(client, "session")
    [checked] = check(client.repo.root, [named(client.name)])
    assert checked.server.last_heard and checked.hook.last_heard


@pytest.mark.parametrize("driver", ALL)
def test_a_prompt_recalls_and_a_breaking_edit_is_pointed_out(start, driver, model, shop, palace):
    shop.write(APPLICATION)
    client = start(driver)
    palace.scan(graph=True)
    rename = client.shell("sed -i 's/def levy/def duty/' ta*.py")
    client.play("main", rename, saying="Why do charge_card and GET /api/pets/7 fail?")
    assert ON_CHARGE in model.heard("main", 0) and "is handled by show_pet" in model.heard("main", 0)
    assert all(words in model.heard("main", 1) for words in ("levy is gone", "bill.py:5", "test_bill.py"))


@pytest.mark.parametrize("driver", ALL)
def test_set_up_for_the_user_it_works_from_a_subfolder(start, driver, model, shop):
    client = start(driver, for_user=True)
    client.play(
        "main", client.shell("cat charge.py"), client.tool("get_symbol", name="log_in"), folder="billing"
    )
    assert ON_CHARGE in model.heard("main", 1) and "empty password" in model.heard("main", 2)
    assert not (shop.root / "billing/.palace").exists()


@pytest.mark.parametrize("driver", ALL)
def test_a_subagent_is_briefed_and_leaves_its_parent_what_it_should_hear(start, driver, model):
    client = start(driver)
    delegation = client.subagent("child", client.shell(READ))
    client.play("main", *delegation, client.shell(READ))
    assert BRIEFED in model.heard("child", 0) and ON_CHARGE in model.heard("child", 1)
    assert ON_CHARGE not in model.heard("main", len(delegation))
    assert ON_CHARGE in model.heard("main", len(delegation) + 1)
    record(client, "subagent")


@pytest.mark.parametrize("driver", ALL)
def test_two_windows_are_two_sessions(start, driver, model, palace):
    client = start(driver)
    client.play("first", client.shell("true"))  # lets the client create its own files in peace
    both_are_open = threading.Barrier(2, timeout=200)

    def window(name):
        def set_goal():
            both_are_open.wait()
            return client.tool("get_session_context", goal=name)

        client.play(name, set_goal, client.shell(READ))

    with ThreadPoolExecutor() as windows:
        list(windows.map(window, ["left", "right"]))
    assert ON_CHARGE in model.heard("left", 2) and ON_CHARGE in model.heard("right", 2)
    assert {"left", "right"} <= {session.goal for session in palace.sessions.list()}


def test_copilot_hears_each_thing_once_although_it_also_runs_the_hooks_of_others(start, model, palace, shop):
    client = start(Copilot)
    connect(shop.root, [named("claude-code"), named("vscode")], client.launcher)
    refund = str(shop.root / "billing/refund.py")
    client.play(
        "main",
        ("view", {"path": str(shop.root / "billing/charge.py")}),
        ("edit", {"path": refund, "old_str": "-charge", "new_str": "-2 * charge"}),
    )
    assert [model.heard("main", 2).count(words) for words in (BRIEFED, ON_CHARGE, DRIFT)] == [1, 1, 1]
    [session] = palace.sessions.list()
    assert (session.agent, session.state) == ("copilot", "completed")
    assert [done.kind for done in palace.sessions.recent()] == ["file_edit", "file_read"]


def test_claude_code_is_answered_from_a_worktree_that_it_enters(start, model, shop):
    client = start(ClaudeCode)
    client.play(
        "main",
        ("EnterWorktree", {"name": "side"}),
        client.shell(EDIT),
        client.tool("get_symbol", name="refund_charge"),
    )
    assert DRIFT in model.heard("main", 2)
    assert "return {**charge, 'cents': -2 * charge" in model.heard("main", 3)
    assert "-2" not in shop.read("billing/refund.py")


def test_an_isolated_subagent_of_claude_code_is_answered_from_its_own_worktree(start, model):
    client = start(ClaudeCode)
    look = client.tool("get_symbol", name="refund_charge")
    client.play("main", *client.subagent("child", client.shell(EDIT), look, isolation="worktree"), look)
    assert "'cents': -2 * charge" in model.heard("child", 2)
    assert "'cents': -charge" in model.heard("main", 2) and "-2 *" not in model.heard("main", 2)


@pytest.mark.parametrize("driver", [Codex, Copilot, Gemini, Opencode])
def test_another_worktree_can_be_named(start, driver, model, shop):
    client = start(driver)
    shop.git("worktree", "add", "-q", "side")
    shop.edit("side/billing/refund.py", "-charge", "-2 * charge")
    client.play(
        "main",
        client.tool("get_symbol", name="refund_charge"),
        client.tool("get_symbol", name="refund_charge", checkout="side"),
    )
    assert f"Checkout: {shop.root}." in model.heard("main", 1) and "-2 *" not in model.heard("main", 1)
    assert "'cents': -2 * charge" in model.heard("main", 2)

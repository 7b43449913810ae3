"""What the real clients sent, played again. `RECORD=1 make test-clients` records it anew."""

import json
import re

import pytest

from palace_core.agents.hook.events import parse
from tests.agents.scene import BRIEFED, DRIFT, EDIT, ON_CHARGE, ON_REFUND, READ, RECORDED, set_scene

CLIENTS = ["claude-code", "codex", "copilot", "gemini", "opencode"]


def replay(name, shop, home, learning, server=None):
    """Each message with its answer. The server's messages are left out if there is none."""
    text = (RECORDED / f"{name}.jsonl").read_text(encoding="utf-8").replace("<root>", shop.root.as_posix())
    text = re.sub(
        r'"id": "\w+", "action"', f'"id": "{learning.id}", "action"', text.replace("<home>", home.as_posix())
    )
    for line in text.splitlines():
        message = json.loads(line)
        if "jsonrpc" not in message:
            if EDIT in line:
                shop.edit("billing/refund.py", "-charge", "-2 * charge")
            event = parse(line.encode())
            # Copilot CLI sends events for all its tools, and at the end only its environment names it.
            assert event is None or event.kind == "end" or name.startswith(event.agent)
            yield line, shop.run("hook", input=line).stdout
        elif server:
            server.write(line.encode())
            if "id" in message:
                result = server.receive()["result"]
                assert not result.get("isError"), result
                yield line, json.dumps(result)


def said_to(exchanges, words):
    return [said for sent, said in exchanges if words in sent]


@pytest.mark.parametrize("client", CLIENTS)
def test_a_session(client, shop, home, serve):
    palace = set_scene(shop)
    [learning] = palace.learnings.about("billing/refund.py")
    server = serve(shop.root)
    exchanges = list(replay(f"{client}-session", shop, home, learning, server))
    assert BRIEFED in said_to(exchanges, "SessionStart")[0]
    assert ON_CHARGE in said_to(exchanges, READ)[0]
    assert all(words in said_to(exchanges, EDIT)[0] for words in (DRIFT, ON_REFUND))
    assert any("empty password" in said for said in said_to(exchanges, "get_context"))
    assert palace.learnings.get(learning.id).verdict == "fresh"
    assert [session.goal for session in palace.sessions.list()] == ["log in with a password"]


@pytest.mark.parametrize("client", CLIENTS)
def test_a_subagent_is_briefed_and_uses_up_nothing(client, shop, home):
    [learning] = set_scene(shop).learnings.about("billing/refund.py")
    exchanges = list(replay(f"{client}-subagent", shop, home, learning))
    assert sum(BRIEFED in said for _, said in exchanges) == 2
    assert sum(ON_CHARGE in said for said in said_to(exchanges, READ)) == 2

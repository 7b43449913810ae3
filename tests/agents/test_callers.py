"""One server, and several conversations and checkouts."""

import json

from palace_core.agents.hook.answers import answer
from palace_core.agents.hook.events import parse
from tests.support import Repo


def call(server, tool, meta=None, **arguments):
    result = server.ask("tools/call", name=tool, arguments=arguments, _meta=meta or {})["result"]
    return result["content"][0]["text"]


def test_the_server_answers_for_the_checkout_of_its_caller(shop, serve):
    shop.git("worktree", "add", "-q", "../side")
    shop.edit("../side/billing/refund.py", "-charge", "-2 * charge")
    side = shop.root.parent / "side"
    server = serve(shop.root)
    server.greet()

    unsure = call(server, "get_symbol", name="refund_charge")
    assert unsure.startswith(f"Checkout: {shop.root}. If you work") and "-2 *" not in unsure
    assert "-2 * charge" in call(server, "get_symbol", name="refund_charge", checkout="side")
    assert "is no checkout" in call(
        server, "get_symbol", name="refund_charge", checkout=str(shop.root.parent)
    )

    announcement = {"hook_event_name": "PreToolUse", "tool_name": "mcp__mind-palace__get_symbol"}
    answer(parse(json.dumps({**announcement, "tool_use_id": "u", "cwd": str(side)}).encode()), None)
    there = call(server, "get_symbol", {"claudecode/toolUseId": "u"}, name="refund_charge")
    assert there.startswith(f"Checkout: {side}.\n") and "-2 * charge" in there


def test_started_in_the_home_folder_it_serves_the_folders_that_the_editor_has_open(
    shop, home, serve, tmp_path
):
    other = Repo(tmp_path / "my library").write({"lend.py": "def lend(): pass\n"})
    for repo in (shop, other):
        with repo:
            repo.open().scan()
    server = serve(home, "--if-used")
    server.greet("Visual Studio Code", roots={"listChanged": True})

    def ask(folders, **arguments):
        request = server.ask("tools/call", name="get_symbol", arguments=arguments)
        assert request["method"] == "roots/list"
        roots = [{"uri": folder.as_uri()} for folder in folders]
        server.write(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": {"roots": roots}}).encode())
        return server.receive()["result"]["content"][0]["text"]

    assert "has no workspace" in ask([], name="log_in")
    assert "Checkout" not in ask([home, shop.root], name="log_in")
    both = ask([shop.root, other.root], name="log_in")
    assert "empty password" in both and f"pass as checkout: {other.root}." in both
    assert "def lend" in ask([shop.root, other.root], name="lend", checkout="my library")


def test_windows_that_share_a_server_have_a_session_each(shop, serve):
    server = serve(shop.root)
    server.greet()
    for window in ("left", "right"):
        call(server, "get_session_context", {"sessionId": window}, goal=window)
    assert 'working on "left".' in call(server, "get_session_context", {"sessionId": "left"})
    assert {session.goal for session in shop.open().sessions.list()} == {"left", "right"}


def test_a_client_that_gave_up_on_the_new_protocol_can_still_shake_hands(shop, serve):
    server = serve(shop.root)
    prefix = "io.modelcontextprotocol/"
    meta = {f"{prefix}protocolVersion": "2026-07-28", f"{prefix}clientCapabilities": {}}
    assert "result" in server.ask("server/discover", _meta=meta)
    server.greet()
    tools = server.ask("tools/list")["result"]["tools"]
    assert len(tools) == 7 and all(tool["_meta"]["anthropic/alwaysLoad"] for tool in tools)
    assert not any(tool["annotations"].get("destructiveHint") for tool in tools)


def test_set_up_for_the_user_nothing_is_made_until_a_tool_is_called(shop, serve):
    server = serve(shop.root, "--if-used")
    server.greet()
    for method in ("tools/list", "resources/list", "prompts/list"):
        assert "result" in server.ask(method)
    start = parse(json.dumps({"hook_event_name": "SessionStart", "cwd": str(shop.root)}).encode())
    assert answer(start, None, if_used=True) == ""
    assert not (shop.root / ".palace").exists()
    assert "log_in" in server.tool("get_symbol", name="log_in")
    assert answer(start, None, if_used=True)

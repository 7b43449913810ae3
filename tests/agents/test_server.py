"""A real `palace serve` process: the protocol, and its life from start to exit."""

import json
import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters

from tests.support import PALACE

TOOLS = (
    "search_mind_palace list_rooms get_symbol get_context get_session_context log_learning review_learning"
)


def many_files(repo, count):
    body = "".join(
        f"def handler_{number}(request):\n    return request.reply({number})\n\n" for number in range(40)
    )
    return repo.write({f"pkg{n % 20}/module{n}.py": f"# module {n}\n{body}" for n in range(count)})


def children_of(pid):
    return [int(child) for task in Path(f"/proc/{pid}/task").glob("*/children") for child in words_in(task)]


def words_in(path):
    try:
        return path.read_text().split()
    except OSError:  # the thread has just ended
        return []


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_sdk_client_in_both_protocol_modes(shop, mode):
    playbook = {"name": "refund", "summary": "Give money back", "steps": ["Find the charge"]}
    shop.write({".palace/playbooks/refund.jsonc": playbook, "web/[id] é.js": "export const id = 1\n"})
    program = StdioServerParameters(
        command=PALACE[0], args=[*PALACE[1:], "serve"], cwd=shop.root, env=dict(os.environ)
    )

    async def converse():
        async with Client(program, mode=mode) as client:

            async def text(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                assert not result.is_error and result.structured_content is None
                return result.content[0].text

            async def resource(uri):
                return (await client.read_resource(uri)).contents[0].text

            assert (client.protocol_version >= "2026") == (mode == "auto")
            assert "search_mind_palace" in client.instructions[:512] and len(client.instructions) < 2000
            listing = await client.list_tools()
            assert [tool.name for tool in listing.tools] == TOOLS.split()
            assert len(json.dumps(listing.model_dump(by_alias=True, exclude_none=True))) <= 6000
            assert [tool.meta for tool in listing.tools] == [{"anthropic/alwaysLoad": True}] * 7
            assert [tool.annotations.read_only_hint for tool in listing.tools] == [True] * 4 + [False] * 3

            shop.open().scan()  # however busy the machine is, the answers below are complete
            assert "auth/tokens.py:9" in await text("search_mind_palace", query="refresh_token")
            assert "Card charges" in await text("list_rooms")
            assert "(log_in) return make_token(user)" in await text("get_symbol", name="make_token")
            assert "def refund_charge" in await text("get_context", task="refund a charge")
            saved = await text("log_learning", content="Unsalted on purpose", anchors=["make_token"])
            identifier = saved.split()[2].rstrip(".")
            assert "Confirmed" in await text("review_learning", id=identifier, action="confirm")
            assert "Unsalted" in await text("get_session_context", goal="salt tokens")
            misspelt = await client.call_tool("search_mind_palace", {"query": "x", "rom": "auth"})
            assert misspelt.is_error and "Did you mean room" in misspelt.content[0].text

            assert "palace://rooms/auth" in [each.uri for each in (await client.list_resources()).resources]
            assert len((await client.list_resource_templates()).resource_templates) == 2
            assert await resource("palace://files/auth/login.py") == shop.read("auth/login.py")
            assert "const id" in await resource("palace://files/web/%5Bid%5D%20%C3%A9.js")
            assert "- auth/tokens.py" in await resource("palace://rooms/auth")
            assert "salt tokens" in await resource("palace://session/current")
            with pytest.raises(MCPError, match="not a file of this repository"):
                await resource("palace://files/.git/config")

            assert [prompt.name for prompt in (await client.list_prompts()).prompts] == ["refund"]
            prompt = await client.get_prompt("refund", {"task": "refund a charge"})
            assert "1. Find the charge" in prompt.messages[0].content.text

    anyio.run(converse)
    [session] = shop.open().sessions.list()
    assert (session.agent, session.state, session.goal) == ("mcp", "completed", "salt tokens")
    kinds = {activity.kind for activity in shop.open().sessions.get(session.id).activities}
    assert {"search", "file_read", "learning"} <= kinds


def test_our_extension_gets_a_search_as_json_and_all_it_asked_is_answered(shop, serve):
    shop.open().scan()
    wire = serve(shop.root)
    assert "error" in wire.ask("tools/call", name="list_rooms")  # there has been no handshake
    wire.greet("mind-palace-editor")
    wire.send("tools/call", name="search_mind_palace", arguments={"query": "refund_charge", "limit": 5})
    wire.send("tools/call", name="list_rooms")
    replies = {reply["id"]: reply["result"]["content"][0]["text"] for reply in wire.finish()[0]}

    assert sorted(replies) == [3, 4]
    room = json.loads(replies[3])["rooms"][0]
    assert room["name"] == "billing"
    assert set(room["matches"][0]) == {"filePath", "lineNumber", "snippet", "score", "symbol"}
    assert (room["matches"][0]["filePath"], room["matches"][0]["lineNumber"]) == ("billing/refund.py", 1)


def test_stray_output_and_junk_input_leave_the_wire_clean(shop, serve, home):
    noisy = (
        "import os, palace_core.palace as module, palace_tui.main as front\n"
        "search = module.Palace.search\n"
        "def loud(*args, **options):\n"
        "    os.write(1, b'raw noise\\n'); print('buffered noise'); return search(*args, **options)\n"
        "module.Palace.search = loud\n"
        "front.main()\n"
    )
    shop.open().scan()
    environment = {**os.environ, "CLAUDE_PROJECT_DIR": str(shop.root), "PYTHONUNBUFFERED": ""}
    wire = serve(home, command=[sys.executable, "-c", noisy], env=environment)
    wire.greet()
    assert "billing/refund.py" in wire.tool("search_mind_palace", query="refund")
    for junk in (b"", b"not json", b"\xff\xfe", b"[]", b'{"jsonrpc": "2.0", "id": 99}'):
        wire.write(junk)
    wire.send("tools/call", name="list_rooms")
    rest, errors = wire.finish()
    assert all(message["jsonrpc"] == "2.0" for message in rest)
    assert "result" in next(message for message in rest if message["id"] == wire.sent)
    assert "raw noise" in errors and "buffered noise" in errors


def test_each_bad_message_gets_the_error_that_the_specifications_name(shop, serve):
    wire = serve(shop.root)
    assert wire.ask("ping")["result"] == {}
    wire.greet()
    for line, identifier, code in [
        (b"not json", None, -32700),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "ping"', None, -32700),
        (b"[]", None, -32600),
        (b'[{"jsonrpc": "2.0", "id": 1, "method": "ping"}]', None, -32600),
        (b'{"jsonrpc": "2.0", "id": 99}', 99, -32600),
        (b'{"jsonrpc": "1.0", "id": "a", "method": "ping"}', "a", -32600),
        (b'{"jsonrpc": "2.0", "id": null, "method": "ping"}', None, -32600),
    ]:
        wire.write(line)
        reply = wire.receive()
        assert (reply["id"], reply["error"]["code"]) == (identifier, code), line
    for method, params, code in [
        ("no/such", {}, -32601),
        ("tools/call", {}, -32602),
        ("tools/call", {"name": "get_symbols"}, -32602),
        ("tools/list", {"cursor": "2"}, -32602),
        ("prompts/get", {"name": "none"}, -32602),
        ("resources/read", {"uri": "palace://files/none.py"}, -32002),
    ]:
        assert wire.ask(method, **params)["error"]["code"] == code, (method, params)
    wire.write(b'\n{"jsonrpc": "2.0", "method": "no/such"}\n{"jsonrpc": "2.0", "id": 7, "result": 1}')
    assert wire.finish()[0] == []


def test_in_the_home_folder_nothing_is_made_and_tools_say_what_to_do(home, serve):
    (home / "notes.py").write_text("x = 1\n")
    before = sorted(home.rglob("*"))
    wire = serve(home)
    assert wire.greet()["serverInfo"]["name"] == "mind-palace"
    assert wire.ask("prompts/list")["result"]["prompts"] == []
    for name, arguments in (("search_mind_palace", {"query": "x"}), ("log_learning", {"content": "x"})):
        result = wire.ask("tools/call", name=name, arguments=arguments)["result"]
        assert result["isError"] and "palace serve --root" in result["content"][0]["text"]
    wire.finish()
    assert sorted(home.rglob("*")) == before


@pytest.mark.skipif(sys.platform != "linux", reason="it finds child processes through /proc")
@pytest.mark.parametrize("how", ["input closed", "terminated"])
def test_a_client_that_goes_in_mid_scan_leaves_nothing_behind(repo, serve, how):
    wire = serve(many_files(repo, 500).root)
    wire.greet()
    workers = []
    while not workers:  # no tool was called: the scan starts by itself
        assert wire.process.poll() is None
        time.sleep(0.005)
        commands = {pid: words_in(Path(f"/proc/{pid}/cmdline")) for pid in children_of(wire.process.pid)}
        workers = [pid for pid, words in commands.items() if "index.worker" in "".join(words)]
    if how == "terminated":
        wire.process.send_signal(signal.SIGTERM)
        wire.process.wait(60)
    assert wire.finish() == ([], "")
    assert not any(Path(f"/proc/{pid}").exists() for pid in workers)
    palace = repo.open()
    assert not palace.status().complete  # the exit did not wait for the scan
    assert palace.scan().files == 500


def test_several_agents_start_together_and_then_learn_during_a_rescan(shop, serve):
    from palace_core.index.database import Database

    many_files(shop, 60)
    lock = Database(shop.root).lock()
    assert lock.acquire(0)  # as if a scan had begun, and were taking its time
    wires = [serve(shop.root) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda wire: wire.greet()["instructions"], wires))
        assert wires[0].tool("search_mind_palace", query="refund").startswith("Still indexing (0 files done")
        missing = wires[1].ask("tools/call", name="get_symbol", arguments={"name": "log_in"})["result"]
        assert missing["isError"] and "Still indexing" in missing["content"][0]["text"]
        lock.release()
        while "Still indexing" in wires[0].tool("search_mind_palace", query="refund"):
            pass
        palace = shop.open()
        assert palace.scan().added == 0
        revision = palace.revision()
        assert all("billing/refund.py" in wire.tool("search_mind_palace", query="refund") for wire in wires)
        assert palace.revision() == revision  # one scan served them all

        def work(wire):
            for number in range(25):
                wire.tool(
                    "log_learning", content=f"Fact {number} of {wire.process.pid}", anchors=["make_token"]
                )
                if number % 5 == 0:
                    assert "billing/refund.py" in wire.tool("search_mind_palace", query="refund")

        working = [pool.submit(work, wire) for wire in wires]
        palace.scan(full=True)
        for each in working:
            each.result()
    assert [wire.finish() for wire in wires] == [([], "")] * 4
    assert len(palace.recall(limit=None)) == 100

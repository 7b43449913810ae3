"""The language server's life cycle and errors, byte by byte, as no well-behaved client would send them."""

import json
import re
import subprocess

from tests.support import PALACE

HOVER = "textDocument/hover"
INITIALIZE = {"processId": None, "rootUri": None, "capabilities": {}}


def message(identifier, method, params=None):
    fields = {"jsonrpc": "2.0", "id": identifier, "method": method, "params": params}
    return json.dumps({key: value for key, value in fields.items() if value is not None}).encode()


def hover(identifier, line):
    place = {"textDocument": {"uri": "untitled:a"}, "position": {"line": line, "character": 0}}
    return message(identifier, HOVER, place)


def converse(folder, *bodies):
    """Return the exit code, and the id and error code of all that the server sent."""
    given = b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)
    done = subprocess.run([*PALACE, "lsp"], input=given, cwd=folder, capture_output=True, timeout=60)
    replies = map(json.loads, re.split(rb"Content-Length: .*?\r\n\r\n", done.stdout, flags=re.DOTALL)[1:])
    return done.returncode, [(reply["id"], reply.get("error", {}).get("code")) for reply in replies]


def test_every_request_gets_one_reply_with_the_code_of_the_specification(home):
    exchanges = [
        (hover(1, 0), (1, -32002)),
        (message(None, "textDocument/didClose", {"textDocument": {"uri": "untitled:a"}}), None),
        (message(2, "initialize", {"capabilities": 3}), (2, -32602)),
        (message(3, "initialize", INITIALIZE), (3, None)),
        (message(4, "initialize", INITIALIZE), (4, -32600)),
        (hover(5, -1), (5, -32602)),
        (message("six", "$/unknown"), ("six", -32601)),
        (message(None, "$/unknown"), None),
        (message(None, "textDocument/didOpen", {}), None),
        (message(7, "workspace/executeCommand", {"command": "none"}), (7, -32602)),
        (b"{", (None, -32700)),
        (b"[]", (None, -32600)),
        (b'{"id": 8, "method": "shutdown"}', (8, -32600)),
        (message(9, "shutdown", []), (9, None)),
        (hover(10, 0), (10, -32600)),
        (message(None, "exit"), None),
    ]
    code, replies = converse(home, *(body for body, _ in exchanges))
    assert (code, replies) == (0, [reply for _, reply in exchanges if reply])


def test_exit_without_shutdown_is_a_failure(home):
    assert converse(home, message(1, "initialize", INITIALIZE), message(None, "exit")) == (1, [(1, None)])

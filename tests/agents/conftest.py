import contextlib
import json
import subprocess

import pytest

from tests.support import PALACE


class Wire:
    """A real `palace serve`, spoken to line by line."""

    def __init__(self, folder, *arguments, command=PALACE, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.process = subprocess.Popen([*command, "serve", *arguments], cwd=folder, **pipes, **options)
        self.sent = 0

    def write(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def send(self, method, **params):
        self.sent += 1
        self.write(
            json.dumps({"jsonrpc": "2.0", "id": self.sent, "method": method, "params": params}).encode()
        )

    def receive(self):
        message = json.loads(self.process.stdout.readline())
        assert message["jsonrpc"] == "2.0"
        return message

    def ask(self, method, **params):
        self.send(method, **params)
        return self.receive()

    def greet(self, name="wire", **capabilities):
        client = {"name": name, "version": "1"}
        reply = self.ask(
            "initialize", protocolVersion="2025-06-18", capabilities=capabilities, clientInfo=client
        )
        self.write(b'{"jsonrpc": "2.0", "method": "notifications/initialized"}')
        return reply["result"]

    def tool(self, tool, /, **arguments):
        result = self.ask("tools/call", name=tool, arguments=arguments)["result"]
        assert not result.get("isError"), result
        return result["content"][0]["text"]

    def finish(self):
        """Close the input, and give what else was printed, and the errors."""
        output, errors = self.process.communicate(timeout=60)
        assert self.process.returncode == 0, errors
        return [json.loads(line) for line in output.splitlines()], errors.decode()


@pytest.fixture
def serve():
    with contextlib.ExitStack() as stack:

        def start(*arguments, **options):
            wire = Wire(*arguments, **options)
            stack.enter_context(wire.process)
            stack.callback(wire.process.kill)
            return wire

        yield start

"""Running the server on standard input and output, from the first request to a clean exit."""

import json
import os
import signal
import sys
from collections import Counter
from contextlib import AsyncExitStack
from typing import Any

import anyio
import mcp.types as types
from anyio.abc import ObjectReceiveStream, ObjectSendStream, TaskGroup
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage
from pydantic import ValidationError

from palace_core.agents.server.connection import Connection
from palace_core.agents.server.protocol import build

_LAST_ANSWERS = 30  # seconds for which to go on answering after the input has ended


def serve(root: str | None, *, if_used: bool = False) -> None:
    connection = Connection(root, if_used=if_used)

    def stop(*_: object) -> None:
        try:
            connection.close()
        finally:
            os._exit(0)  # the thread that reads the input cannot be interrupted, and would be waited for

    for signum in (signal.SIGTERM, signal.SIGINT):
        signal.signal(signum, stop)
    try:
        anyio.run(_serve, connection)
    except* (BrokenPipeError, anyio.BrokenResourceError):
        pass  # the client has gone
    finally:
        for signum in (signal.SIGTERM, signal.SIGINT):
            signal.signal(signum, signal.SIG_IGN)
        connection.close()


async def _serve(connection: Connection) -> None:
    # While this is open, descriptor 1 leads to standard error, so stray output misses the client.
    async with stdio_server() as (from_client, to_client), to_client:
        async with anyio.create_task_group() as tasks:
            await _Relay(connection, tasks, to_client).inward(from_client)
        sys.stdout.flush()


class _Relay:
    """Stands between the client and the SDK, for four things.

    - The SDK drops the requests in flight when the input ends, so the end waits until they are answered.
    - It refuses a handshake after a request of the 2026 protocol, which is what Codex falls back to when we
      are slow to start. So a handshake begins a new run of the SDK's server.
    - It ignores a line that is not JSON, or is no message at all, where JSON-RPC asks for an error.
    - Indexing starts only after the first reply, since it would take the processor from that.
    """

    def __init__(self, connection: Connection, tasks: TaskGroup, to_client: Any) -> None:
        self._connection = connection
        self._tasks = tasks
        self._to_client = to_client
        self._has_requests = False
        self._unanswered = Counter[types.RequestId | None]()

    async def inward(self, source: Any) -> None:
        async with source, AsyncExitStack() as runs:
            sink = await runs.enter_async_context(self._start_server())
            async for item in source:
                message = item.message if isinstance(item, SessionMessage) else None
                if isinstance(message, types.JSONRPCRequest):
                    if message.method == "initialize" and self._has_requests:
                        sink = await runs.enter_async_context(self._start_server())
                    if isinstance(client := (message.params or {}).get("clientInfo"), dict):
                        self._connection.hear(str(client.get("name") or ""))
                    self._has_requests = True
                    self._unanswered[message.id] += 1
                elif isinstance(message, types.JSONRPCNotification) and message.method.endswith("/cancelled"):
                    cancelled = (message.params or {}).get("requestId")
                    if isinstance(cancelled, int | str):
                        del self._unanswered[cancelled]
                elif isinstance(item, ValidationError) and (refusal := _refusal(item)):
                    await self._to_client.send(SessionMessage(refusal))
                await sink.send(item)
            with anyio.move_on_after(_LAST_ANSWERS):
                while self._unanswered:
                    await anyio.sleep(0.01)

    def _start_server(self) -> ObjectSendStream[SessionMessage | Exception]:
        """Start the SDK's server, and return the stream for its requests. It runs until that is closed."""
        server = build(self._connection)
        to_server, requests = anyio.create_memory_object_stream[SessionMessage | Exception]()
        replies, from_server = anyio.create_memory_object_stream[SessionMessage]()
        self._tasks.start_soon(server.run, requests, replies, server.create_initialization_options())
        self._tasks.start_soon(self._outward, from_server)
        return to_server

    async def _outward(self, source: ObjectReceiveStream[SessionMessage]) -> None:
        async with source:
            async for item in source:
                message = item.message
                await self._to_client.send(item)
                if isinstance(message, types.JSONRPCResponse | types.JSONRPCError):
                    self._unanswered -= Counter([message.id])
                    self._connection.warm_up()


def _refusal(error: ValidationError) -> types.JSONRPCError | None:
    """Return the error reply for a malformed line, or None if it needs no reply from us."""
    for problem in error.errors():
        given = problem["input"]
        if problem["type"] == "json_invalid":
            return _error(None, types.PARSE_ERROR, "Parse error") if _is_broken_json(given) else None
        if problem["type"] in ("missing", "model_type") and len(problem["loc"]) <= 2:  # the whole message
            fields = given if isinstance(given, dict) else {}
            if fields.keys().isdisjoint(("method", "result", "error")):
                return _error(fields.get("id"), types.INVALID_REQUEST, "Invalid request")
            break
    return None


def _is_broken_json(line: str) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError) as error:
        return isinstance(error, json.JSONDecodeError) and bool(line.strip())
    return False


def _error(identifier: object, code: int, message: str) -> types.JSONRPCError:
    known = identifier if isinstance(identifier, int | str) and not isinstance(identifier, bool) else None
    return types.JSONRPCError(jsonrpc="2.0", id=known, error=types.ErrorData(code=code, message=message))

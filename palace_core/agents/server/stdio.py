"""Running the server on standard input and output, from the first request to a clean exit."""

import os
import signal
import sys
from collections import Counter
from typing import Any

import anyio
import mcp.types as types
from anyio.abc import ObjectReceiveStream, ObjectSendStream
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from palace_core.agents.server.client_session import ClientSession
from palace_core.agents.server.protocol import EDITOR, build

_INTRODUCTION = "palace-introduction"  # the id of a handshake that we make on a client's behalf
_LAST_ANSWERS = 30  # seconds for which to go on answering after the input has ended


def serve(root: str | None) -> None:
    client = ClientSession(root)

    def stop(*_: object) -> None:
        try:
            client.close()
        finally:
            os._exit(0)  # the thread that reads the input cannot be interrupted, and would be waited for

    for signum in (signal.SIGTERM, signal.SIGINT):
        signal.signal(signum, stop)
    try:
        anyio.run(_serve, client)
    except* (BrokenPipeError, anyio.BrokenResourceError):
        pass  # the client has gone
    finally:
        for signum in (signal.SIGTERM, signal.SIGINT):
            signal.signal(signum, signal.SIG_IGN)
        client.close()


async def _serve(client: ClientSession) -> None:
    server, relay = build(client), _Relay(client)
    to_server, requests = anyio.create_memory_object_stream[SessionMessage | Exception]()
    replies, from_server = anyio.create_memory_object_stream[SessionMessage]()
    # While this is open, descriptor 1 leads to standard error, so stray output misses the client.
    async with stdio_server() as (from_client, to_client), anyio.create_task_group() as tasks:
        tasks.start_soon(relay.inward, from_client, to_server)
        tasks.start_soon(relay.outward, from_server, to_client)
        await server.run(requests, replies, server.create_initialization_options())
        sys.stdout.flush()


class _Relay:
    """Stands between the client and the SDK, for three things.

    The SDK drops the requests in flight when the input ends, so the end is held back until they are answered.
    It refuses a client that skips the handshake, so one is made for it. And indexing starts only after the
    first reply, since it would take the processor from that.
    """

    def __init__(self, client: ClientSession) -> None:
        self._client = client
        self._introduced = False
        self._unanswered = Counter[types.RequestId | None]()

    async def inward(self, source: Any, sink: ObjectSendStream[SessionMessage | Exception]) -> None:
        async with source, sink:
            async for item in source:
                message = item.message if isinstance(item, SessionMessage) else None
                if isinstance(message, types.JSONRPCRequest):
                    if self._skips_handshake(message):
                        await sink.send(_introduction())
                    self._unanswered[message.id] += 1
                elif isinstance(message, types.JSONRPCNotification) and message.method.endswith("/cancelled"):
                    cancelled = (message.params or {}).get("requestId")
                    if isinstance(cancelled, int | str):
                        del self._unanswered[cancelled]
                await sink.send(item)
            with anyio.move_on_after(_LAST_ANSWERS):
                while self._unanswered:
                    await anyio.sleep(0.01)

    async def outward(self, source: ObjectReceiveStream[SessionMessage], sink: Any) -> None:
        async with source, sink:
            async for item in source:
                message = item.message
                if not isinstance(message, types.JSONRPCResponse | types.JSONRPCError):
                    await sink.send(item)
                elif message.id != _INTRODUCTION:
                    await sink.send(item)
                    self._unanswered -= Counter([message.id])
                    self._client.warm_up()

    def _skips_handshake(self, request: types.JSONRPCRequest) -> bool:
        meta = (request.params or {}).get("_meta")
        # From 2026 the protocol has no handshake, and every request names its version instead.
        introduces = request.method == "initialize" or (
            isinstance(meta, dict) and types.PROTOCOL_VERSION_META_KEY in meta
        )
        needs_it = request.method.startswith(("tools/", "resources/", "prompts/"))
        skips = needs_it and not introduces and not self._introduced
        self._introduced |= introduces or skips
        return skips


def _introduction() -> SessionMessage:
    params = {
        "protocolVersion": "2024-11-05",
        "capabilities": {},
        "clientInfo": {"name": EDITOR, "version": "0"},
    }
    return SessionMessage(
        types.JSONRPCRequest(jsonrpc="2.0", id=_INTRODUCTION, method="initialize", params=params)
    )

"""The errors that the specification asks for, where pygls gives no reply or another one."""

import json
from typing import Any, NamedTuple

from lsprotocol import types
from lsprotocol.types import ErrorCodes
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol


class _Malformed(NamedTuple):
    """A message whose parameters do not fit its method."""

    id: object
    method: object


class StrictProtocol(LanguageServerProtocol):
    """Every request gets exactly one reply, whatever it holds and whenever it comes."""

    is_initialized = False
    is_shut_down = False
    exit_code = 0

    def structure_message(self, data: dict[str, Any]) -> Any:
        identifier, method = data.get("id"), data.get("method")
        if "jsonrpc" in data and method in (types.SHUTDOWN, types.EXIT):
            data["params"] = None  # some clients send {} or []
        try:
            return super().structure_message(data)
        except JsonRpcException:
            return _Malformed(identifier, method)

    def handle_message(self, message: Any) -> None:
        is_plain = isinstance(message, dict)  # it lacks "jsonrpc", so pygls left it as it was
        identifier = message.get("id") if is_plain else getattr(message, "id", None)
        method = getattr(message, "method", None)
        if isinstance(message, _Malformed) and method is None:
            return  # a reply is never replied to
        if refusal := self._refusal(message, method):
            if identifier is not None or not isinstance(method, str):  # a notification is just dropped
                self.refuse(identifier, *refusal)
            return
        self.is_initialized |= method == types.INITIALIZE
        self.is_shut_down |= method == types.SHUTDOWN
        if method == types.EXIT and not self.is_shut_down:
            self.exit_code = 1
        super().handle_message(message)

    def refuse(self, identifier: object, code: ErrorCodes, cause: str) -> None:
        reply = {
            "jsonrpc": "2.0",
            "id": identifier if isinstance(identifier, int | str) else None,
            "error": {"code": code.value, "message": cause},
        }
        body = json.dumps(reply).encode()
        if self.writer:
            self.writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def _refusal(self, message: Any, method: object) -> tuple[ErrorCodes, str] | None:
        is_malformed = isinstance(message, _Malformed)
        if not (isinstance(method, str) if is_malformed else getattr(message, "jsonrpc", None) == "2.0"):
            return ErrorCodes.InvalidRequest, "This is not a JSON-RPC 2.0 message."
        if method in (None, types.EXIT):
            return None
        if self.is_shut_down:
            return ErrorCodes.InvalidRequest, "The server has been shut down."
        if self.is_initialized and method == types.INITIALIZE:
            return ErrorCodes.InvalidRequest, "The server has already been initialized."
        if not self.is_initialized and method != types.INITIALIZE:
            return ErrorCodes.ServerNotInitialized, "Send initialize first."
        if is_malformed and self.get_message_type(str(method)) is None:
            return ErrorCodes.MethodNotFound, f"There is no method {method}."
        if is_malformed:
            return ErrorCodes.InvalidParams, f"These are not valid parameters for {method}."
        return None

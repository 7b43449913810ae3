"""The MCP server.

`stdio` runs it and `protocol` binds it to the SDK, which no other module imports. `tools` lists what a client
is offered, and `calls` runs one call, checked by `arguments`. The `Connection` finds each call's checkout
and conversation, if need be among the `editor_folders`, and gives it a `ClientSession`.
The replies are written by `search`, `symbols`, `rooms`, `memory` and `resources`.
"""

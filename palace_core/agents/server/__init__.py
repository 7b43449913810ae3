"""The MCP server.

`stdio` runs it and `protocol` binds it to the SDK, which no other module imports. `tools` lists what a client
is offered, and `calls` runs one call, checked by `arguments`. A `ClientSession` holds a client's palace and
session. The replies are written by `searching`, `symbols`, `rooms`, `remembering` and `resources`.
"""

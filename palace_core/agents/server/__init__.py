"""The MCP server.

`stdio` runs it, and `protocol` binds it to the SDK; nothing else imports that. `tools` says what a client
is offered, `older` maps the original tool's names onto that, and `calls` runs one, checked by `arguments`. A
`desk` is one client's palace and session. The answers are written by `searching`, `symbols`, `rooms`,
`remembering` and `resources`.
"""

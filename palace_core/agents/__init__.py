"""The front end for coding agents: the MCP `server`, the `hook`, and `connect`, which sets clients up.

The hook and the server are separate processes. They tell each other where an agent is through `state`, and
`checkouts` turns that folder into a worktree.
"""

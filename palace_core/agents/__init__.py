"""The front end for coding agents: the MCP server, the hook, and setting clients up to use both."""

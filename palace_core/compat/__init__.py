"""The original Go tool: importing its databases, and accepting its names for commands and tools."""

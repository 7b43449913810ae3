"""What each report says, in which order and in which words. Front ends only draw it.

A function here turns a record of the core into the plain data of `parts`: sections of rows, which are made of
spans. `code` does that for symbols and their impact, `review` for a review, `learnings` for a learning,
`reasons` for reasons and history,
`docs` for the check of docs, `rooms` for the map, and `search` for the notices beside hits.

The terminal draws them in `cli/drawing.py`, a pull request's comment in `cli/markdown.py`, and the workbench
in `palace_tui/pages/reports.py`. MCP replies, packs and the hook use `agent_text`. Each has its own budget.

This package reads no file and no database, and imports records only for typing, so it is quick to load. It is
not public API.
"""

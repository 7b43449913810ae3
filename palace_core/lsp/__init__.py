"""`palace lsp`: learnings, reasons, docs and the links that strings make, beside the language's own server.

`server` maps the protocol's messages to the features: `hover`, `marks` (lenses and diagnostics), `links`,
`symbols` and `actions`, with `drafts` for the text of a learning. They work on a `Document`, which knows how
an editor's unsaved text differs from the saved file. `projects` finds each file's palace, `lookups` asks it
the questions that can be slow, and `publisher` keeps the marks current. `life_cycle` refuses messages that
are malformed, or come at the wrong time.
"""

"""`palace lsp`: learnings and docs in any editor, beside the language's own server.

`server` maps the protocol's messages to the features: `hover`, `marks` (lenses and diagnostics), `symbols`
and `actions`, with `drafts` for the text of a new learning. They work on a `Document`, which knows how an
editor's unsaved text differs from the saved file. `projects` finds each file's palace, and `publisher` keeps
the marks current. `life_cycle` refuses messages that are malformed, or come at the wrong time.
"""

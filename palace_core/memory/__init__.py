"""Memory: learnings that are checked against the code whenever they are read, and the sessions behind them.

Callers hold `service.Memory` and its three faces: `learnings`, `sessions` and `corridors`. What they get
back is in `records`, `reports` and `session_records`.

A learning is kept as an `entries.Entry`, on a `shelf`. `library` knows the shelves: `memory.db` (opened by
`store`, laid out by `schema`, found by `places`, backed by `journal`), the files in git (`shared`), the
personal store, and linked workspaces; it gives each operation a `views.View` of them. `original` takes over
the databases of the Go tool.

`anchors` ties a learning to code. `verdicts` says whether that code is still the same, and asks
`following` where it went. `recall` finds and ranks, `bearing` picks those to show beside code,
`recording` adds one and `revising` makes every change. `auditing` is the gate on shared learnings, and
`counting` the tally. `traces` spares a search all of this where nothing was ever remembered.
"""

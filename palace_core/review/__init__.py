"""What a change touches, and whether the repository's docs still name code that exists.

`report` makes a review: `files` says which files a range changed, `changes` says how each symbol of them
differs, `contracts` which of those changes other programs can notice, `reach` finds callers and tests, and
`ranking` orders it all. `docs/` reads and checks documents, and `breakage/` checks an edit.

Both read files through `repository`, pair symbols with `palace_core.changes`, and keep slow work in `memos`.
"""

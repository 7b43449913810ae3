"""What a change touches, and whether the repository's docs still name code that exists.

`report` makes a review: `files` says which files a range changed, `symbols` pairs their two versions,
`changes` says how each pair differs, `reach` finds callers and tests, and `ranking` orders it all. `docs/`
reads and checks documents.
Both see the code through `trees`, and keep what was slow to work out in `memos`.
"""

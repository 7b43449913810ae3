"""The code that the repository's own documents name.

`documents` says which files are documents, and `references` finds the paths, links, names and commands in
one. `check` reports those that have gone or moved. For each it asks `history` which commits took such a
thing away, then `paths`, `names` or `tasks` what became of it, and `evidence` whether the document already
named it before. `fixing` rewrites the moves. `mentions` goes the other way, from code to documents.
"""

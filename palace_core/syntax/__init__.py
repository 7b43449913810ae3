"""Text in, facts out. Nothing here knows of a database.

Callers use `definitions` (a file's symbols), `excerpts` (the text of one), `fingerprint` (a hash that ignores
formatting) and `languages` (the registry, and a folder for each language). `language` has the records that
describe one. `grammars`, `outline/` and `canonical/` do the work that languages share.
"""

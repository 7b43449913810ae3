"""How code connects: a stored graph of references, and the questions that are answered from it.

`service.Graph` is the way in. `locations` finds the symbols that a location names, and `lookup` makes the
reports on them. Nothing here names a language or a framework.

Making edges, in worker processes (`tasks`):
    `codebase` and `code_file` give each file's facts, and note in `reads` what was read. `link` turns a
    file's references into `edges`, with `resolve/` for those that have a known meaning, and `guesses/` for
    the others. `outline` matches its declarations with its symbols.
Keeping them:
    `store` has the tables. `linking` has the files linked that a question needs, and `background` the rest.
    After an edit, `update` drops the outdated edges, and `interface` tells it which names changed.
Reading them:
    `queries` reads edges, and `files` the outlines and lines. `impact`, `testing`, `tracing/` and
    `dependencies` build on those. `unlinked` finds the lines that nothing explains, and `dangling` the
    references to what is gone. `positions` answers for a line and a column. `records` has the results.

`application/` adds the links that are made of strings, such as routes, templates and tables.
"""

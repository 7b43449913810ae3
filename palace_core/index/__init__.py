"""The index: a disposable SQLite copy of the repository's text, symbols and search terms.

- Writing: `listing` says which files count, and `sweep` which of them changed. `scan` sends those to `pool`,
  whose `worker` processes run `analysis` (`reading`, `chunks`, `terms`). `writer` stores them.
- Reading: `reader` for files, chunks and symbols, and `fulltext` for terms. No other package has their SQL.
- `schema` has the tables and `database` the connections. `Index`, in `service`, ties all this together.
- Reports: `verify`, `changes`, `inspection` and `catalog`. `watch` and `background` serve long processes.
"""

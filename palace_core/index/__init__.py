"""The index: a disposable SQLite copy of the repository's text, symbols and search terms.

- Writing: `disk/` says which files count, and which of them changed. `scan` sends those to `workers/`, where
  they are read (`reading`), parsed, and cut into chunks and `terms`. `writer` stores them.
- Reading: `reader` for files, chunks and symbols, and `fulltext` for terms. No other package has their SQL.
- `schema` has the tables and `database` the connections. `Index`, in `service`, ties all this together.
- Reports: `verify`, `changes`, `inspection` and `catalog`. `background` and `idle_work` serve servers.
"""

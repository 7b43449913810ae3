"""The index: a disposable SQLite copy of the repository's text, symbols and search terms.

`listing` says which files count and `sweep` which of them changed. `scan` sends those to `pool`, whose
worker processes run `analysis` (`reading`, `symbols`, `chunks`, `terms`), and stores the results with
`writer`. `database` owns the connections and `reader` answers questions. `Index`, in `service`, ties
these together for the layers above.
"""

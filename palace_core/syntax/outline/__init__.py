"""Finding definitions with a query: `matches` runs it, and `nesting` makes a `definition` of each match."""

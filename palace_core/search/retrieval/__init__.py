"""Finding the files that are worth scoring for a query.

`postings` reads where each term occurs, `bm25` adds that up against the totals in `corpus`, and `citations`
finds the paths that the query gives. `candidates` chooses the files from all of those.
"""

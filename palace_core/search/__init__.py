"""Answering questions from the index.

`query` turns text into terms, with `report` for a long one. `retrieval` finds the files worth scoring,
`signals` measures them, with the model in `meaning`, and `ranking` sums those measures by the table in
`weights`. `snippets` picks what to show of each hit. `exact` finds literal text instead, and `spelling` helps
when words miss. `engine` runs the whole search.
"""

"""Finding learnings: `by_text` for a query, `by_place` for a file, a symbol or a search's hits.

`matching` scores their words, and `ranking` judges the candidates and keeps the best.
"""

"""What each signal is worth. A score is the sum of points times value, and nothing else.

Values run from 0 to about 1. The points were fitted to labelled queries, as docs/performance.md describes,
except for those that are marked as chosen.
"""

from typing import NamedTuple


class Weight(NamedTuple):
    points: float
    group: str
    reason: str


WEIGHTS = {
    "passage": Weight(4.2, "bm25", "its best passage, against the best of all"),
    "passage_rarity": Weight(2.2, "bm25", "how rare the words in that passage are"),
    "frequency": Weight(3.3, "bm25", "how often it has the words"),
    "companion": Weight(1.3, "bm25", "a test or a page that is named after it matches"),
    "runs": Weight(4.5, "bm25", "it has three of the words in a row"),
    "message": Weight(2.8, "bm25", "it has those of a pasted message"),
    "phrase": Weight(3.3, "bm25", "it has the whole query, word for word"),
    "phrase_in_prose": Weight(3.8, "bm25", "it is a page that has the whole query"),
    "mentions": Weight(0.9, "bm25", "it mentions the names in the query"),
    "only_here": Weight(9.0, "bm25", "it has the name, which no source file has"),  # chosen
    "entry_point": Weight(1.5, "entry_point", "it is an entry point of its room"),  # chosen
    "name_has_query": Weight(3.7, "path", "its name has the words"),
    "query_has_name": Weight(0.9, "path", "the query has all of its name"),
    "name_is_rarest": Weight(1.7, "path", "it is named after the rarest word"),
    "name_has_first": Weight(1.0, "path", "its name has the first word"),
    "name_is_word": Weight(0.7, "path", "its name is one of the words"),
    "folders": Weight(6.9, "path", "its folders have other words"),
    "area": Weight(1.8, "path", "the query begins with its folder and a colon"),
    "file_named": Weight(10.0, "path", "the query names this file"),  # chosen
    "defines_query": Weight(1.2, "symbol", "it defines what the query names"),
    "defines_exactly": Weight(1.1, "symbol", "that is spelt the same, and no mere declaration"),
    "defines_outermost": Weight(2.2, "symbol", "that is at the top level, or in the class named"),
    "query_body": Weight(1.9, "symbol", "the length of that definition"),
    "defines_name": Weight(1.0, "symbol", "it is one of few to define a name in the query"),
    "name_body": Weight(2.1, "symbol", "the length of that definition"),
    "best_symbol": Weight(2.4, "symbol", "one symbol's name is like the query"),
    "all_symbols": Weight(1.3, "symbol", "its symbols' names have the words"),
    "heading": Weight(4.1, "symbol", "the query is one of its headings"),
    "title": Weight(4.7, "symbol", "its title is like the query"),
    "size": Weight(-1.5, "prior", "its size, which gives it more chances to match"),
    "huge": Weight(-1.6, "prior", "it is over 100 KB"),
    "bodies": Weight(1.1, "prior", "how much it implements, rather than declares or re-exports"),
    "depth": Weight(-1.8, "prior", "its depth in the tree"),
    "language": Weight(2.2, "prior", "its language's share of the project"),
    "test": Weight(-7.1, "prior", "it is a test"),
    "docs": Weight(-5.1, "prior", "it is prose"),
    "changelog": Weight(-6.0, "prior", "it is a changelog"),  # chosen
    "data": Weight(-5.0, "prior", "it is data or configuration"),  # chosen
    "example": Weight(-5.6, "prior", "it is an example"),
    "tooling": Weight(-3.5, "prior", "it is tooling"),
    "vendored": Weight(-6.0, "prior", "it is vendored or legacy"),
    "superseded": Weight(-5.5, "prior", "a later version is beside it"),
    "asked_for": Weight(4.0, "prior", "the query asks for this kind of file"),  # chosen
}

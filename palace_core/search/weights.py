"""What each signal is worth. A score is the sum of points times value, and nothing else.

Values run from 0 to about 1. The points are fitted to labelled queries, as docs/relevance.md describes,
except for those that are `chosen`. The labels seldom or never want a changelog, a translation or a file by
its path, so a fit cannot judge those.
"""

from typing import NamedTuple


class Weight(NamedTuple):
    points: float
    group: str
    reason: str
    chosen: bool = False


WEIGHTS = {
    "text": Weight(3.3, "bm25", "its whole text, against the best of all"),
    "passage": Weight(0.7, "bm25", "its best passage, against the best of all"),
    "passage_rarity": Weight(2.2, "bm25", "how rare the words in that passage are"),
    "coverage": Weight(1.9, "bm25", "how many of the words it has"),
    "synonyms": Weight(3.1, "bm25", "it has other words for the same things"),
    "companion": Weight(1.1, "bm25", "a test or a page that is named after it matches"),
    "runs": Weight(4.4, "bm25", "it has three of the words in a row"),
    "message": Weight(2.6, "bm25", "it has those of a pasted message"),
    "quoted_error": Weight(4.5, "bm25", "it has those of an error that the report quotes", chosen=True),
    "phrase_in_prose": Weight(0.3, "bm25", "it is a page that has the whole query, word for word"),
    "only_here": Weight(9.0, "bm25", "it has the name, which no source file has", chosen=True),
    "meaning": Weight(7.0, "meaning", "the file means much the same as the query"),
    "passage_meaning": Weight(3.0, "meaning", "one of its passages means much the same as the query"),
    "entry_point": Weight(1.5, "entry_point", "it is an entry point of its room", chosen=True),
    "name_has_query": Weight(2.4, "path", "its name has the words"),
    "query_has_name": Weight(1.4, "path", "the query has all of its name"),
    "name_has_first": Weight(0.9, "path", "its name has the first word"),
    "folders": Weight(4.5, "path", "its folders have other words"),
    "area": Weight(1.7, "path", "the query begins with its folder and a colon"),
    "synonym_in_path": Weight(12.5, "path", "its path has another word for one of them"),
    "report_folders": Weight(2.4, "path", "the report speaks of its folders"),
    "cited": Weight(1.0, "path", "the report gives its path", chosen=True),
    "innermost_frame": Weight(1.3, "path", "it has the innermost frame of the traceback"),
    "file_named": Weight(10.0, "path", "the query names this file", chosen=True),
    "line_named": Weight(15.0, "path", "the query points at a line of it", chosen=True),
    "defines": Weight(0.6, "symbol", "it defines a name in the query"),
    "defines_exactly": Weight(0.9, "symbol", "that is spelt the same, and no mere declaration"),
    "defines_outermost": Weight(1.4, "symbol", "that is at the top level, or in the class named"),
    "query_body": Weight(2.4, "symbol", "the length of that definition"),
    "name_body": Weight(2.7, "symbol", "the length of that definition, if few others have the name"),
    "report_names": Weight(2.5, "symbol", "it defines names that the report uses"),
    "symbols": Weight(1.1, "symbol", "its symbols' names have the words"),
    "best_symbol": Weight(2.0, "symbol", "one symbol's name is like the query", chosen=True),
    "headings": Weight(2.4, "symbol", "its headings have the words"),
    "heading": Weight(6.6, "symbol", "the query is one of its headings"),
    "huge": Weight(-0.5, "prior", "it is over 100 KB"),
    "bodies": Weight(0.7, "prior", "how much it implements, rather than declares or re-exports"),
    "depth": Weight(-0.9, "prior", "its depth in the tree"),
    "config": Weight(-3.9, "prior", "it is configuration"),
    "docs": Weight(-5.4, "prior", "it is documentation"),
    "application": Weight(4.0, "prior", "in an application, that kind of file is often the answer"),
    "suits_interface": Weight(2.5, "prior", "the query speaks of an interface"),
    "suits_schema": Weight(6.4, "prior", "the query speaks of tables or of an API's definition"),
    "suits_config": Weight(2.6, "prior", "the query speaks of building, deploying or settings"),
    "suits_docs": Weight(6.8, "prior", "the query asks for instructions or reasons"),
    "asked_for": Weight(4.0, "prior", "the query asks for this kind of file", chosen=True),
    "test": Weight(-7.2, "prior", "it is a test"),
    "example": Weight(-4.9, "prior", "it is an example"),
    "tooling": Weight(-1.4, "prior", "it is tooling"),
    "data": Weight(-4.7, "prior", "it is data"),
    "changelog": Weight(-8.0, "prior", "it is a changelog", chosen=True),
    "vendored": Weight(-6.0, "prior", "it is vendored or legacy", chosen=True),
    "generated": Weight(-7.0, "prior", "it is generated", chosen=True),
    "translation": Weight(-7.0, "prior", "it is a translation", chosen=True),
    "boilerplate": Weight(-8.0, "prior", "it is an issue template, a licence or the like", chosen=True),
    "old_version": Weight(-10.0, "prior", "it is a copy from an earlier release", chosen=True),
    "superseded": Weight(-4.2, "prior", "a later version is beside it"),
    "copy": Weight(-4.0, "prior", "it repeats a better hit", chosen=True),
}

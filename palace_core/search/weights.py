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
    "text": Weight(2.8, "bm25", "its whole text, against the best of all"),
    "passage_rarity": Weight(2.2, "bm25", "how rare the words in its best passage are"),
    "coverage": Weight(1.8, "bm25", "how many of the words it has"),
    "synonyms": Weight(2.3, "bm25", "it has other words for the same things"),
    "companion": Weight(1.0, "bm25", "a test or a page that is named after it matches"),
    "runs": Weight(4.3, "bm25", "it has three of the words in a row"),
    "message": Weight(3.2, "bm25", "it has those of a pasted message"),
    "quoted_error": Weight(4.5, "bm25", "it has those of an error that the report quotes", chosen=True),
    "only_here": Weight(9.0, "bm25", "it has the name, which no source file has", chosen=True),
    "meaning": Weight(3.1, "meaning", "it means much the same as the query"),
    "own_words": Weight(3.4, "meaning", "that counts for more in a question about an application"),
    "passage_meaning": Weight(6.0, "meaning", "one passage is closer in meaning than the whole file"),
    "entry_point": Weight(1.5, "entry_point", "it is an entry point of its room", chosen=True),
    "name_has_query": Weight(3.4, "path", "its name has the words"),
    "query_has_name": Weight(1.2, "path", "the query has all of its name"),
    "name_has_first": Weight(0.6, "path", "its name has the first word"),
    "folders": Weight(3.1, "path", "its folders have other words"),
    "area": Weight(1.6, "path", "the query begins with its folder and a colon"),
    "synonym_in_path": Weight(10.0, "path", "its path has another word for one of them"),
    "report_folders": Weight(2.3, "path", "the report speaks of its folders"),
    "cited": Weight(1.0, "path", "the report gives its path", chosen=True),
    "innermost_frame": Weight(1.3, "path", "it has the innermost frame of the traceback", chosen=True),
    "file_named": Weight(10.0, "path", "the query names this file", chosen=True),
    "line_named": Weight(15.0, "path", "the query points at a line of it", chosen=True),
    "defines": Weight(1.1, "symbol", "it defines a name in the query"),
    "defines_exactly": Weight(0.7, "symbol", "that is spelt the same, and no mere declaration"),
    "defines_outermost": Weight(1.1, "symbol", "that is at the top level, or in the class named"),
    "query_body": Weight(2.2, "symbol", "the length of that definition"),
    "name_body": Weight(1.6, "symbol", "the length of that definition, if few others have the name"),
    "report_names": Weight(2.6, "symbol", "it defines names that the report uses"),
    "best_symbol": Weight(3.0, "symbol", "one symbol's name is like the query", chosen=True),
    "headings": Weight(1.3, "symbol", "its headings have the words"),
    "heading": Weight(7.0, "symbol", "the query is one of its headings"),
    "bodies": Weight(1.1, "prior", "how much it implements, rather than declares or re-exports"),
    "depth": Weight(-0.9, "prior", "its depth in the tree"),
    "config": Weight(-3.5, "prior", "it is configuration"),
    "docs": Weight(-4.9, "prior", "it is documentation"),
    "application": Weight(3.5, "prior", "in an application, that kind of file is often the answer"),
    "suits_interface": Weight(3.3, "prior", "the query speaks of an interface"),
    "suits_schema": Weight(8.2, "prior", "the query speaks of tables or of an API's definition"),
    "suits_config": Weight(3.2, "prior", "the query speaks of building, deploying or settings"),
    "suits_docs": Weight(8.6, "prior", "the query asks for instructions or reasons"),
    "to_change": Weight(1.8, "prior", "the query describes a change, and it is code"),
    "asked_for": Weight(4.0, "prior", "the query asks for this kind of file", chosen=True),
    "test": Weight(-6.6, "prior", "it is a test"),
    "example": Weight(-5.2, "prior", "it is an example"),
    "tooling": Weight(-0.9, "prior", "it is tooling"),
    "data": Weight(-4.0, "prior", "it is data"),
    "changelog": Weight(-8.0, "prior", "it is a changelog", chosen=True),
    "vendored": Weight(-6.0, "prior", "it is vendored or legacy", chosen=True),
    "generated": Weight(-7.0, "prior", "it is generated", chosen=True),
    "translation": Weight(-7.0, "prior", "it is a translation", chosen=True),
    "boilerplate": Weight(-8.0, "prior", "it is an issue template, a licence or the like", chosen=True),
    "old_version": Weight(-10.0, "prior", "it is a copy from an earlier release", chosen=True),
    "superseded": Weight(-4.0, "prior", "a later version is beside it"),
    "copy": Weight(-4.0, "prior", "it repeats a better hit", chosen=True),
}

"""What each signal is worth. A score is the sum of weight times value, and nothing else."""

from typing import NamedTuple


class Weight(NamedTuple):
    points: float
    group: str
    reason: str


WEIGHTS = {
    "passage": Weight(3.4, "bm25", "its best passage, against the best of all"),
    "more_passages": Weight(2.1, "bm25", "its next two passages"),
    "entry_point": Weight(1.0, "entry_point", "it is an entry point of its room"),
    "name_share": Weight(3.0, "path", "the query is in its name"),
    "name_covered": Weight(1.7, "path", "its name is in the query"),
    "defines_query": Weight(2.1, "symbol", "it defines what the query names"),
    "defines_name": Weight(1.4, "symbol", "it defines a name in the query"),
    "size": Weight(0.6, "prior", "its size"),
    "symbols": Weight(0.7, "prior", "its number of symbols"),
    "depth": Weight(-1.5, "prior", "its depth in the tree"),
    "test": Weight(-5.0, "prior", "it is a test"),
    "not_code": Weight(-4.4, "prior", "it is data or configuration"),
    "prose": Weight(-4.4, "prior", "it is prose"),
    "example": Weight(-2.9, "prior", "it is an example"),
    "vendored": Weight(-2.7, "prior", "it is vendored or legacy"),
}

"""SQLAlchemy's queries: `Pet.query.filter(...).first()` is a `Pet`."""

from palace_core.graph.codebase import CodeFile
from palace_core.graph.resolve.rules import Rules
from palace_core.graph.resolve.usage import Usage
from palace_core.graph.resolve.values import (
    UNRESOLVED,
    Context,
    ExternalType,
    Object,
    Resolution,
    Value,
    Values,
    instances,
)
from palace_core.syntax.references.facts import NONE, Op, Term
from palace_core.syntax.references.scoping import names

_GIVING_A_ROW = names("first first_or_404 get get_or_404 one one_or_none one_or_404")
_GIVING_ROWS = names("all distinct filter filter_by join limit offset options order_by where")


class SqlAlchemyRules(Rules):
    family = "python"

    def missing_member(self, receiver: Value, name: str, usage: Usage) -> Resolution:
        if (
            name != "query"
            or not isinstance(receiver, Object)
            or not self.resolver.method_order(receiver).external
        ):
            return UNRESOLVED
        return Resolution(values=(ExternalType("Query", (instances((receiver,)),), certain=False),))

    def call_result(self, file: CodeFile, call: Term, context: Context) -> Values:
        method = file.term(call.of) if call.of != NONE else None
        if (
            method
            and method.op == Op.MEMBER
            and (method.name in _GIVING_A_ROW or method.name in _GIVING_ROWS)
        ):
            for query in self.resolver.evaluate(file, method.of, context):
                if isinstance(query, ExternalType) and query.name == "Query" and query.arguments:
                    return query.arguments[0] if method.name in _GIVING_A_ROW else (query,)
        return ()


RULES = SqlAlchemyRules

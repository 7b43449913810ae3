"""Ruby's nodes as the expressions that frameworks' rules read."""

from palace_core.syntax.expressions.forms import (
    ASSIGNMENT,
    CONDITIONAL,
    FUNCTION,
    LIST,
    NAME,
    OPERATION,
    TEXT,
    WRAPS_FIRST,
    WRAPS_LAST,
    Grammar,
    Shape,
)

GRAMMAR = Grammar(
    {
        "identifier constant instance_variable hash_key_symbol self": NAME,
        "scope_resolution": Shape("member", name="name", receiver="scope"),
        "call": Shape("call", name="method", receiver="receiver", parts="arguments", value="block"),
        "string simple_symbol delimited_symbol bare_string bare_symbol heredoc_body": TEXT,
        "chained_string": Shape("join", parts="."),
        "binary": OPERATION,
        "conditional": CONDITIONAL,
        "array hash string_array symbol_array": LIST,
        "pair keyword_parameter optional_parameter": Shape("pair", name="key|name", value="value"),
        "assignment operator_assignment": ASSIGNMENT,
        "method singleton_method block do_block": FUNCTION,
        "class module": Shape("class", name="name", parts="superclass", value="body"),
        "return": Shape("return", value="0/0"),
        "parenthesized_statements interpolation": WRAPS_FIRST,
        "lambda": WRAPS_LAST,
    },
    interpolations="interpolation",
)

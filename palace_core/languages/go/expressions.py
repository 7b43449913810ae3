"""Go's nodes as the expressions that frameworks' rules read."""

from palace_core.syntax.expressions.forms import (
    ASSIGNMENT,
    C_LIKE,
    FUNCTION,
    LIST,
    NAME,
    TEXT,
    WRAPS_FIRST,
    Grammar,
    Shape,
)

GRAMMAR = Grammar(
    {
        **C_LIKE,
        "identifier field_identifier type_identifier package_identifier": NAME,
        "selector_expression": Shape("member", name="field", receiver="operand"),
        "qualified_type": Shape("member", name="name", receiver="package"),
        "call_expression": Shape("call", name="function", parts="arguments"),
        "composite_literal": Shape("list", name="type", parts="body"),
        "literal_value": LIST,
        "interpreted_string_literal raw_string_literal": TEXT,
        "keyed_element": Shape("pair", name="0", value="1"),
        "short_var_declaration assignment_statement": ASSIGNMENT,
        "var_spec const_spec": Shape("assignment", name="name", value="value"),
        "function_declaration method_declaration func_literal": FUNCTION,
        "type_spec": Shape("class", name="name", value="type"),
        "parameter_declaration": Shape("wrapper", value="name"),
        "expression_list literal_element unary_expression pointer_type": WRAPS_FIRST,
    },
    selves="",
)

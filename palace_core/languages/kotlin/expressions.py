"""Kotlin's nodes as the expressions that frameworks' rules read."""

from palace_core.syntax.expressions.forms import (
    LIST,
    NAME,
    RETURN,
    TEXT,
    WRAPS_FIRST,
    WRAPS_LAST,
    Grammar,
    Shape,
)

GRAMMAR = Grammar(
    {
        "simple_identifier type_identifier interpolated_identifier this_expression": NAME,
        "navigation_expression": Shape("member", name="navigation_suffix/-1", receiver="0"),
        "callable_reference": Shape("member", name="-1", receiver="0"),
        "call_expression": Shape(
            "call", name="0", parts="call_suffix/value_arguments", value="call_suffix/annotated_lambda"
        ),
        "constructor_invocation": Shape("call", name="0", parts="value_arguments"),
        # At the top level, the grammar may take `@Path("/pets")` before a class for an expression.
        "prefix_expression": Shape("call", name="annotation", parts="parenthesized_expression"),
        "string_literal": TEXT,
        "additive_expression elvis_expression": Shape("operation", receiver="0", value="-1"),
        "collection_literal": LIST,
        "value_argument": Shape("pair", name="0", value="-1"),
        "property_declaration": Shape("assignment", name="variable_declaration", value="-1"),
        "function_declaration lambda_literal": Shape(
            "function",
            name="simple_identifier",
            parts="function_value_parameters|lambda_parameters",
            value="function_body|statements",
        ),
        "class_declaration object_declaration": Shape(
            "class", name="type_identifier", parts="*delegation_specifier", value="class_body"
        ),
        "jump_expression": RETURN,
        "parenthesized_expression interpolated_expression": WRAPS_FIRST,
        "variable_declaration parameter user_type delegation_specifier": WRAPS_FIRST,
        "annotation annotated_lambda": WRAPS_LAST,
    },
    interpolations="interpolated_identifier interpolated_expression",
    decorators="annotation prefix_expression",
    decorator_lists="modifiers prefix_expression",
    types="user_type|nullable_type/user_type",
)

"""C#'s nodes as the expressions that frameworks' rules read."""

from palace_core.syntax.expressions.forms import (
    C_LIKE,
    FUNCTION,
    LIST,
    NAME,
    TEXT,
    WRAPS_FIRST,
    WRAPS_LAST,
    Grammar,
    Shape,
)

GRAMMAR = Grammar(
    {
        **C_LIKE,
        "identifier implicit_parameter this": NAME,
        "member_access_expression member_binding_expression qualified_name": Shape(
            "member", name="name", receiver="expression|qualifier"
        ),
        "invocation_expression": Shape("call", name="function", parts="arguments"),
        "object_creation_expression": Shape("call", name="type", parts="arguments|initializer"),
        "attribute": Shape("call", name="name", parts="attribute_argument_list"),
        "string_literal verbatim_string_literal raw_string_literal interpolated_string_expression": TEXT,
        "initializer_expression collection_expression": LIST,
        "argument attribute_argument": Shape("pair", name="0", value="-1"),
        "variable_declarator": Shape("assignment", name="name", value="1"),
        "property_declaration": Shape("assignment", name="name", value="value"),
        "method_declaration constructor_declaration local_function_statement lambda_expression": FUNCTION,
        "class_declaration interface_declaration record_declaration struct_declaration": Shape(
            "class", name="name", parts="base_list", value="body"
        ),
        "parameter": Shape("wrapper", value="name"),
        "nullable_type": Shape("wrapper", value="type"),
        "primary_constructor_base_type": WRAPS_FIRST,
        "interpolation": Shape("wrapper", value="1"),
        "await_expression generic_name arrow_expression_clause": WRAPS_FIRST,
        "implicit_array_creation_expression array_creation_expression": WRAPS_LAST,
    },
    interpolations="interpolation",
    decorators="attribute",
    decorator_lists="attribute_list",
)

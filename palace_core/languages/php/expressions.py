"""PHP's nodes as the expressions that frameworks' rules read."""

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
        "name relative_scope": NAME,
        "member_access_expression nullsafe_member_access_expression": Shape(
            "member", name="name", receiver="object"
        ),
        "class_constant_access_expression scoped_property_access_expression": Shape(
            "member", name="1", receiver="0"
        ),
        "function_call_expression": Shape("call", name="function", parts="arguments"),
        "member_call_expression nullsafe_member_call_expression scoped_call_expression": Shape(
            "call", name="name", receiver="object|scope", parts="arguments"
        ),
        "object_creation_expression attribute": Shape("call", name="0", parts="arguments"),
        "string encapsed_string heredoc nowdoc": TEXT,
        "conditional_expression": Shape("choice", receiver="body|condition", value="alternative"),
        "array_creation_expression": LIST,
        "argument": Shape("pair", name="0", value="-1"),
        "array_element_initializer": Shape("pair", name="0", value="-1"),
        "const_element property_element": Shape("assignment", name="0", value="1"),
        "function_definition method_declaration anonymous_function arrow_function": FUNCTION,
        "class_declaration trait_declaration interface_declaration": Shape(
            "class", name="name", parts="base_clause", value="body"
        ),
        "simple_parameter": Shape("wrapper", value="name"),
        "variable_name": WRAPS_FIRST,
        "qualified_name": WRAPS_LAST,
    },
    interpolations="variable_name member_access_expression member_call_expression subscript_expression",
    decorators="attribute",
    decorator_lists="attribute_list attribute_group",
    selves="this self static",
)

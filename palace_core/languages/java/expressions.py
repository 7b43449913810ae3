"""Java's nodes as the expressions that frameworks' rules read."""

from palace_core.syntax.expressions.forms import (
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
        "identifier type_identifier this": NAME,
        "field_access": Shape("member", name="field", receiver="object"),
        "method_reference scoped_identifier scoped_type_identifier": Shape("member", name="-1", receiver="0"),
        "method_invocation": Shape("call", name="name", receiver="object", parts="arguments"),
        "object_creation_expression annotation marker_annotation": Shape(
            "call", name="type|name", parts="arguments"
        ),
        "string_literal": TEXT,
        "array_initializer element_value_array_initializer": LIST,
        "element_value_pair": Shape("pair", name="key", value="value"),
        "variable_declarator": Shape("assignment", name="name", value="value"),
        "method_declaration constructor_declaration lambda_expression": FUNCTION,
        "class_declaration interface_declaration record_declaration enum_declaration": Shape(
            "class", name="name", parts="superclass+interfaces/0+extends_interfaces/0", value="body"
        ),
        "formal_parameter": Shape("wrapper", value="name"),
        "array_creation_expression cast_expression": Shape("wrapper", value="value"),
        "generic_type class_literal": WRAPS_FIRST,
    },
    decorators="annotation marker_annotation",
    decorator_lists="modifiers",
)

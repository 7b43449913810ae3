"""JavaScript's and TypeScript's nodes as the expressions that frameworks' rules read."""

from palace_core.syntax.expressions.forms import (
    C_LIKE,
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
        "identifier property_identifier type_identifier private_property_identifier this import": NAME,
        "shorthand_property_identifier": Shape("name", value="."),
        "member_expression": Shape("member", name="property", receiver="object"),
        "call_expression": Shape("call", name="function", parts="arguments"),
        "new_expression": Shape("call", name="constructor", parts="arguments"),
        # A JSX element reads as a call with keywords.
        "jsx_self_closing_element": Shape("call", name="name", parts="."),
        "jsx_element": Shape("call", name="open_tag/name", parts="open_tag"),
        "jsx_attribute": Shape("pair", name="0", value="1"),
        "string template_string": TEXT,
        "array object": LIST,
        "pair": Shape("pair", name="key", value="value"),
        "variable_declarator public_field_definition field_definition enum_assignment": Shape(
            "assignment", name="name|property", value="value"
        ),
        "function_declaration function_expression arrow_function method_definition": Shape(
            "function", name="name", parts="parameters|parameter", value="body"
        ),
        "class_declaration abstract_class_declaration class enum_declaration": Shape(
            "class", name="name", parts="class_heritage/extends_clause|class_heritage", value="body"
        ),
        "type_annotation generic_type": WRAPS_FIRST,
        "required_parameter optional_parameter": Shape("wrapper", value="pattern"),
        "await_expression as_expression satisfies_expression non_null_expression "
        "decorator template_substitution jsx_expression assignment_pattern spread_element": WRAPS_FIRST,
    },
    interpolations="template_substitution",
    decorators="decorator",
)

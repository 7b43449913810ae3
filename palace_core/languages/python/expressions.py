"""Python's nodes as the expressions that frameworks' rules read."""

from palace_core.syntax.expressions.forms import (
    ASSIGNMENT,
    LIST,
    NAME,
    OPERATION,
    RETURN,
    TEXT,
    WRAPS_FIRST,
    Grammar,
    Shape,
)

GRAMMAR = Grammar(
    {
        "identifier": NAME,
        "attribute": Shape("member", name="attribute", receiver="object"),
        "call": Shape("call", name="function", parts="arguments"),
        "string": TEXT,
        "concatenated_string": Shape("join", parts="."),
        "binary_operator boolean_operator": OPERATION,
        "conditional_expression": Shape("choice", receiver="0", value="2"),
        "list tuple set dictionary expression_list": LIST,
        "pair": Shape("pair", name="key", value="value"),
        "keyword_argument default_parameter typed_default_parameter": Shape(
            "pair", name="name", value="value"
        ),
        "assignment augmented_assignment": ASSIGNMENT,
        "function_definition lambda": Shape("function", name="name", parts="parameters", value="body"),
        "class_definition": Shape("class", name="name", parts="superclasses", value="body"),
        "return_statement": RETURN,
        "parenthesized_expression await decorator interpolation typed_parameter list_splat": WRAPS_FIRST,
    },
    interpolations="interpolation",
    decorators="decorator",
    selves="self cls",
)

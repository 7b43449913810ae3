"""Rust's nodes as the expressions that frameworks' rules read."""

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
        "identifier field_identifier type_identifier self": NAME,
        "field_expression": Shape("member", name="field", receiver="value"),
        "scoped_identifier scoped_type_identifier": Shape("member", name="name", receiver="path"),
        "call_expression": Shape("call", name="function", parts="arguments"),
        "macro_invocation attribute": Shape("call", name="0", parts="token_tree"),
        "string_literal raw_string_literal": TEXT,
        "array_expression tuple_expression": LIST,
        "struct_expression": Shape("list", name="name", parts="body"),
        "field_initializer": Shape("pair", name="field", value="value"),
        "let_declaration const_item static_item": Shape("assignment", name="pattern|name", value="value"),
        "function_item closure_expression": FUNCTION,
        "struct_item enum_item trait_item impl_item": Shape("class", name="name|type", value="body"),
        "parameter": Shape("wrapper", value="pattern"),
        "await_expression try_expression generic_function generic_type": WRAPS_FIRST,
        "reference_expression": WRAPS_LAST,
    },
    decorators="attribute",
    decorator_lists="attribute_item",
    selves="self Self",
)
